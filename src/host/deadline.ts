/** However much progress a call reports, it ends after this many times its limit. */
const MOST_LIMITS = 30;
/** The longest that a timer can wait. */
const LONGEST_MS = 2 ** 31 - 1;

/** A call's time limit. Progress starts it afresh, and the time that a user takes to answer does not count. */
export class Deadline {
  readonly #limitMs: number;
  readonly #timer: NodeJS.Timeout;
  #latest: number;
  #waiting = 0;

  constructor(limitMs: number, expire: (reason: string) => void) {
    this.#limitMs = limitMs;
    this.#latest = Date.now() + (MOST_LIMITS - 1) * limitMs;
    this.#timer = setTimeout(
      () => {
        const wasCapped = Date.now() >= this.#latest + limitMs;
        if (this.#waiting === 0) expire(`not done after ${((wasCapped ? MOST_LIMITS : 1) * limitMs) / 1000} s.`);
      },
      Math.min(limitMs, LONGEST_MS),
    );
  }

  progress(): void {
    if (Date.now() < this.#latest + this.#limitMs) this.#timer.refresh();
  }

  async suspendedFor<T>(answer: Promise<T>): Promise<T> {
    const start = Date.now();
    this.#waiting += 1;
    try {
      return await answer;
    } finally {
      this.#waiting -= 1;
      this.#latest += Date.now() - start;
      this.#timer.refresh();
    }
  }

  clear(): void {
    clearTimeout(this.#timer);
  }
}
