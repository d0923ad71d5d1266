import { type Outcome, ToolFailure } from "../core/tool.ts";

export interface Failure {
  /** The source or query. */
  item: string;
  reason: string;
}

/** What every research tool returns, beside fields of its own. */
export interface Summary {
  status: "done" | "skipped" | "failed";
  message: string;
  failures: Failure[];
}

export function done(message: string, failures: Failure[] = []): Summary {
  return { status: "done", message, failures };
}

export function skipped(message: string): Summary {
  return { status: "skipped", message, failures: [] };
}

/** For a tool that tried its items and succeeded with none. */
export function failed(message: string, failures: Failure[]): ToolFailure {
  const reasons = failures.map(({ item, reason }) => `${item}: ${reason}`);
  return new ToolFailure([message, ...reasons].join("\n"), { status: "failed", message, failures } satisfies Summary);
}

/** A tool's closing words. One that had nothing to do says nothing, unless a service was missing. */
export function closingLine(outcome: Outcome): string | undefined {
  if (outcome.status === "failed" && !outcome.output) return outcome.badInput ? undefined : outcome.error;
  if (outcome.status !== "done" && outcome.status !== "failed") return undefined;
  const { status, message } = (outcome.output ?? {}) as { status?: string; message?: string };
  return status === "skipped" ? undefined : message;
}
