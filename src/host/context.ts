import { AsyncLocalStorage } from "node:async_hooks";
import { codeOf, messageOf, NovaError, UsageError } from "../core/errors.ts";
import { sha256 } from "../core/text.ts";
import {
  type Answer,
  type Context,
  type Ended,
  type HostRequest,
  type HostResult,
  type Outcome,
  type Pause,
  type Tool,
  ToolFailure,
} from "../core/tool.ts";
import type { Journal } from "../runs/journal.ts";
import type { Cancellation } from "./cancellation.ts";
import { declarations, resolve } from "./catalogue.ts";
import { answerTo, type Host, ifCutShort, recordStart, type Scope } from "./scope.ts";

export class DeniedError extends NovaError {
  override name = "DeniedError";
}

/** Registered, so that an agent made with one copy of the package runs under the gate of another. */
const INSIDE = Symbol.for("nova.inside");

const SIGNAL = Symbol("signal");

type Inside = Host & { key: string };

interface Hidden {
  [INSIDE]: () => Inside;
  [SIGNAL]: () => AbortSignal;
}

/** One getter for all contexts. V8 keeps an object's own getter, and all that it closes over, until a full collection. */
const LAZY_SIGNAL = {
  enumerable: true,
  get(this: Hidden): AbortSignal {
    return this[SIGNAL]();
  },
};

/** The run that a tool is in, and the key of its call. */
export function insideOf(context: Context): Inside {
  return (context as Context & Hidden)[INSIDE]();
}

export interface OpenContext {
  context: Context;
  /** Waits for the calls still under way, and gives the pause that stopped the tool, if one did. */
  close(): Promise<Pause | undefined>;
}

/** The step that the running code is inside, and the call that it belongs to. */
const currentStep = new AsyncLocalStorage<{ call: string; journal: Journal; key: string }>();

/** A value as a replay will give it, so that the first run is no different. */
function asStored<T>(value: T): T {
  return value === undefined ? value : JSON.parse(JSON.stringify(value));
}

type Pass = (tool: Tool, input: unknown, key: string) => Promise<Outcome>;

export function openContext(
  scope: Scope & { signal: Cancellation },
  owner: Tool,
  ownKey: string,
  pass: Pass,
): OpenContext {
  const { host, signal: cancellation } = scope;
  const { journal } = host;
  const uses = new Map<string, number>();
  const underWay = new Set<Promise<unknown>>();
  let pause: Pause | undefined;

  /** Made from what is asked rather than when, so calls that run side by side replay rightly in any order. */
  function keyFor(label: string, detail: unknown): string {
    // A tool may have caught the error that its pause threw. It gets no further all the same.
    if (pause) stop(pause);
    if (cancellation.aborted) throw cancellation.signal.reason;
    // A replay skips all that a finished step did, so what it did is counted apart from what follows it.
    const within = enclosingStep();
    const name = `${within ? `${within}+` : `${ownKey}/`}${label.replaceAll("/", "_")}:${sha256(JSON.stringify(detail) ?? "").slice(0, 12)}`;
    uses.set(name, (uses.get(name) ?? 0) + 1);
    return `${name}:${uses.get(name)}`;
  }

  function enclosingStep(): string | undefined {
    const step = currentStep.getStore();
    return step?.call === ownKey && step.journal === journal ? step.key : undefined;
  }

  /** A pause inside a step would make its work run twice. */
  function questioned(asked: Pause): Promise<Answer> {
    if (enclosingStep())
      throw new UsageError(`${owner.name} asks a question inside a step. Ask before the step, or after it.`);
    return answered(asked);
  }

  /** Code that makes other arguments on a replay, say from the clock, would otherwise repeat a finished write. */
  async function isWantedDespiteEarlier(tool: Tool, input: unknown, key: string): Promise<boolean> {
    const siblings = key.replace(/[0-9a-f]+:\d+$/, "");
    const isRepeatable = tool.effects === "read" || tool.idempotent;
    if (isRepeatable || journal.recall("finished", key) || !journal.hasUnreplayed(siblings)) return true;
    // Branches that run side by side may not have caught up yet.
    await new Promise(setImmediate);
    if (!journal.hasUnreplayed(siblings)) return true;
    const question = `${tool.name} ran earlier in this run with other arguments, which the replay has not repeated. Run it again with these?`;
    return (await answered({ kind: "approval", key: `${key}#again:0`, question, tool: tool.name, input })).approved;
  }

  function stop(at: Pause): never {
    pause ??= at;
    throw new Error("The run is paused.");
  }

  function tracked<Args extends unknown[], T>(work: (...args: Args) => Promise<T>): (...args: Args) => Promise<T> {
    return (...args) => {
      const promise = work(...args);
      const forget = (): boolean => underWay.delete(settled);
      const settled: Promise<unknown> = promise.then(forget, forget);
      underWay.add(settled);
      return promise;
    };
  }

  const innerTools = (): Tool[] => owner.inner?.tools?.() ?? [];
  const answered = async (asked: Pause): Promise<Answer> => (await answerTo(scope, asked)) ?? stop(asked);

  function refused(key: string, tool: string, outcome: Ended): Ended {
    scope.emit?.({ type: "tool-end", call: key, tool, outcome, ms: 0 });
    return outcome;
  }

  async function attempt(given: Tool | string, input: unknown): Promise<Ended> {
    const key = keyFor(typeof given === "string" ? given : given.name, input);
    let tool: Tool;
    try {
      tool = typeof given === "string" ? resolve(innerTools(), given) : given;
    } catch (error) {
      // A tool that has since gone from its server did run, if the log says so.
      const recorded = journal.recall("finished", key)?.outcome as Ended | undefined;
      return recorded ?? refused(key, String(given), { status: "failed", badInput: true, error: messageOf(error) });
    }
    // Hosts and evaluations run a read without asking.
    if (owner.effects === "read" && tool.effects === "write") {
      const error = `${tool.name} is a write, which ${owner.name} may not call, as it is declared a read.`;
      return refused(key, tool.name, { status: "denied", error });
    }
    if (!(await isWantedDespiteEarlier(tool, input, key)))
      return { status: "denied", error: `${tool.name}: the user chose not to run it again.` };
    const outcome = await pass(tool, input, key);
    if (outcome.status === "cancelled") throw cancellation.signal.reason;
    return outcome.status === "paused" ? stop(outcome.pause) : outcome;
  }

  async function call<Input, Output>(tool: Tool<Input, Output>, input: Input): Promise<Output> {
    const outcome = await attempt(tool, input);
    if (outcome.status === "done") return asStored(outcome.output) as Output;
    if (outcome.status === "denied") throw new DeniedError(outcome.error);
    throw outcome.badInput ? new UsageError(outcome.error) : new ToolFailure(outcome.error, outcome.output);
  }

  async function step<T>(name: string, work: () => T | Promise<T>, { idempotent = owner.idempotent } = {}): Promise<T> {
    const key = keyFor("step", name);
    const recorded = journal.recall("step", key);
    if (recorded?.error !== undefined) throw Object.assign(new NovaError(recorded.error), recorded.marks);
    if (recorded) return recorded.value as T;
    if (!idempotent) {
      const again = ifCutShort(scope, key, `The step "${name}"`, undefined);
      if (again && !(await answered(again)).approved)
        throw new DeniedError(`The step "${name}" was cut short, and the user chose not to repeat it.`);
      recordStart(scope, key, name, undefined);
      await journal.store();
      if (cancellation.aborted) throw cancellation.signal.reason;
    }
    try {
      const value = asStored(await currentStep.run({ call: ownKey, journal, key }, work));
      journal.record({ type: "step", key, value });
      return value;
    } catch (error) {
      // The code around it may have caught this and taken another branch, which a replay must take too.
      const marks = { name: error instanceof Error ? error.name : undefined, code: codeOf(error) };
      if (!pause && !cancellation.aborted) journal.record({ type: "step", key, error: messageOf(error), marks });
      throw error;
    } finally {
      await journal.flush();
    }
  }

  async function ask(question: string): Promise<string> {
    const { approved, text = "" } = await questioned({ kind: "ask", key: keyFor("ask", question), question });
    if (!approved) throw new DeniedError(`The user declined to answer: ${question}`);
    return text;
  }

  async function request<Name extends string>(requests: Record<Name, HostRequest>): Promise<Record<Name, HostResult>> {
    const question = `${owner.name} waits for its MCP host to answer: ${Object.keys(requests).join(", ")}`;
    const { values } = await questioned({ kind: "request", key: keyFor("request", requests), question, requests });
    if (!values) throw new DeniedError(`${owner.name} needs an answer that only an MCP host can give.`);
    return values as Record<Name, HostResult>;
  }

  const context: Omit<Context, "signal"> & Hidden = {
    [SIGNAL]: () => cancellation.signal,
    [INSIDE]: () => ({ ...host, key: ownKey }),
    caller: scope.identity,
    emit: (event) => scope.emit?.(event),
    progress: (message, done, total) => scope.emit?.({ type: "progress", message, done, total }),
    tools: () => declarations(innerTools(), scope.policies),
    attempt: tracked(attempt),
    call: tracked(call),
    step: tracked(step),
    ask: tracked(ask),
    request: tracked(request),
    confirm: tracked(
      async (question) => (await questioned({ kind: "confirm", key: keyFor("confirm", question), question })).approved,
    ),
    review: tracked(async (list) => questioned({ kind: "review", key: keyFor("review", list), ...list })),
    // The answer may hold what the user typed for one server alone, so it is not logged.
    elicit: tracked(async (form) => scope.decide?.({ kind: "form", key: keyFor("form", form), ...form })),
  };

  return {
    context: Object.defineProperty(context, "signal", LAZY_SIGNAL) as Context & Hidden,
    async close() {
      while (underWay.size > 0) await Promise.all(underWay);
      return pause;
    },
  };
}
