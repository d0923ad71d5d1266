import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Result } from "../host/gate.ts";
import type { Unfinished } from "./long-calls.ts";

function structured(output: unknown): Pick<CallToolResult, "structuredContent"> {
  return output && typeof output === "object" && !Array.isArray(output) ? { structuredContent: { ...output } } : {};
}

function success(output: unknown): CallToolResult {
  return {
    content: [{ type: "text", text: typeof output === "string" ? output : JSON.stringify(output ?? null) }],
    ...structured(output),
  };
}

function failure(text: string, output?: unknown): CallToolResult {
  return { isError: true, content: [{ type: "text", text }], ...structured(output) };
}

function soFar(tool: string, { items }: Unfinished): object {
  const ended = items.filter(({ status }) => status !== "started");
  const progress = items[0] ? `${ended.length} of ${items[0].total} done so far` : "Not done yet";
  return {
    status: "running",
    message: `${progress}. The work goes on: call ${tool} again with the same arguments to get the rest.`,
    done: ended.filter(({ status }) => status !== "failed").map(({ item }) => item),
    failures: ended.filter(({ status }) => status === "failed").map(({ item, detail }) => ({ item, reason: detail })),
  };
}

export function toolResult(tool: string, result: Result | Unfinished): CallToolResult {
  switch (result.status) {
    case "done":
      return success(result.output);
    case "running":
      return success(soFar(tool, result));
    case "failed":
      return failure(result.error, result.output);
    case "denied":
      return failure(result.error);
    case "paused":
      return failure(`${tool} is paused until the user answers it: nova resume ${result.run} --approve`);
    case "cancelled":
      return failure(`${tool} was cancelled.`);
  }
}
