// A stored run as an A2A task. Nothing else is kept, so every replica shows the same one.
import { Task } from "@a2a-js/sdk";
import { hasParts, type Part, textOfOutput, textOfPart } from "../../core/content.ts";
import { sha256, visibleJson } from "../../core/text.ts";
import type { Outcome, Pause, Tool } from "../../core/tool.ts";
import { markOf } from "../../runs/pause.ts";
import type { StoredRun } from "../../runs/run.ts";
import { pausedText } from "../results.ts";

/** A caller chooses its context's id, which must not name a conversation that was held some other way. */
export const CONVERSATION_PREFIX = "a2a:";

export interface Served {
  /** The run's id. Where the run does not hold the context's id, that follows it after a dot. */
  id: string;
  run: StoredRun;
  tool: Tool;
  /** The pause that this caller may answer. */
  open?: Pause;
}

export function contextOf({ id, run }: Served): string {
  const { conversation } = Object(run.input);
  if (id !== run.id) return id.slice(run.id.length + 1);
  const isHeld = typeof conversation === "string" && conversation.startsWith(CONVERSATION_PREFIX);
  return isHeld ? conversation.slice(CONVERSATION_PREFIX.length) : id;
}

function partOf(part: Part): object {
  if (part.type === "image" || part.type === "audio") return { raw: part.data, mediaType: part.mimeType };
  if (part.type === "resource_link") return { url: part.uri, filename: part.name };
  if (part.type === "resource" && part.resource.blob)
    return { raw: part.resource.blob, mediaType: part.resource.mimeType };
  return { text: textOfPart(part) };
}

function partsOf(output: unknown): object[] {
  if (!hasParts(output)) return [output?.constructor === Object ? { data: output } : { text: textOfOutput(output) }];
  const data = output.structuredContent ? [{ data: output.structuredContent }] : [];
  const parts = [...output.content.map(partOf), ...data];
  return parts.length > 0 ? parts : [{ text: "" }];
}

function questionOf(pause: Pause): string {
  if (pause.kind === "ask") return pause.question;
  const detail = pause.kind === "approval" && pause.input !== undefined ? `\n${visibleJson(pause.input)}` : "";
  return `${pause.question}${detail}\nAnswer yes or no.`;
}

function statusOf({ run, tool, open }: Served, outcome: Outcome): [state: string, text?: string] {
  switch (outcome.status) {
    case "done":
      return ["COMPLETED"];
    case "failed":
      return [outcome.badInput ? "REJECTED" : "FAILED", outcome.error];
    case "denied":
      return ["REJECTED", outcome.error];
    case "cancelled":
      return ["CANCELED"];
    case "paused":
      return ["INPUT_REQUIRED", open ? questionOf(open) : pausedText(tool, run.id, outcome.pause)];
  }
}

export function taskOf(served: Served, progress = served.run.progress): Task {
  const { id, run } = served;
  const { outcome } = run;
  const contextId = contextOf(served);
  const [state, text] = outcome
    ? statusOf(served, outcome)
    : [run.status === "queued" ? "SUBMITTED" : "WORKING", progress];
  const messageId = outcome?.status === "paused" ? markOf(run.id, outcome.pause) : sha256(id + text).slice(0, 16);
  const message = text ? { messageId, taskId: id, contextId, role: "ROLE_AGENT", parts: [{ text }] } : undefined;
  return Task.fromJSON({
    id,
    contextId,
    status: { state: `TASK_STATE_${state}`, message, timestamp: run.updatedAt },
    artifacts: outcome?.status === "done" ? [{ artifactId: "result", parts: partsOf(outcome.output) }] : [],
  });
}
