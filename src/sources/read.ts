import type { Document } from "./document.ts";
import { readFile } from "./local.ts";
import type { ReadOptions, Sources } from "./open.ts";

/** Whether a source, as a user wrote it, is an address rather than a path. */
export function isAddress(source: string): boolean {
  return /^(?:[a-z][a-z0-9+.-]+:\/\/|arxiv:|file:|data:)/i.test(source);
}

/** Reads an address or a file afresh. */
export async function readSource(
  sources: Sources,
  source: string,
  options: Omit<ReadOptions, "validators">,
): Promise<Document> {
  if (!isAddress(source)) return readFile(source, source, options.signal);
  // With no validators, the answer is never "unchanged".
  return (await sources.read(source, options)) as Document;
}

/** A source's name for a message: without the password that an address may hold. */
export function shown(source: string): string {
  return source.replace(/^(\w+:\/\/)[^/?#]*@/, "$1");
}
