import { type AGUIEvent, EventType } from "@ag-ui/core";
import { EventEncoder } from "@ag-ui/encoder";
import { messageOf } from "../../core/errors.ts";
import type { Caller, Result } from "../../host/gate.ts";
import { agUiEvents, lastEvent, type RunIds } from "./events.ts";

type Work = (caller: Caller, send: (event: AGUIEvent) => void) => Promise<Result>;

const encoder = new EventEncoder();

/** Work that the page started. It outlives the request, so a page that is reloaded can follow it from the start. */
export class Job {
  readonly ended: Promise<void>;
  isRunning = true;
  readonly #events: AGUIEvent[] = [];
  readonly #followers = new Set<ReadableStreamDefaultController<string>>();
  readonly #stopping = new AbortController();

  constructor({ threadId, runId }: RunIds, work: Work) {
    this.#add({ type: EventType.RUN_STARTED, threadId, runId });
    const caller: Caller = { signal: this.#stopping.signal, emit: (event) => this.#add(...agUiEvents(event)) };
    this.ended = work(caller, (event) => this.#add(event))
      .catch((error): Result => ({ status: "failed", error: messageOf(error) }))
      .then((result) => {
        this.#add(lastEvent(result, { threadId, runId }));
        this.isRunning = false;
        for (const follower of this.#followers) follower.close();
      });
  }

  stop(): Promise<void> {
    this.#stopping.abort();
    return this.ended;
  }

  /** Every event so far, and then each as it comes. */
  follow(onLeave?: () => void): Response {
    let own: ReadableStreamDefaultController<string>;
    const stream = new ReadableStream<string>({
      start: (follower) => {
        own = follower;
        follower.enqueue(this.#events.map((event) => encoder.encode(event)).join(""));
        if (this.isRunning) this.#followers.add(follower);
        else follower.close();
      },
      cancel: () => {
        this.#followers.delete(own);
        onLeave?.();
      },
    });
    return new Response(stream.pipeThrough(new TextEncoderStream()), {
      headers: { "content-type": encoder.getContentType() },
    });
  }

  #add(...events: AGUIEvent[]): void {
    if (!this.isRunning) return;
    for (const event of events.map((one) => ({ ...one, timestamp: Date.now() }))) {
      // A snapshot holds all that the one before it did.
      if (event.type === EventType.STATE_SNAPSHOT && this.#events.at(-1)?.type === event.type) this.#events.pop();
      this.#events.push(event);
      for (const follower of this.#followers) follower.enqueue(encoder.encode(event));
    }
  }
}
