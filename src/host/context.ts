import { NovaError, UsageError } from "../core/errors.ts";
import type { Event } from "../core/event.ts";
import { sha256 } from "../core/text.ts";
import {
  type Answer,
  type Checklist,
  type Context,
  type Outcome,
  type Pause,
  type Tool,
  ToolFailure,
} from "../core/tool.ts";
import type { Journal } from "../runs/journal.ts";

export class DeniedError extends NovaError {
  override name = "DeniedError";
}

/** What the gate lends to one running tool. */
export interface Frame {
  key: string;
  signal: AbortSignal;
  journal: Journal;
  emit(event: Event): void;
  pass(tool: Tool, input: unknown, key: string): Promise<Outcome>;
  answer(pause: Pause): Promise<Answer | undefined>;
}

export interface OpenContext {
  context: Context;
  /** Waits for the calls still under way, and gives the pause that stopped the tool, if one did. */
  close(): Promise<Pause | undefined>;
}

export function openContext(frame: Frame): OpenContext {
  const { journal, signal } = frame;
  const uses = new Map<string, number>();
  const underWay: Promise<unknown>[] = [];
  let pause: Pause | undefined;

  /** Made from what is asked rather than when, so calls that run side by side replay rightly in any order. */
  function keyFor(label: string, detail: unknown): string {
    // A tool may have caught the error that its pause threw. It gets no further all the same.
    if (pause) stop(pause);
    const name = `${label}:${sha256(JSON.stringify(detail) ?? "").slice(0, 12)}`;
    uses.set(name, (uses.get(name) ?? 0) + 1);
    return `${frame.key}/${name}:${uses.get(name)}`;
  }

  function stop(at: Pause): never {
    pause ??= at;
    throw new Error("The run is paused.");
  }

  function tracked<T>(work: Promise<T>): Promise<T> {
    underWay.push(work);
    return work;
  }

  function outputOf(outcome: Outcome): unknown {
    switch (outcome.status) {
      case "done":
        return outcome.output;
      case "failed":
        throw outcome.badInput ? new UsageError(outcome.error) : new ToolFailure(outcome.error, outcome.output);
      case "denied":
        throw new DeniedError(outcome.error);
      case "paused":
        return stop(outcome.pause);
      case "cancelled":
        throw signal.reason;
    }
  }

  async function call<Input, Output>(tool: Tool<Input, Output>, input: Input): Promise<Output> {
    return outputOf(await frame.pass(tool, input, keyFor(tool.name, input))) as Output;
  }

  async function step<T>(name: string, work: () => T | Promise<T>): Promise<T> {
    const key = keyFor("step", name);
    const recorded = journal.recall("step", key);
    if (recorded) return recorded.value as T;
    const value = await work();
    journal.record({ type: "step", key, value });
    return value;
  }

  async function confirm(question: string): Promise<boolean> {
    const asked: Pause = { kind: "confirm", key: keyFor("confirm", question), question };
    return ((await frame.answer(asked)) ?? stop(asked)).approved;
  }

  async function review(list: Checklist): Promise<Answer> {
    const asked: Pause = { kind: "review", key: keyFor("review", list), ...list };
    return (await frame.answer(asked)) ?? stop(asked);
  }

  return {
    context: {
      signal,
      emit: frame.emit,
      call: (tool, input) => tracked(call(tool, input)),
      step: (name, work) => tracked(step(name, work)),
      confirm: (question) => tracked(confirm(question)),
      review: (list) => tracked(review(list)),
    },
    async close() {
      while (underWay.length > 0) await Promise.allSettled(underWay.splice(0));
      return pause;
    },
  };
}
