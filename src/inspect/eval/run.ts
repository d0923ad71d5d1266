// Runs a suite's tasks through the real loop and gate. Only the writes are stood in for.

import PQueue from "p-queue";
import * as z from "zod";
import { agent } from "../../agent/agent.ts";
import type { Settings } from "../../config/settings.ts";
import { textOfOutput } from "../../core/content.ts";
import { NovaError } from "../../core/errors.ts";
import type { Event } from "../../core/event.ts";
import { fromJsonSchema, jsonSchemaOf } from "../../core/schema.ts";
import type { Tool } from "../../core/tool.ts";
import { resolve } from "../../host/catalogue.ts";
import { Gate } from "../../host/gate.ts";
import { DEFAULT_BUDGET_USD, Meter } from "../../models/meter.ts";
import { chargeFor } from "../../models/price.ts";
import { endpointOf } from "../../models/providers.ts";
import { type Call, firstMistake, type Mistake, type Transcript } from "./judge.ts";
import type { Suite, Task } from "./suite.ts";

const INSTRUCTIONS = "Use the tools where they help, and then answer briefly.";

const attempt = z.object({
  mistake: z.custom<Mistake>().optional(),
  calls: z.array(z.custom<Call>()),
  answer: z.string().optional(),
});
const totals = { passes: z.number(), runs: z.number(), tokens: z.number(), costUsd: z.number().nullable() };
export const EVALUATION = {
  version: 1,
  schema: z.object({
    model: z.string(),
    ...totals,
    tasks: z.array(z.object({ name: z.string(), ...totals, attempts: z.array(attempt) })),
  }),
};
export type Evaluation = z.infer<typeof EVALUATION.schema>;

export interface EvalOptions {
  settings: Settings & { model: string };
  concurrency: number;
  /** Show the model only names and types, to measure what the descriptions are worth. */
  terse?: boolean;
  signal?: AbortSignal;
  emit?(event: Event): void;
}

function tersely(tool: Tool): Tool {
  const schema = JSON.stringify(jsonSchemaOf(tool.input), (key, value) =>
    key === "description" && typeof value === "string" ? undefined : value,
  );
  return {
    ...tool,
    description: (tool.remote?.tool ?? tool.name).replace(/[_-]/g, " "),
    input: fromJsonSchema(JSON.parse(schema)),
  };
}

/** A name that no server has is a slip in the suite, and throws before any model is paid. */
function prepared(suite: Suite, offered: Tool[], terse?: boolean): { tools: Tool[]; tasks: Task[] } {
  const whole = (name: string): string => resolve(offered, name).name;
  const allowed = new Set(suite.allow.map(whole));
  const stubs = new Map(Object.entries(suite.stubs).map(([name, output]) => [whole(name), output]));
  const tools = offered.map((tool) => {
    const isReal = !stubs.has(tool.name) && (tool.effects === "read" || allowed.has(tool.name));
    return {
      ...(terse ? tersely(tool) : tool),
      ...(!isReal && { handle: async () => stubs.get(tool.name) ?? "Done." }),
    };
  });
  const tasks = suite.tasks.map((task) => ({
    ...task,
    forbid: task.forbid.map(whole),
    calls: task.calls?.map((call) => ({ ...call, tool: whole(call.tool) })),
  }));
  return { tools, tasks };
}

async function perform(gate: Gate, { prompt }: Task, meters: Meter[], signal?: AbortSignal): Promise<Transcript> {
  const calls = new Map<string | undefined, Call>();
  function emit(event: Event): void {
    if (event.type === "usage") for (const meter of meters) meter.spent.push(event.spending);
    if (!event.call?.includes("/")) return;
    if (event.type === "tool-start") calls.set(event.call, { tool: event.tool, input: event.input });
    // A call that ends without starting was stopped by the gate.
    if (event.type === "tool-end" && !calls.has(event.call) && "error" in event.outcome)
      calls.set(event.call, { tool: event.tool, invalid: event.outcome.error });
  }
  // Whatever would be asked about is a stand-in, a read, or allowed by the suite.
  const result = await gate.call(
    "eval",
    { input: prompt },
    { signal, emit, decide: async ({ kind }) => ({ approved: kind === "approval" }) },
  );
  signal?.throwIfAborted();
  return {
    calls: [...calls.values()],
    answer: result.status === "done" ? textOfOutput(result.output) : undefined,
    error: "error" in result ? result.error : undefined,
  };
}

function totalsOf(attempts: { mistake?: Mistake }[], meter: Meter): Pick<Evaluation, keyof typeof totals> {
  const { inputTokens, outputTokens, costUsd } = meter.usage();
  return {
    passes: attempts.filter(({ mistake }) => !mistake).length,
    runs: attempts.length,
    tokens: inputTokens + outputTokens,
    costUsd,
  };
}

export async function evaluate(
  suite: Suite,
  offered: Tool[],
  { settings, concurrency, terse, signal, emit }: EvalOptions,
): Promise<Evaluation> {
  const { tools, tasks } = prepared(suite, offered, terse);
  const subject = agent({
    name: "eval",
    instructions: suite.instructions ?? INSTRUCTIONS,
    tools,
    maxSteps: suite.maxSteps,
  });
  const queue = new PQueue({ concurrency });
  const whole = new Meter();

  /** Each run may spend its share of what is left, so that together they keep to one budget. */
  function gateForRun(): Gate {
    const isFree = chargeFor(settings, endpointOf(settings, settings.model), { input: 1000, output: 1000 }) === 0;
    const left = whole.spent.reduce((usd, { chargeUsd }) => usd - chargeUsd, settings.budgetUsd ?? DEFAULT_BUDGET_USD);
    if (isFree) return new Gate([subject], settings, { module: "eval" });
    return new Gate(
      [subject],
      { ...settings, budgetUsd: Number((Math.max(0, left) / concurrency).toFixed(4)) },
      { module: "eval" },
    );
  }

  async function runTask(task: Task): Promise<Evaluation["tasks"][number]> {
    const meter = new Meter();
    const once = async (): Promise<z.infer<typeof attempt>> => {
      signal?.throwIfAborted();
      const gate = gateForRun();
      const transcript = await perform(gate, task, [meter, whole], signal).finally(() => gate.close());
      const mistake = firstMistake(task, transcript);
      emit?.({
        type: "item",
        item: task.name,
        status: mistake ? "failed" : "done",
        detail: mistake?.message,
        total: tasks.length * suite.repeats,
      });
      return { mistake, calls: transcript.calls, answer: transcript.answer };
    };
    const attempts = await Promise.all(Array.from({ length: suite.repeats }, () => queue.add(once)));
    return { name: task.name, ...totalsOf(attempts, meter), attempts };
  }

  try {
    const results = await Promise.all(tasks.map(runTask));
    const attempts = results.flatMap((task) => task.attempts);
    if (whole.spent.length === 0) throw new NovaError(attempts[0]?.mistake?.message ?? "The model never answered.");
    return { model: settings.model, ...totalsOf(attempts, whole), tasks: results };
  } finally {
    await queue.onIdle();
  }
}
