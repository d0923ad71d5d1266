import { ToolFailure } from "../core/tool.ts";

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
