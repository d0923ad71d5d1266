import type { Outcome } from "./tool.ts";

/** One piece of a tool's work, such as a source or a query, as it starts and as it ends. */
export interface ItemEvent {
  type: "item";
  item: string;
  status: "started" | "done" | "unchanged" | "skipped" | "failed";
  /** The reason for a failure, or a few words on the result. */
  detail?: string;
  /** How many items this call has in all. */
  total: number;
}

/** One paid call, to a model or to a search service. */
export interface Spending {
  step: string;
  /** The model, or the search provider. */
  service: string;
  inputTokens: number;
  outputTokens: number;
  /** `null` where the price is unknown. */
  costUsd: number | null;
  /** What it counts against the budget. */
  chargeUsd: number;
  /** How long it took. The meter fills it in. */
  ms?: number;
}

/**
 * The one stream that a run emits. The terminal and MCP progress both read it. `call` is the key of the call that an
 * event comes from, which the gate fills in; the key of an inner call is its parent's, a slash, and more.
 */
export type Event = { call?: string } & (
  | { type: "tool-start"; tool: string; input: unknown }
  | { type: "tool-end"; tool: string; outcome: Outcome; ms: number }
  | ItemEvent
  | { type: "progress"; message?: string; done?: number; total?: number }
  | { type: "text" | "thought"; delta: string }
  | { type: "usage"; spending: Spending }
  | { type: "notice"; message: string }
);

/** An event as a word of progress, where it is one. `ended` is how many items have ended. */
export function updateFor(
  event: Event,
  ended: number,
): { message?: string; done?: number; total?: number } | undefined {
  switch (event.type) {
    case "item":
      if (event.status === "started") return undefined;
      return {
        message: [event.item, event.status, event.detail].filter(Boolean).join(": "),
        done: ended,
        total: event.total,
      };
    case "tool-start":
      return { message: `${event.tool}: started` };
    case "notice":
    case "progress":
      return event;
    default:
      return undefined;
  }
}
