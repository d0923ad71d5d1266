// What a remote agent has said of a task, as data that the run log can hold.
import { type Part as A2APart, type Message, Role, type Task, TaskState } from "@a2a-js/sdk";
import type { Part } from "../../../core/content.ts";

export interface Standing {
  task: string;
  conversation: string;
  state: TaskState;
  /** Its question, its progress or its reason. */
  said: Part[];
  /** Tells one question from the next. */
  saidId?: string;
  result: Part[];
}

/** A file that is given by address stays a link, and is not fetched. */
function partsOf(parts: A2APart[] = []): Part[] {
  return parts.flatMap(({ content, filename, mediaType: mimeType }): Part[] => {
    const name = filename || "file";
    switch (content?.$case) {
      case "text":
        return [{ type: "text", text: content.value }];
      case "data":
        return [{ type: "text", text: JSON.stringify(content.value ?? null) }];
      case "url":
        return [{ type: "resource_link", uri: content.value, name }];
      case "raw": {
        const [type] = mimeType.split("/", 1);
        if (type === "image" || type === "audio") return [{ type, data: content.value.toString("base64"), mimeType }];
        const body = type === "text" ? { text: content.value.toString() } : { blob: content.value.toString("base64") };
        return [{ type: "resource", resource: { uri: `a2a:${encodeURIComponent(name)}`, mimeType, ...body } }];
      }
      default:
        return [];
    }
  });
}

/** An artifact that was streamed has a part for each piece of its text. */
function joined(parts: A2APart[]): Part[] {
  const texts = parts.map(({ content }) => (content?.$case === "text" ? content.value : undefined));
  return texts.length > 0 && !texts.includes(undefined) ? [{ type: "text", text: texts.join("") }] : partsOf(parts);
}

/** An agent may give its answer as a message, as artifacts, as its last status, or only in the task's history. */
export function standingOf(reply: Task | Message): Standing {
  const { contextId: conversation } = reply;
  if ("messageId" in reply)
    return { task: "", conversation, state: TaskState.TASK_STATE_COMPLETED, said: [], result: partsOf(reply.parts) };
  const { id: task, status, artifacts, history } = reply;
  const message = status?.message ?? history.findLast(({ role }) => role === Role.ROLE_AGENT);
  const said = partsOf(message?.parts);
  const made = artifacts.flatMap(({ parts }) => joined(parts));
  const state = status?.state ?? TaskState.TASK_STATE_UNSPECIFIED;
  return { task, conversation, state, said, saidId: message?.messageId, result: made.length > 0 ? made : said };
}
