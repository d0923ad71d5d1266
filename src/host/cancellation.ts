import { setMaxListeners } from "node:events";

/**
 * What the gate needs of an AbortController and its signal. A real signal costs as much to make and to collect as the
 * rest of a quick call, so one is made only for a tool that asks for it.
 */
export class Cancellation {
  aborted = false;
  readonly #listeners = new Set<() => void>();
  #controller?: AbortController;

  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      // A tool may hand its signal to any number of requests.
      setMaxListeners(Number.POSITIVE_INFINITY, this.#controller.signal);
      if (this.aborted) this.#controller.abort();
    }
    return this.#controller.signal;
  }

  addEventListener(_: "abort", listener: () => void): void {
    this.#listeners.add(listener);
  }

  removeEventListener(_: "abort", listener: () => void): void {
    this.#listeners.delete(listener);
  }

  abort(): void {
    if (this.aborted) return;
    this.aborted = true;
    this.#controller?.abort();
    for (const listener of this.#listeners) listener();
  }
}
