import { existsSync, statSync } from "node:fs";
import path from "node:path";
import PQueue from "p-queue";
import { messageOf, NovaError } from "../../core/errors.ts";
import type { Document } from "../../sources/document.ts";
import { listFiles } from "../../sources/local.ts";
import { openSources } from "../../sources/open.ts";
import { isAddress, readSource, shown } from "../../sources/read.ts";
import { EXIT, interruption } from "../exit.ts";
import { OutFolder } from "../out-folder.ts";
import { note, print, printJson } from "../output.ts";
import { type CommonFlags, settingsFrom } from "../settings.ts";

/** Addresses need no such limit here: the fetch has its own for each host. */
const FILES_AT_ONCE = 8;

interface Flags extends CommonFlags {
  out?: string;
}

type Failed = { origin: string; status: "failed"; reason: string };
type Result = Failed | ({ status: "read"; file?: string } & Partial<Document>);

export async function run(typed: string[], flags: Flags): Promise<number> {
  const items = (await Promise.all([...new Set(typed)].map(expand))).flat();
  const out = flags.out === undefined ? undefined : new OutFolder(flags.out);
  const sources = openSources(await settingsFrom(flags));
  const signal = interruption();
  const files = new PQueue({ concurrency: FILES_AT_ONCE });

  async function readOne(source: string): Promise<Result> {
    const save = out?.reserve(source);
    const work = async (): Promise<Result> => {
      const document = await readSource(sources, source, { signal, typed: true });
      if (!save) return { status: "read", ...document };
      const { markdown, ...described } = document;
      return { status: "read", ...described, file: save(markdown) };
    };
    return (isAddress(source) ? work() : files.add(work)).catch((error: unknown) => failed(source, error));
  }

  try {
    const results: Result[] = [];
    for (const pending of items.map((item) => (typeof item === "string" ? readOne(item) : item))) {
      const result = await pending;
      signal.throwIfAborted();
      results.push(result);
      if (result.status === "read" && result.unread) note(`nova: ${result.origin}: ${result.unread}`);
      if (result.status === "failed") note(`nova: ${result.origin}: ${result.reason}`);
      else if (!flags.json) print(result.file ?? (items.length > 1 ? labelled(result) : (result.markdown ?? "")));
    }
    if (flags.json) printJson(results);
    return results.some(({ status }) => status === "failed") ? EXIT.failed : EXIT.done;
  } finally {
    await sources.close();
  }
}

/** A folder stands for the readable files beneath it. */
async function expand(source: string): Promise<(string | Failed)[]> {
  if (isAddress(source)) return [source];
  try {
    if (!existsSync(source)) {
      if (!/^[\w-]+(?:\.[\w-]+)+\/|^www\./.test(source)) return [source];
      throw new NovaError("no such file. If it is a web page, begin it with https://.");
    }
    if (!statSync(source).isDirectory()) return [source];
    const { files, refused } = await listFiles(source, ".");
    for (const item of refused) note(`nova: ${path.join(source, item.path)}: left out: ${item.reason}`);
    if (files.length === 0) throw new NovaError("the folder holds no file that Nova reads.");
    return files.map((file) => path.join(source, file));
  } catch (error) {
    return [failed(source, error)];
  }
}

function failed(source: string, error: unknown): Failed {
  return { origin: shown(source), status: "failed", reason: messageOf(error) };
}

function labelled({ origin = "", markdown }: Partial<Document>): string {
  return `<!-- ${origin.replace(/>/g, "%3E").replace(/\s/g, " ")} -->\n\n${markdown}\n`;
}
