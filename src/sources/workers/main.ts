// The program that each conversion worker runs. Its one argument is its memory limit in megabytes.
import { Worker } from "node:worker_threads";
import { messageOf, NovaError } from "../../core/errors.ts";
import type { Content } from "../document.ts";
import type { Format } from "../readers/extensions.ts";
import { type Input, MEGABYTE } from "../readers/input.ts";
import { readAs } from "../readers/read-as.ts";

export interface Job {
  format: Format;
  input: Input;
}

export type Reply = { content: Content } | { reason: string };

// A reader can block this thread for good, so a second one watches memory and the parent. It writes the words that V8
// does when its own heap is full.
const WATCHDOG = `
  const { limit, parent } = require("node:worker_threads").workerData;
  setInterval(() => {
    const isFull = process.memoryUsage.rss() > limit;
    if (isFull) require("node:fs").writeSync(2, "out of memory");
    if (isFull || process.ppid !== parent) process.kill(process.pid, "SIGKILL");
  }, 50);
`;

async function answer({ format, input }: Job): Promise<Reply> {
  try {
    return { content: await readAs(format, input) };
  } catch (error) {
    return { reason: error instanceof NovaError ? error.message : `its reader failed (${messageOf(error)}).` };
  }
}

const workerData = { limit: Number(process.argv[2]) * MEGABYTE, parent: process.ppid };
new Worker(WATCHDOG, { eval: true, workerData }).unref();
process.on("message", async (job: Job) => process.send?.(await answer(job)));
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
