// A pause as requests to the client, and the client's results as an answer.
import {
  CreateMessageResultWithToolsSchema,
  ElicitResultSchema,
  ListRootsResultSchema,
} from "@modelcontextprotocol/core";
import type { InputRequests } from "@modelcontextprotocol/server";
import { visibleJson } from "../core/text.ts";
import type { Answer, HostRequest, Pause } from "../core/tool.ts";

type Results = Record<string, unknown>;

function formFor(pause: Pause): HostRequest {
  const detail = pause.kind === "approval" && pause.input !== undefined ? `\n${visibleJson(pause.input)}` : "";
  const fields =
    pause.kind === "ask"
      ? { properties: { answer: { type: "string", title: "Answer" } }, required: ["answer"] }
      : // Accepting is the yes. With a box to tick, a host that leaves out unticked boxes would say yes too.
        { properties: {} };
  const params = { mode: "form", message: pause.question + detail, requestedSchema: { type: "object", ...fields } };
  return { method: "elicitation/create", params };
}

export function requestsFor(pause: Pause): InputRequests {
  return (pause.kind === "request" ? pause.requests : { answer: formFor(pause) }) as InputRequests;
}

function fits({ method }: HostRequest, result: unknown): boolean {
  if (method === "elicitation/create") return ElicitResultSchema.safeParse(result).success;
  if (method === "roots/list") return ListRootsResultSchema.safeParse(result).success;
  return CreateMessageResultWithToolsSchema.safeParse(result).success;
}

/** The results that were asked for, once there is a well-formed one for each request. */
export function resultsFor(requests: Record<string, HostRequest>, given: Results = {}): Results | undefined {
  if (!Object.entries(requests).every(([name, request]) => fits(request, given[name]))) return undefined;
  return Object.fromEntries(Object.keys(requests).map((name) => [name, given[name]]));
}

/** `dismissed` is a form that the user closed without a yes or a no. */
export function answerIn(pause: Pause, given: Results = {}): Answer | "dismissed" | undefined {
  if (pause.kind === "request") {
    const values = resultsFor(pause.requests, given);
    return values && { approved: true, values };
  }
  const { data: result } = ElicitResultSchema.safeParse(given.answer);
  if (!result) return undefined;
  if (result.action === "cancel") return "dismissed";
  if (result.action === "decline") return { approved: false };
  const { answer, approve = true } = (result.content ?? {}) as Results;
  if (pause.kind !== "ask") return { approved: approve === true };
  return typeof answer === "string" ? { approved: true, text: answer } : undefined;
}
