// MCP's tasks extension. A task is a view of a stored run, under the same id, so it outlives the process too.
import {
  type CallToolResult,
  INVALID_PARAMS,
  MissingRequiredClientCapabilityError,
  ProtocolError,
} from "@modelcontextprotocol/server";
import type { Tool } from "../core/tool.ts";
import type { StoredRun } from "../runs/log.ts";
import { markOf } from "../runs/pause.ts";
import { answerIn, requestsFor } from "./asking.ts";
import { type Exchange, identityOf, TASKS, takesTasks } from "./client.ts";
import { pausedText, toolResult } from "./results.ts";
import { mayAnswer, type Service } from "./tool-call.ts";

const POLL_MS = 1000;

interface Task {
  run: StoredRun;
  tool: Tool;
}

async function find({ calls, tools }: Service, id: string, { context }: Exchange): Promise<Task> {
  const run = await calls.find(id, identityOf(context));
  const tool = [...tools.values()].find(({ name }) => name === run?.tool);
  if (!run || !tool) throw new ProtocolError(INVALID_PARAMS, "You have no such task.");
  return { run, tool };
}

function headOf({ id, startedAt, updatedAt }: StoredRun): object {
  return { taskId: id, createdAt: startedAt, lastUpdatedAt: updatedAt, ttlMs: null, pollIntervalMs: POLL_MS };
}

export async function createdTask(service: Service, id: string, exchange: Exchange): Promise<CallToolResult> {
  const { run } = await find(service, id, exchange);
  return { resultType: "task", status: "working", ...headOf(run) } as unknown as CallToolResult;
}

function stateOf(service: Service, { run, tool }: Task, exchange: Exchange): object {
  const { id, outcome } = run;
  if (!outcome) return { status: "working", statusMessage: service.calls.progressOf(id) ?? run.progress };
  if (outcome.status === "cancelled") return { status: "cancelled" };
  if (outcome.status !== "paused")
    return { status: "completed", result: { resultType: "complete", ...toolResult(tool, run.input, outcome) } };
  const { pause } = outcome;
  if (!mayAnswer(service, tool, pause, exchange))
    return { status: "working", statusMessage: pausedText(tool, id, pause) };
  // A request's name may be used only once in a task's life.
  const named = Object.entries(requestsFor(pause)).map(([name, request]) => [`${markOf(id, pause)}.${name}`, request]);
  return { status: "input_required", inputRequests: Object.fromEntries(named) };
}

async function update(service: Service, { run, tool }: Task, exchange: Exchange): Promise<void> {
  if (run.outcome?.status !== "paused" || !mayAnswer(service, tool, run.outcome.pause, exchange)) return;
  const { pause } = run.outcome;
  const given = exchange.context.mcpReq.inputResponses ?? {};
  const results = Object.keys(requestsFor(pause)).map((name) => [name, given[`${markOf(run.id, pause)}.${name}`]]);
  const answer = answerIn(pause, Object.fromEntries(results));
  // Left open, a dismissed form would come back at the next poll.
  if (answer) await service.calls.resume(run, answer === "dismissed" ? { approved: false } : answer);
}

export async function onTask(
  verb: "get" | "update" | "cancel",
  id: string,
  service: Service,
  exchange: Exchange,
): Promise<Record<string, unknown>> {
  if (!takesTasks(exchange))
    throw new MissingRequiredClientCapabilityError({ requiredCapabilities: { extensions: { [TASKS]: {} } } });
  const task = await find(service, id, exchange);
  if (verb === "cancel") await service.calls.cancel(id);
  if (verb === "update") await update(service, task, exchange);
  if (verb !== "get") return { resultType: "complete" };
  if (task.run.status === "interrupted") await service.calls.resume(task.run);
  return { resultType: "complete", ...headOf(task.run), ...stateOf(service, task, exchange) };
}
