// The way of one tool call through the gate.
import { messageOf, UsageError } from "../core/errors.ts";
import type { Event } from "../core/event.ts";
import { describeIssues } from "../core/schema.ts";
import { type Outcome, type Pause, type Tool, ToolFailure } from "../core/tool.ts";
import { tracing } from "../core/trace.ts";
import { Cancellation } from "./cancellation.ts";
import { DeniedError, openContext } from "./context.ts";
import { Deadline } from "./deadline.ts";
import { decide, timeoutFor } from "./policy.ts";
import { answerTo, ifCutShort, recordStart, type Scope } from "./scope.ts";

const DEFAULT_TIMEOUT_MS = 60_000;

export async function pass(scope: Scope, tool: Tool, given: unknown, key: string): Promise<Outcome> {
  const { journal } = scope.host;
  const recorded = journal.recall("finished", key);
  if (recorded) return recorded.outcome;

  const start = performance.now();
  const admit = (): Promise<Outcome> => admitAndRun(scope, tool, given, key);
  const outcome = await (tracing.tracer?.toolCall(tool, given, journal, admit) ?? admit());
  if (outcome.status !== "paused" && outcome.status !== "cancelled") {
    journal.record({ type: "finished", key, tool: tool.name, outcome });
    // A read can wait for the next write, and the outermost call for the run's end.
    if (tool.effects === "write" && key.includes("/")) await journal.flush();
  }
  scope.emit?.({ type: "tool-end", call: key, tool: tool.name, outcome, ms: performance.now() - start });
  return outcome;
}

async function admitAndRun(scope: Scope, tool: Tool, given: unknown, key: string): Promise<Outcome> {
  const checked = await validate(tool, given);
  if ("status" in checked) return checked;
  const { input } = checked;
  const mayRepeat = tool.effects === "read" || tool.idempotent || tool.inner;
  const again = mayRepeat ? undefined : ifCutShort(scope, key, tool.name, input);
  const refusal = (await applyPolicy(scope, tool, input, key)) ?? (again && (await seekApproval(scope, tool, again)));
  if (refusal) return refusal;

  if (scope.signal?.aborted) return { status: "cancelled" };
  const { journal } = scope.host;
  const attempt = recordStart(scope, key, tool.name, input);
  if (tool.effects === "write") await journal.store();
  if (scope.signal?.aborted) {
    journal.record({ type: "suspended", key, attempt });
    return { status: "cancelled" };
  }
  scope.emit?.({ type: "tool-start", call: key, tool: tool.name, input });
  const outcome = await runInTime(scope, tool, input, key);
  if (outcome.status === "paused") journal.record({ type: "suspended", key, attempt });
  return outcome;
}

async function validate({ name, input: schema }: Tool, given: unknown): Promise<{ input: unknown } | Outcome> {
  try {
    const checked = await schema["~standard"].validate(given);
    return checked.issues
      ? { status: "failed", badInput: true, error: `${name}: ${describeIssues(checked.issues)}` }
      : { input: checked.value };
  } catch (error) {
    return { status: "failed", error: `${name}: its schema cannot be used (${messageOf(error)}).` };
  }
}

async function applyPolicy(scope: Scope, tool: Tool, input: unknown, key: string): Promise<Outcome | undefined> {
  const { name, remote, effects } = tool;
  const { settings, journal } = scope.host;
  const decision = await decide(scope.policies, tool, input, scope.identity);
  if (decision?.verdict === "deny")
    return {
      status: "denied",
      error: `${name}: denied by the policy${decision.reason ? `: ${decision.reason}` : "."}`,
    };

  // With no rule, only a connected server's tools ask, and of those only the ones that may write.
  const stranger = !decision && !remote?.builtIn && effects === "write" ? remote : undefined;
  const memory = stranger && (await import("./remembered.ts"));
  const mustAsk = decision?.verdict === "ask" || (stranger && !memory?.isRemembered(settings.places, stranger));
  // A rule that was lifted while the run waited does not undo the user's answer.
  if (!mustAsk && !journal.recall("answer", key)) return undefined;

  const question = `Run ${name}?${decision?.reason ? ` (${decision.reason})` : ""}`;
  const refusal = await seekApproval(scope, tool, {
    kind: "approval",
    key,
    question,
    tool: name,
    input,
    rememberable: Boolean(stranger),
  });
  if (!refusal && stranger && journal.recall("answer", key)?.answer.always) memory?.remember(settings.places, stranger);
  return refusal;
}

async function seekApproval(scope: Scope, { name }: Tool, pause: Pause): Promise<Outcome | undefined> {
  const answer = await answerTo(scope, pause);
  if (scope.signal?.aborted) return { status: "cancelled" };
  if (!answer) return { status: "paused", pause };
  return answer.approved
    ? undefined
    : { status: "denied", error: `${name}: denied by the user${answer.text ? `: ${answer.text}` : "."}` };
}

/** Ends when the tool does, or at once on the deadline or a cancellation, which the tool's signal passes on. */
function runInTime(scope: Scope, tool: Tool, input: unknown, key: string): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const signal = new Cancellation();
    const deadline = new Deadline(timeoutFor(scope.policies, tool) ?? DEFAULT_TIMEOUT_MS, (reason) =>
      stop({
        status: "failed",
        error: `${tool.name}: ${reason}${tool.effects === "write" && !tool.idempotent ? " It may have had its effect all the same." : ""}`,
      }),
    );
    const cancel = (): void => stop({ status: "cancelled" });
    scope.signal?.addEventListener("abort", cancel);

    function release(): void {
      deadline.clear();
      scope.signal?.removeEventListener("abort", cancel);
    }
    function stop(outcome: Outcome): void {
      release();
      resolve(outcome);
      signal.abort();
    }
    function emit(event: Event): void {
      if (signal.aborted) return;
      deadline.progress();
      scope.emit?.({ call: key, ...event });
    }
    const ask = scope.decide;
    const policies = tool.inner?.policy ? [...scope.policies, tool.inner.policy] : scope.policies;
    const inside = {
      host: scope.host,
      identity: scope.identity,
      signal,
      emit,
      policies,
      decide: ask && ((pause: Pause) => deadline.suspendedFor(ask(pause))),
    };
    run(inside, tool, input, key).finally(release).then(resolve, reject);
  });
}

async function run(scope: Scope & { signal: Cancellation }, tool: Tool, input: unknown, key: string): Promise<Outcome> {
  const { context, close } = openContext(scope, tool, key, (inner, innerInput, innerKey) =>
    pass(scope, inner, innerInput, innerKey),
  );
  let outcome: Outcome;
  try {
    outcome = finished(tool, await tool.handle(input, context));
  } catch (error) {
    outcome = outcomeOf(error);
  }
  const pause = await close();
  return pause ? { status: "paused", pause } : outcome;
}

/** A write's result goes into the log. */
function finished({ name, effects }: Tool, output: unknown): Outcome {
  try {
    if (effects === "write") JSON.stringify(output);
    return { status: "done", output };
  } catch (error) {
    return { status: "failed", error: `${name} ran, but its result is not JSON (${messageOf(error)}).` };
  }
}

function outcomeOf(error: unknown): Outcome {
  if (error instanceof DeniedError) return { status: "denied", error: error.message };
  if (error instanceof UsageError) return { status: "failed", error: error.message, badInput: true };
  return { status: "failed", error: messageOf(error), output: error instanceof ToolFailure ? error.output : undefined };
}
