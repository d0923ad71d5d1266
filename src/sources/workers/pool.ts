import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import type { Content } from "../document.ts";
import { LIMITS, type Limits } from "./limits.ts";
import type { Job } from "./main.ts";
import { ConversionWorker } from "./worker.ts";

/** A worker keeps the memory of its largest file, so a server lets go of those that it no longer uses. */
const IDLE_MS = 30_000;

/** Starts workers as jobs need them, and uses them again. A job's time limit starts when it gets a worker. */
export class WorkerPool {
  readonly #queue: PQueue;
  readonly #limits: Limits;
  readonly #idle = new Map<ConversionWorker, NodeJS.Timeout>();

  constructor(size: number, limits: Limits) {
    this.#queue = new PQueue({ concurrency: size });
    this.#limits = limits;
  }

  run(job: Job, signal?: AbortSignal): Promise<Content> {
    // Each waiting job listens to it, and Node warns of a leak past ten.
    if (signal) setMaxListeners(Number.POSITIVE_INFINITY, signal);
    return this.#queue.add(
      () => {
        const worker = this.#take();
        return worker.run(job, signal).finally(() => this.#keep(worker));
      },
      { signal },
    );
  }

  #take(): ConversionWorker {
    for (const [worker, timer] of this.#idle) {
      clearTimeout(timer);
      this.#idle.delete(worker);
      if (worker.isAlive) return worker;
    }
    return new ConversionWorker(this.#limits);
  }

  #keep(worker: ConversionWorker): void {
    this.#idle.set(worker, setTimeout(() => worker.stop(), IDLE_MS).unref());
  }
}

export const workers = new WorkerPool(Math.min(4, Math.max(2, availableParallelism())), LIMITS);
