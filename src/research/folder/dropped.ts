// The sources that the user has set aside. The brief and the stored text stay as they are, so each can be restored.
import path from "node:path";
import * as z from "zod";
import { readStored, writeStored } from "../../core/stored.ts";
import { STATE_FOLDER } from "../names.ts";

const dropped = z.object({ id: z.string(), origin: z.string(), title: z.string().optional() });
const FORMAT = { version: 1, schema: z.object({ sources: z.array(dropped) }) };

export type Dropped = z.infer<typeof dropped>;

export const DROPPED_FILE = "dropped.json";
const fileIn = (folder: string): string => path.join(folder, STATE_FOLDER, DROPPED_FILE);

/** A page and its search snippet are dropped together. */
const pageOf = (id: string): string => id.replace(/-snippet$/, "");

export function droppedIn(folder: string): Dropped[] {
  return readStored(fileIn(folder), FORMAT)?.sources ?? [];
}

/** Tells the sources that still count from those that were dropped. */
export function notDropped(folder: string): (source: { id: string }) => boolean {
  const pages = new Set(droppedIn(folder).map(({ id }) => pageOf(id)));
  return ({ id }) => !pages.has(pageOf(id));
}

const allBut = (folder: string, id: string): Dropped[] =>
  droppedIn(folder).filter((other) => pageOf(other.id) !== pageOf(id));

export function dropSource(folder: string, { id, origin, title }: Dropped): void {
  writeStored(fileIn(folder), FORMAT, { sources: [...allBut(folder, id), { id, origin, title }] }, { durable: true });
}

export function restoreSource(folder: string, id: string): void {
  writeStored(fileIn(folder), FORMAT, { sources: allBut(folder, id) }, { durable: true });
}
