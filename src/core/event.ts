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

/** The one stream that a run emits. The terminal and MCP progress both read it. */
export type Event =
  | { type: "tool-start"; tool: string }
  | { type: "tool-end"; tool: string; outcome: Outcome; ms: number }
  | ItemEvent
  | { type: "notice"; message: string };
