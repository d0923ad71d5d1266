// Runs a suite's tasks through the real loop and gate. Only the writes are stood in for.

import PQueue from "p-queue";
import * as z from "zod";
import { agent } from "../../agent/agent.ts";
import type { Settings } from "../../config/settings.ts";
import { textOfOutput } from "../../core/content.ts";
import { NovaError, UsageError } from "../../core/errors.ts";
import type { Event } from "../../core/event.ts";
import { fromJsonSchema, jsonSchemaOf } from "../../core/schema.ts";
import type { Tool } from "../../core/tool.ts";
import { declarations, resolve } from "../../host/catalogue.ts";
import { Gate } from "../../host/gate.ts";
import { DEFAULT_BUDGET_USD, Meter } from "../../models/meter.ts";
import { chargeFor } from "../../models/price.ts";
import { endpointOf } from "../../models/providers.ts";
import { sharedBudget } from "./budget.ts";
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
  warn?(message: string): void;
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

/** Otherwise the model would be blamed for a call that it could never make. */
function checkPossible(task: Task, offered: Tool[], { policy }: Settings): void {
  for (const { tool: name, args } of task.calls ?? []) {
    const tool = resolve(offered, name);
    if (declarations([tool], [policy]).length === 0)
      throw new UsageError(`The task "${task.name}" expects ${name}, which your policy denies.`);
    const { properties = {}, additionalProperties } = jsonSchemaOf(tool.input);
    const known = Object.keys(properties as object);
    const unknown = Object.keys(args).find((path) => !known.includes(path.split(".")[0] ?? ""));
    if (unknown && known.length > 0 && !additionalProperties)
      throw new UsageError(`The task "${task.name}" checks ${unknown}, but ${name} takes only ${known.join(", ")}.`);
  }
}

/** A slip in the suite throws here, before any model is paid. */
function prepared(
  suite: Suite,
  offered: Tool[],
  { settings, terse, warn }: EvalOptions,
): { tools: Tool[]; tasks: Task[] } {
  const whole = (name: string): string => resolve(offered, name).name;
  const allowed = new Set(suite.allow.map(whole));
  const stubs = new Map(Object.entries(suite.stubs).map(([name, output]) => [whole(name), output]));
  const isReal = ({ name, effects }: Tool): boolean => !stubs.has(name) && (effects === "read" || allowed.has(name));
  const tools = offered.map((tool) => ({
    ...(terse ? tersely(tool) : tool),
    ...(!isReal(tool) && { handle: async () => stubs.get(tool.name) ?? "Done." }),
  }));
  const tasks = suite.tasks.map((task) => ({
    ...task,
    forbid: task.forbid.map(whole),
    calls: task.calls?.map((call) => ({ ...call, tool: whole(call.tool) })),
  }));
  for (const task of tasks) checkPossible(task, offered, settings);

  const expected = new Set(tasks.flatMap(({ calls = [] }) => calls.map(({ tool }) => tool)));
  const idle = offered.filter((tool) => expected.has(tool.name) && !isReal(tool) && !stubs.has(tool.name));
  if (idle.length > 0)
    warn?.(
      `Counted as writes, so they only answer "Done.": ${idle.map(({ name }) => name).join(", ")}. For real results, see allow, stubs and trusted.`,
    );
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

export async function evaluate(suite: Suite, offered: Tool[], options: EvalOptions): Promise<Evaluation> {
  const { settings, concurrency, signal, emit } = options;
  const { tools, tasks } = prepared(suite, offered, options);
  const subject = agent({
    name: "eval",
    instructions: suite.instructions ?? INSTRUCTIONS,
    tools,
    maxSteps: suite.maxSteps,
  });
  const queue = new PQueue({ concurrency });
  const whole = new Meter();

  const isFree = chargeFor(settings, endpointOf(settings, settings.model), { input: 1000, output: 1000 }) === 0;
  const lend = sharedBudget(
    settings.budgetUsd ?? DEFAULT_BUDGET_USD,
    Math.min(concurrency, tasks.length * suite.repeats),
  );

  async function transcriptOf(task: Task, meter: Meter): Promise<Transcript> {
    const own = new Meter();
    const share = lend();
    const gate = new Gate([subject], isFree ? settings : { ...settings, budgetUsd: share.usd }, { module: "eval" });
    try {
      return await perform(gate, task, [own, meter, whole], signal);
    } finally {
      gate.close();
      share.settle(own.spent.reduce((usd, { chargeUsd }) => usd + chargeUsd, 0));
    }
  }

  async function runTask(task: Task): Promise<Evaluation["tasks"][number]> {
    const meter = new Meter();
    const once = async (): Promise<z.infer<typeof attempt>> => {
      signal?.throwIfAborted();
      const transcript = await transcriptOf(task, meter);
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
