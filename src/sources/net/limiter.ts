import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";

const RECOVERY_MS = 10_000;

export interface Pace {
  concurrency: number;
  /** The least time from the end of one request to the start of the next. */
  gapMs?: number;
}

/** Paces the requests to one service or host. */
export class Limiter {
  readonly #queue: PQueue;
  readonly #concurrency: number;
  readonly #gapMs: number;
  #notBefore = 0;

  constructor({ concurrency, gapMs = 0 }: Pace) {
    this.#concurrency = concurrency;
    this.#gapMs = gapMs;
    this.#queue = new PQueue({ concurrency });
  }

  run<T>(request: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const paced = async (): Promise<T> => {
      while (Date.now() < this.#notBefore) await sleep(this.#notBefore - Date.now(), undefined, { signal });
      try {
        return await request();
      } finally {
        this.#hold(this.#gapMs);
      }
    };
    const atRest = this.#queue.pending === 0 && Date.now() > this.#notBefore + RECOVERY_MS;
    if (atRest) this.#queue.concurrency = this.#concurrency;
    return this.#queue.add(paced, { signal });
  }

  /** The server said "too many": every request waits, and one fewer runs at once until there has been a lull. */
  slowDown(waitMs: number): void {
    this.#hold(waitMs);
    this.#queue.concurrency = Math.max(1, this.#queue.concurrency - 1);
  }

  #hold(ms: number): void {
    this.#notBefore = Math.max(this.#notBefore, Date.now() + ms);
  }
}
