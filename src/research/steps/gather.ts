// The five tools that read sources are this one function, each with its own list.
import { statSync } from "node:fs";
import path from "node:path";
import PQueue from "p-queue";
import { messageOf, NotSetUpError } from "../../core/errors.ts";
import type { ItemEvent } from "../../core/event.ts";
import { count } from "../../core/text.ts";
import type { Context } from "../../core/tool.ts";
import { queryTerms, textTerms } from "../../knowledge/terms.ts";
import { ConversionLimitError } from "../../sources/convert.ts";
import { readFile } from "../../sources/local.ts";
import type { ReadOptions } from "../../sources/open.ts";
import type { Folder } from "../folder/folder.ts";
import { filesInBrief, linkedInBrief, pickedPages } from "../folder/inventory.ts";
import type { FailedSource, Group, Wanted } from "../folder/source.ts";
import type { Stored } from "../folder/store.ts";
import { done, type Failure, failed, type Summary, skipped } from "../summary.ts";

/** Each host and service has a lower limit of its own. */
const DEFAULT_CONCURRENCY = 32;
/** A summary names no more of the sources that were read; it names every failure. */
const MOST_LISTED = 25;

const NOUNS = { local: "local file", web: "web page", github: "GitHub link", video: "video", found: "picked result" };

export interface Gathered extends Summary {
  read?: { id: string; origin: string; title?: string }[];
}

type Ending = Pick<ItemEvent, "status" | "detail">;
type Attempt = { stored: Stored; status: ItemEvent["status"] };

/** For choosing among a repository's files: the share of the outline's terms that a text holds. */
function relevanceToOutline({ brief }: Folder): (text: string) => number {
  let terms: Set<string> | undefined;
  return (text) => {
    terms ??= new Set(brief.sections.flatMap(({ topic, points }) => [topic, ...points].flatMap(queryTerms)));
    return new Set(textTerms(text).filter((term) => terms?.has(term))).size / (terms.size || 1);
  };
}

async function readLocal(file: string, { origin }: Wanted, before: Stored, { signal }: Context): Promise<Attempt> {
  const stat = statSync(file, { throwIfNoEntry: false });
  const stamp = `${stat?.size} ${stat?.mtimeMs} ${stat?.ctimeMs}`;
  if (stamp === before.stamp && before.document) return { stored: before, status: "unchanged" };
  if (stamp === before.stamp && before.failure?.final) return { stored: before, status: "failed" };
  try {
    return { stored: { document: await readFile(file, origin, signal), stamp }, status: "done" };
  } catch (error) {
    signal.throwIfAborted();
    return {
      stored: { failure: { reason: messageOf(error), final: error instanceof ConversionLimitError }, stamp },
      status: "failed",
    };
  }
}

async function readRemote(
  folder: Folder,
  { origin, group }: Wanted,
  before: Stored,
  { signal, emit }: Context,
): Promise<Attempt> {
  if (before.document && !before.failure && !folder.setup.refresh) return { stored: before, status: "unchanged" };
  try {
    const options: ReadOptions = {
      signal,
      // What is chosen from a repository depends on the brief too, which may have changed.
      validators: before.document?.kind === "repository" ? undefined : before.document?.validators,
      robots: group === "found",
      relevance: relevanceToOutline(folder),
      transcribe: async (url, signal) =>
        (await import("../model/transcribe.ts")).transcribe(folder, url, { signal, emit }),
    };
    const document = await (await folder.network()).read(origin, options);
    if (document === "unchanged") return { stored: { document: before.document }, status: "unchanged" };
    return { stored: { document }, status: "done" };
  } catch (error) {
    signal.throwIfAborted();
    // A page that has gone is no reason to lose the copy.
    const stored = { document: before.document, failure: { reason: messageOf(error) } };
    return { stored, status: error instanceof NotSetUpError ? "skipped" : "failed" };
  }
}

async function readOne(folder: Folder, source: Wanted | FailedSource, context: Context): Promise<Ending> {
  if ("reason" in source) return { status: "failed", detail: source.reason };
  const before = folder.store.get(source.id);
  const { stored, status } = source.path
    ? await readLocal(path.join(folder.path, source.path), source, folder.setup.refresh ? {} : before, context)
    : await readRemote(folder, source, before, context);
  if (stored !== before) folder.store.put(source.id, stored);
  return { status, detail: stored.failure?.reason };
}

async function listOf(folder: Folder, group: Group): Promise<(Wanted | FailedSource)[]> {
  if (group === "local") return filesInBrief(folder);
  return group === "found" ? pickedPages(folder) : linkedInBrief(folder).filter((source) => source.group === group);
}

export async function gather(
  folder: Folder,
  group: keyof typeof NOUNS,
  context: Context,
  concurrency = DEFAULT_CONCURRENCY,
): Promise<Gathered> {
  const sources = await listOf(folder, group);
  const noun = NOUNS[group];
  if (sources.length === 0)
    return skipped(group === "found" ? "No search results have been picked." : `The brief names no ${noun}s.`);

  const queue = new PQueue({ concurrency });
  const tasks = sources.map((source) =>
    queue.add(async () => {
      context.signal.throwIfAborted();
      const event = { type: "item", item: source.origin, total: sources.length } as const;
      context.emit({ ...event, status: "started" });
      const ending = await readOne(folder, source, context);
      context.emit({ ...event, ...ending });
      return { ...source, ...ending };
    }),
  );
  // The folder's lock is held until the last of them has stopped writing.
  await Promise.allSettled(tasks);
  const endings = await Promise.all(tasks);

  const having = (...statuses: Ending["status"][]): typeof endings =>
    endings.filter(({ status }) => statuses.includes(status));
  const failures: Failure[] = having("failed", "skipped").map(({ origin, detail = "" }) => ({
    item: origin,
    reason: detail,
  }));
  const read = having("done", "unchanged");
  if (having("skipped").length === sources.length)
    return skipped(`${count(sources.length, noun)} not read: ${failures[0]?.reason}`);
  if (read.length === 0) throw failed(`Read none of ${count(sources.length, noun)}.`, failures);
  const stored = having("unchanged").length > 0 ? ` (${having("unchanged").length} stored already)` : "";
  return {
    ...done(`Read ${read.length} of ${count(sources.length, noun)}${stored}.`, failures),
    read: read
      .slice(0, MOST_LISTED)
      .map(({ id, origin }) => ({ id, origin, title: folder.store.get(id).document?.title })),
  };
}
