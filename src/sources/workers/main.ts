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

export type Reply = { content: Content } | { reason: string; isFault: boolean };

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
    const isFault = !(error instanceof NovaError);
    return { reason: isFault ? `its reader failed (${messageOf(error)}).` : error.message, isFault };
  }
}

const workerData = { limit: Number(process.argv[2]) * MEGABYTE, parent: process.ppid };
new Worker(WATCHDOG, { eval: true, workerData }).unref();
process.on("message", async (job: Job) => process.send?.(await answer(job)));
// Ctrl-C reaches the whole process group. The parent decides what it ends, so that no file is blamed for it.
process.on("SIGINT", () => {});
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
