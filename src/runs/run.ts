// A stored run, and what its log holds.
import type { Spending } from "../core/event.ts";
import type { Rules } from "../core/policy.ts";
import type { Answer, Outcome } from "../core/tool.ts";
import type { Statement } from "./sql.ts";

/** What a later process needs in order to define the run's tools again. */
export interface Origin {
  module: string;
  options?: unknown;
  /** Those of the server that queued it. They hold in a worker whose own config lacks them. */
  rules?: Pick<Rules, "ask" | "deny" | "url">;
}

export interface RunHead {
  tool: string;
  input: unknown;
  origin: Origin;
  /** The caller that it is bound to. */
  owner?: string;
}

export interface Standing {
  id: string;
  /** `queued` waits for a worker. `interrupted` is a run whose process ended without a word. */
  status: "queued" | "running" | "interrupted" | Outcome["status"];
  /** Changes each time that a process or the queue takes the run. Only the latest holder can write to it. */
  holder: string;
  /** Workers do it, whoever answers its pauses. */
  isForWorkers: boolean;
  /** Its worker's latest word. */
  progress?: string;
}

export interface StoredRun extends RunHead, Standing {
  outcome?: Outcome;
  startedAt: string;
  updatedAt: string;
}

/** `key` names a place in the run, and is the same each time that the run is replayed. */
export type Entry = { key: string; at: string } & (
  | { type: "started"; tool: string; input: unknown; attempt: number }
  | { type: "suspended"; attempt: number }
  | { type: "finished"; tool: string; outcome: Outcome }
  | { type: "step"; value?: unknown; error?: string; marks?: { name?: string; code?: string } }
  | { type: "answer"; answer: Answer }
  /** A paid call that the call at `key` made. `at` is when it ended. */
  | { type: "usage"; spending: Spending }
);

export type Undated<T> = T extends unknown ? Omit<T, "at"> : never;

export function entryStatement(run: string, { key, ...entry }: Undated<Entry>, time = Date.now()): Statement {
  const text = "INSERT INTO entries (run, key, at, entry) VALUES ($1, $2, $3, $4)";
  return [text, run, key, new Date(time).toISOString(), JSON.stringify(entry)];
}

export function isUnderWay({ status }: Standing): boolean {
  return status === "queued" || status === "running";
}

export function newRunId(): string {
  return process.getBuiltinModule("node:crypto").randomBytes(12).toString("hex");
}
