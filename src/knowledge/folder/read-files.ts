import path from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf } from "../../core/errors.ts";
import { readContent } from "../../sources/local.ts";
import { prepare } from "../indexing.ts";
import type { Prepared } from "../passage-index.ts";
import type { FolderFile } from "./scanner.ts";

const FILES_AT_ONCE = 16;
/** A batch is one transaction: what a kill loses, and how long others wait. */
const BATCH_CHARACTERS = 8_000_000;
const BATCH_MS = 2000;
/** File times move in ticks. A file is read once its tick is over, or a second write in it would go unnoticed. */
const TICK_MS = 10;

async function readOne(root: string, file: FolderFile, signal?: AbortSignal): Promise<Prepared> {
  const { id, version, changedAt } = file;
  const age = Date.now() - changedAt;
  if (Math.abs(age) < TICK_MS) await sleep(TICK_MS - age);
  try {
    const { markdown, title, unread } = await readContent(`${root}/${id}`, signal);
    const prepared = prepare({ id, version, markdown, title: file.title ?? title ?? path.posix.parse(id).name });
    // Only research quotes by the block, and a search is quicker in a smaller index.
    for (const passage of prepared.passages) passage.blocks = [];
    return { ...prepared, failure: unread };
  } catch (error) {
    signal?.throwIfAborted();
    // What the system refused may work next time. What a reader refused will not, until the file changes.
    const mayPass = error instanceof Error && codeOf(error.cause) !== undefined;
    return { id, version: mayPass ? "" : version, title: "", passages: [], anchors: [], failure: messageOf(error) };
  }
}

export async function* batchesOf(root: string, files: FolderFile[], signal?: AbortSignal): AsyncGenerator<Prepared[]> {
  for (let next = 0; next < files.length;) {
    const batch: Prepared[] = [];
    const deadline = performance.now() + BATCH_MS;
    let characters = 0;
    const work = async (): Promise<void> => {
      while (next < files.length && characters < BATCH_CHARACTERS && performance.now() < deadline) {
        const place = batch.length++;
        const document = await readOne(root, files[next++] as FolderFile, signal);
        batch[place] = document;
        for (const { text } of document.passages) characters += text.length;
      }
    };
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
    yield batch;
    // Small files are read without a pause, and a server has requests to answer and a command its Ctrl-C.
    await nextTurn();
  }
}
