// `tools/call`: starts a run, answers its pause or collects its result.
import {
  type CallToolRequest,
  type CallToolResult,
  INVALID_PARAMS,
  type InputRequiredResult,
  ProtocolError,
} from "@modelcontextprotocol/server";
import { NovaError, UsageError } from "../core/errors.ts";
import type { Answer, Pause, Tool } from "../core/tool.ts";
import type { Result } from "../host/gate.ts";
import type { StoredRun } from "../runs/log.ts";
import { markOf } from "../runs/pause.ts";
import { answerIn, requestsFor } from "./asking.ts";
import type { Calls, Unfinished, Waiter } from "./calls.ts";
import { type Exchange, idempotencyKeyOf, identityOf, takesForms, takesTasks } from "./client.ts";
import { hasMemory, isAgent, runArgumentOf, servedName } from "./listing.ts";
import { progressTo } from "./progress.ts";
import { failure, toolResult } from "./results.ts";

/** For a client that has tasks, work that takes longer than this is one. */
const TASK_AFTER_MS = 2000;

export interface Service {
  calls: Calls;
  /** By the names that they are served under. */
  tools: Map<string, Tool>;
  /** By the names of the tools that follow them. */
  followed: Map<string, Tool>;
  /** The client started this process, so it is the user's own. */
  isLocal: boolean;
}

interface Reached {
  result: Result | Unfinished;
  input: unknown;
  /** The user has just closed this pause's form, and is not shown it again. */
  isDismissed?: boolean;
}

type Arguments = Record<string, unknown>;

/** It is checked again when the answer comes, so a client gains nothing by sending one unasked. */
export function mayAnswer({ calls, isLocal }: Service, tool: Tool, pause: Pause, exchange: Exchange): boolean {
  if (pause.kind === "request") return true;
  return pause.kind !== "review" && (calls.gate.callerApproves(tool) ?? isLocal) && takesForms(exchange);
}

/** A caller gives an agent only its words, and only a conversation that it was given. */
async function inputFor({ gate }: Calls, tool: Tool, given: Arguments, owner?: string): Promise<Arguments> {
  if (!isAgent(tool)) return given;
  const { input, conversation: id } = given;
  if (!hasMemory(tool)) return { input };
  if (!id) return { input, conversation: crypto.randomUUID() };
  if (typeof id !== "string" || !(await (await gate.log()).conversations.has({ owner, agent: tool.name, id })))
    throw new UsageError(`${servedName(tool)}: you have no such conversation. Leave it out to start a new one.`);
  return { input, conversation: id };
}

async function start(
  service: Service,
  tool: Tool,
  given: Arguments,
  exchange: Exchange,
  waiter: Waiter,
): Promise<Reached> {
  const identity = identityOf(exchange.context);
  const input = await inputFor(service.calls, tool, given, identity);
  const primary = tool.servedFor?.primary;
  let results = exchange.context.mcpReq.inputResponses;
  let isRefused = false;

  async function decide(pause: Pause): Promise<Answer | undefined> {
    if (pause.kind === "request") {
      // A client may send a tool's results ahead, with no state. An approval counts only for a stored pause.
      const answer = answerIn(pause, results) as Answer | undefined;
      results = undefined;
      return answer;
    }
    const isOwnApproval = pause.kind === "approval" && !pause.key.includes("/");
    if (!primary || !isOwnApproval || mayAnswer(service, tool, pause, exchange)) return undefined;
    isRefused = true;
    return { approved: false };
  }

  const once = idempotencyKeyOf(exchange);
  const result = await service.calls.call(tool, input, { identity, decide }, waiter, once);
  if (isRefused)
    throw new NovaError(
      `${servedName(tool)} needs an approval that you cannot give, so it has not run. Ask ${primary} instead: its run can wait for the operator.`,
    );
  // The run may be an earlier request's, with another conversation.
  const first = once && result.run ? await service.calls.find(result.run, identity) : undefined;
  return { result, input: first?.input ?? input };
}

async function runOf({ calls }: Service, tool: Tool, id: unknown, exchange: Exchange): Promise<StoredRun | undefined> {
  const run = typeof id === "string" ? await calls.find(id, identityOf(exchange.context)) : undefined;
  return run?.tool === tool.name ? run : undefined;
}

async function collect(
  service: Service,
  tool: Tool,
  id: unknown,
  exchange: Exchange,
  waiter: Waiter,
): Promise<Reached> {
  const run = await runOf(service, tool, id, exchange);
  if (!run) throw new UsageError(`${servedName(tool)}: you have no such run. Leave it out to start a new one.`);
  if (run.status === "cancelled") await service.calls.resume(run);
  return { result: await service.calls.follow(run.id, waiter), input: run.input };
}

/**
 * The state only points at a stored pause, which is claimed once. So it needs no signature, and when it is sent again it
 * gives where the run now stands.
 */
async function answer(
  service: Service,
  tool: Tool,
  state: string,
  exchange: Exchange,
  waiter: Waiter,
): Promise<Reached> {
  const [, id, mark] = /^(\w+)\.([\da-f]{16})$/.exec(state) ?? [];
  const run = await runOf(service, tool, id, exchange);
  if (!run) throw new ProtocolError(INVALID_PARAMS, "The requestState is not one that this server gave you.");
  const pause = run.outcome?.status === "paused" ? run.outcome.pause : undefined;
  const isOpen = pause && markOf(run.id, pause) === mark && mayAnswer(service, tool, pause, exchange);
  const given = isOpen ? answerIn(pause, exchange.context.mcpReq.inputResponses) : undefined;
  if (typeof given === "object") await service.calls.resume(run, given);
  return { result: await service.calls.follow(run.id, waiter), input: run.input, isDismissed: given === "dismissed" };
}

function reach(service: Service, tool: Tool, all: Arguments, exchange: Exchange): Promise<Reached> {
  const { mcpReq } = exchange.context;
  const withinMs = Math.min(
    service.calls.replyWithinMs,
    takesTasks(exchange) ? TASK_AFTER_MS : Number.POSITIVE_INFINITY,
  );
  const waiter = { signal: mcpReq.signal, withinMs, onEvent: progressTo(exchange.context) };
  const state = mcpReq.requestState<string>();
  const { [runArgumentOf(tool)]: id, ...given } = all;
  if (state !== undefined) return answer(service, tool, state, exchange, waiter);
  return id ? collect(service, tool, id, exchange, waiter) : start(service, tool, given, exchange, waiter);
}

export async function callTool(
  service: Service,
  params: CallToolRequest["params"],
  exchange: Exchange,
): Promise<CallToolResult | InputRequiredResult> {
  const named = service.tools.get(params.name);
  if (!named) throw new ProtocolError(INVALID_PARAMS, `There is no tool named ${params.name}.`);
  const tool = service.followed.get(named.name) ?? named;
  try {
    if (tool !== named) {
      // A tool that only follows another's runs has nothing to do, but the policy holds for it too.
      const passed = await service.calls.gate.call(named.name, params.arguments, {
        identity: identityOf(exchange.context),
      });
      if (passed.status !== "done") return toolResult(named, undefined, passed);
    }
    const { result, input, isDismissed } = await reach(service, tool, params.arguments ?? {}, exchange);
    if (result.status === "paused" && !isDismissed && mayAnswer(service, tool, result.pause, exchange)) {
      const { run = "", pause } = result;
      return {
        resultType: "input_required",
        inputRequests: requestsFor(pause),
        requestState: `${run}.${markOf(run, pause)}`,
      };
    }
    if (result.status === "running" && takesTasks(exchange))
      return await (await import("./tasks.ts")).createdTask(service, result.run, exchange);
    return toolResult(tool, input, result);
  } catch (error) {
    if (error instanceof NovaError) return failure(error.message);
    throw error;
  }
}
