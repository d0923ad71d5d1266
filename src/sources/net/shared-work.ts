import { addAbortListener } from "node:events";

interface Job<T> {
  result: Promise<T>;
  controller: AbortController;
  waiting: number;
}

/**
 * Lets callers share one download. A result is kept for `keepMs`, and a failure not at all. One caller's abort
 * does not fail the others: the work stops when the last of them has left.
 */
export class SharedWork<T> {
  readonly #jobs = new Map<string, Job<T>>();
  readonly #keepMs: number;

  constructor(keepMs: number) {
    this.#keepMs = keepMs;
  }

  async get(key: string, work: (signal: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    const job = this.#jobs.get(key) ?? this.#start(key, work);
    job.waiting++;
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        reject(signal?.reason);
        if (--job.waiting > 0) return;
        this.#forget(key, job);
        job.controller.abort();
      };
      const listener = signal && addAbortListener(signal, leave);
      job.result.then(resolve, reject).finally(() => listener?.[Symbol.dispose]());
    });
  }

  #start(key: string, work: (signal: AbortSignal) => Promise<T>): Job<T> {
    const controller = new AbortController();
    const job = { result: work(controller.signal), controller, waiting: 0 };
    const forget = (): void => this.#forget(key, job);
    job.result.then(() => setTimeout(forget, this.#keepMs).unref(), forget);
    this.#jobs.set(key, job);
    return job;
  }

  #forget(key: string, job: Job<T>): void {
    if (this.#jobs.get(key) === job) this.#jobs.delete(key);
  }
}
