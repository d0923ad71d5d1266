// The way of one tool call through the gate.
import { setMaxListeners } from "node:events";
import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { Policy } from "../config/schema.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import type { Event } from "../core/event.ts";
import { type Answer, type Outcome, type Pause, type Tool, ToolFailure } from "../core/tool.ts";
import type { Journal } from "../runs/journal.ts";
import { DeniedError, openContext } from "./context.ts";
import { verdictOn } from "./policy.ts";

const DEFAULT_TIMEOUT_MS = 60_000;

/** The entrance that a call came in by. */
export interface Caller {
  signal?: AbortSignal;
  emit?: (event: Event) => void;
  /** Puts a pause to the user. Without it, the run pauses. */
  decide?: (pause: Pause) => Promise<Answer>;
}

export interface Scope extends Caller {
  policy: Policy;
  journal: Journal;
}

export async function pass(scope: Scope, tool: Tool, given: unknown, key: string): Promise<Outcome> {
  const { journal } = scope;
  const checked = await tool.input["~standard"].validate(given);
  if (checked.issues) return { status: "failed", badInput: true, error: `${tool.name}: ${describe(checked.issues)}` };
  const input = checked.value;

  const recorded = journal.recall("finished", key);
  if (recorded) return recorded.outcome;
  const refusal = await applyPolicy(scope, tool, input, key);
  if (refusal) return refusal;

  if (tool.effects === "write") await journal.store();
  if (scope.signal?.aborted) return { status: "cancelled" };
  journal.record({ type: "started", key, tool: tool.name, input });
  scope.emit?.({ type: "tool-start", tool: tool.name });
  const start = performance.now();
  const outcome = await runInTime(scope, tool, input, key);
  if (outcome.status !== "paused" && outcome.status !== "cancelled") {
    journal.record({ type: "finished", key, tool: tool.name, outcome });
  }
  scope.emit?.({ type: "tool-end", tool: tool.name, outcome, ms: performance.now() - start });
  return outcome;
}

function describe(issues: readonly StandardSchemaV1.Issue[]): string {
  return issues
    .map(({ path = [], message }) => {
      const place = path.map((part) => String(typeof part === "object" ? part.key : part)).join(".");
      return place ? `${place}: ${message}` : message;
    })
    .join("; ");
}

async function applyPolicy(scope: Scope, tool: Tool, input: unknown, key: string): Promise<Outcome | undefined> {
  const verdict = verdictOn(scope.policy, tool.name);
  if (verdict === "deny") return { status: "denied", error: `${tool.name}: denied by the policy.` };
  // A rule that was lifted while the run waited does not undo the user's answer.
  if (verdict === "allow" && !scope.journal.recall("answer", key)) return undefined;
  const pause: Pause = { kind: "approval", key, question: `Run ${tool.name}?`, tool: tool.name, input };
  const answer = await answerTo(scope, pause);
  if (!answer) return { status: "paused", pause };
  if (answer.approved) return undefined;
  return { status: "denied", error: `${tool.name}: denied by the user${answer.text ? `: ${answer.text}` : "."}` };
}

async function answerTo({ journal, decide }: Scope, pause: Pause): Promise<Answer | undefined> {
  const recorded = journal.recall("answer", pause.key);
  if (recorded) return recorded.answer;
  const answer = await decide?.(pause);
  if (answer) journal.record({ type: "answer", key: pause.key, answer });
  return answer;
}

/** Ends when the tool does, or at once on the deadline or a cancellation, which the tool's signal passes on. */
async function runInTime(scope: Scope, tool: Tool, input: unknown, key: string): Promise<Outcome> {
  const limit = tool.timeoutMs ?? scope.policy.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const controller = new AbortController();
  let release = (): void => {};
  const stopped = new Promise<Outcome>((resolve) => {
    const stopWith = (outcome: Outcome) => (): void => {
      resolve(outcome);
      controller.abort();
    };
    const cancel = stopWith({ status: "cancelled" });
    const timer = setTimeout(
      stopWith({ status: "failed", error: `${tool.name}: not done after ${limit / 1000} s.` }),
      limit,
    );
    scope.signal?.addEventListener("abort", cancel);
    release = () => {
      clearTimeout(timer);
      scope.signal?.removeEventListener("abort", cancel);
    };
  });
  // A tool may hand its signal to any number of requests.
  setMaxListeners(Number.POSITIVE_INFINITY, controller.signal);
  try {
    return await Promise.race([stopped, run({ ...scope, signal: controller.signal }, tool, input, key)]);
  } finally {
    release();
  }
}

async function run(scope: Scope & { signal: AbortSignal }, tool: Tool, input: unknown, key: string): Promise<Outcome> {
  const { context, close } = openContext({
    key,
    signal: scope.signal,
    journal: scope.journal,
    emit: (event) => scope.emit?.(event),
    pass: (inner, innerInput, innerKey) => pass(scope, inner, innerInput, innerKey),
    answer: (pause) => answerTo(scope, pause),
  });
  let outcome: Outcome;
  try {
    outcome = { status: "done", output: await tool.run(input, context) };
  } catch (error) {
    outcome = outcomeOf(error);
  }
  const pause = await close();
  return pause ? { status: "paused", pause } : outcome;
}

function outcomeOf(error: unknown): Outcome {
  if (error instanceof DeniedError) return { status: "denied", error: error.message };
  if (error instanceof UsageError) return { status: "failed", error: error.message, badInput: true };
  return { status: "failed", error: messageOf(error), output: error instanceof ToolFailure ? error.output : undefined };
}
