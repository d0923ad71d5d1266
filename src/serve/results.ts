import type { CallToolResult } from "@modelcontextprotocol/server";
import { hasParts, textOfOutput } from "../core/content.ts";
import type { Pause, Tool } from "../core/tool.ts";
import type { Result } from "../host/gate.ts";
import { commandToAnswer, isRepeat } from "../runs/pause.ts";
import type { Unfinished } from "./calls.ts";
import { hasMemory, runArgumentOf, servedName } from "./listing.ts";

function structured(output: unknown): Pick<CallToolResult, "structuredContent"> {
  return output && typeof output === "object" && !Array.isArray(output) ? { structuredContent: { ...output } } : {};
}

function success(output: unknown): CallToolResult {
  if (hasParts(output)) return output as CallToolResult;
  return { content: [{ type: "text", text: textOfOutput(output) }], ...structured(output) };
}

/** Some hosts show their model only the text, and others only the data, so both hold the answer and the handle. */
function inConversation(output: unknown, conversation: string): CallToolResult {
  const texts = [textOfOutput(output), `To go on with this conversation, pass ${JSON.stringify({ conversation })}.`];
  return { content: texts.map((text) => ({ type: "text", text })), structuredContent: { output, conversation } };
}

export function failure(text: string, output?: unknown): CallToolResult {
  return { isError: true, content: [{ type: "text", text }], ...structured(output) };
}

const callAgain = (tool: Tool, run?: string): string =>
  `call ${tool.followedBy ?? `${servedName(tool)} again`} with "${runArgumentOf(tool)}": "${run}"`;

function soFar(tool: Tool, { run, items, progress: latest }: Unfinished): object {
  const ended = items.filter(({ status }) => status !== "started");
  const progress = items[0] ? `${ended.length} of ${items[0].total} done so far` : "Not done yet";
  const again = tool.idempotent ? `call ${servedName(tool)} again with the same arguments` : callAgain(tool, run);
  return {
    status: "running",
    run,
    message: `${progress}. The work goes on: ${again} to get the result.`,
    progress: latest,
    done: ended.filter(({ status }) => status !== "failed").map(({ item }) => item),
    failures: ended.filter(({ status }) => status === "failed").map(({ item, detail }) => ({ item, reason: detail })),
  };
}

/** A question may quote the paused call's arguments, so only its kind is told. */
export function pausedText(tool: Tool, run: string | undefined, pause: Pause): string {
  const wanted =
    { approval: "approval", confirm: "a confirmation", review: "a review" }[pause.kind as string] ?? "an answer";
  const subject = pause.kind === "approval" ? ` of ${pause.tool}` : "";
  const warning = isRepeat(pause) ? " It has run before, and may already have had its effect." : "";
  return `${servedName(tool)} is paused: run ${run} waits for ${wanted}${subject}.${warning} The operator can give it with \`${commandToAnswer(run ?? "", pause)}\`.`;
}

export function toolResult(tool: Tool, input: unknown, result: Result | Unfinished): CallToolResult {
  switch (result.status) {
    case "done": {
      const conversation = hasMemory(tool) && (input as { conversation?: string }).conversation;
      return conversation ? inConversation(result.output, conversation) : success(result.output);
    }
    case "running":
      return success(soFar(tool, result));
    case "failed":
      return failure(result.error, result.output);
    case "denied":
      return failure(result.error);
    case "paused": {
      const { run, pause } = result;
      const message = `${pausedText(tool, run, pause)} After that, ${callAgain(tool, run)} to get the result.`;
      return failure(message, { status: "paused", run, pause: pause.kind, message });
    }
    case "cancelled": {
      const advice = result.run ? ` To go on from there, ${callAgain(tool, result.run)}.` : "";
      return failure(`${servedName(tool)} was stopped.${advice}`);
    }
  }
}
