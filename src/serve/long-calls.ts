// Hosts give up on a call after 60 s. One that runs longer is answered with what is done, and goes on; the same call,
// sent again, joins it.
import type { Event, ItemEvent } from "../core/event.ts";
import type { Gate, Result } from "../host/gate.ts";

export const DEFAULT_REPLY_WITHIN_MS = 45_000;
/** How long a result waits for the caller to come back for it. */
const KEPT_MS = 10 * 60_000;

export interface Unfinished {
  status: "running";
  /** The latest word on each item. */
  items: ItemEvent[];
}

interface Call {
  result: Promise<Result>;
  controller: AbortController;
  items: Map<string, ItemEvent>;
  listeners: Set<(event: Event) => void>;
}

export class LongCalls {
  readonly #gate: Gate;
  readonly #replyWithinMs: number;
  readonly #calls = new Map<string, Call>();

  constructor(gate: Gate, replyWithinMs = DEFAULT_REPLY_WITHIN_MS) {
    this.#gate = gate;
    this.#replyWithinMs = replyWithinMs;
  }

  /** The work stops when the last request that waits for it is cancelled. */
  async call(
    name: string,
    input: object,
    signal: AbortSignal,
    listener: (event: Event) => void,
  ): Promise<Result | Unfinished> {
    const key = JSON.stringify([name, Object.entries(input).sort()]);
    const call = this.#calls.get(key) ?? this.#start(key, name, input);
    const forget = (): boolean => this.#calls.get(key) === call && this.#calls.delete(key);
    const cancel = (): void => {
      call.listeners.delete(listener);
      if (call.listeners.size === 0 && forget()) call.controller.abort();
    };
    call.listeners.add(listener);
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
    let timer: NodeJS.Timeout | undefined;
    try {
      const late = new Promise<undefined>((resolve) => {
        timer = setTimeout(() => resolve(undefined), this.#replyWithinMs);
      });
      return (
        (await Promise.race([call.result.finally(() => call.listeners.has(listener) && forget()), late])) ?? {
          status: "running",
          items: [...call.items.values()],
        }
      );
    } finally {
      clearTimeout(timer);
      call.listeners.delete(listener);
      signal.removeEventListener("abort", cancel);
    }
  }

  /** Cancels what is under way, and waits until each run has been logged as such. */
  async close(): Promise<void> {
    const calls = [...this.#calls.values()];
    for (const { controller } of calls) controller.abort();
    await Promise.allSettled(calls.map(({ result }) => result));
  }

  #start(key: string, name: string, input: object): Call {
    const controller = new AbortController();
    const items: Call["items"] = new Map();
    const listeners: Call["listeners"] = new Set();
    const emit = (event: Event): void => {
      if (event.type === "item") items.set(event.item, event);
      for (const listener of listeners) listener(event);
    };
    const call = {
      controller,
      items,
      listeners,
      result: this.#gate.call(name, input, { signal: controller.signal, emit }),
    };
    this.#calls.set(key, call);
    const expire = (): unknown =>
      setTimeout(() => this.#calls.get(key) === call && this.#calls.delete(key), KEPT_MS).unref();
    call.result.then(expire, expire);
    return call;
  }
}
