import * as z from "zod";
import { callerOf, defined } from "../core/defined.ts";
import { UsageError } from "../core/errors.ts";
import type { Policy } from "../core/policy.ts";
import type { Schema, SchemaLike } from "../core/schema.ts";
import type { Tool } from "../core/tool.ts";
import type { SdkModel } from "../models/model.ts";
import { type Runnable, runnable } from "./direct.ts";
import type { MemoryOptions } from "./memory.ts";

/** How long an agent or a chain may go without a word. Each call inside it has a limit of its own. */
export const QUIET_MS = 30 * 60_000;

export interface AgentDefinition<Output = string> {
  name: string;
  instructions?: string;
  /** For its callers. Default: the first line of the instructions. */
  description?: string;
  /** `PROVIDER:NAME`, or a model of the AI SDK. Default: the configured one. */
  model?: string | SdkModel;
  /** A function, where the list changes. */
  tools?: Tool[] | (() => Tool[]);
  /** For the calls that it makes, beside the user's own policy. */
  policy?: Policy;
  /** The form of its answer. Left out, the answer is text. */
  output?: SchemaLike<Output>;
  memory?: MemoryOptions | false;
  maxSteps?: number;
  /** Whether to ask for the model's thoughts, or for no thinking. Left out, the settings decide. */
  thinking?: boolean;
}

/** The input of an agent, and of a chain that names no other. */
export const task = z.object({
  input: z.string().trim().refine(Boolean, "is empty. Say what is wanted.").describe("The request, in plain words."),
});
const turn = task.extend({
  /** The turn is added to this conversation, and sees what came before. */
  conversation: z.string().min(1).optional(),
  /** Messages that come just before `input`, such as a prompt's. */
  before: z.array(z.object({ role: z.enum(["user", "assistant"]), text: z.string() })).optional(),
});

export type AgentInput = z.infer<typeof turn>;

/** A model that is given the agent as a tool sees only `input`. */
const input: Schema<AgentInput> = { "~standard": { ...turn["~standard"], jsonSchema: task["~standard"].jsonSchema } };

export interface Agent<Output = string> extends Tool<AgentInput, Output>, Runnable<string, Output> {
  kind: "agent";
  /** The module that defines it. */
  file?: string;
  definition: AgentDefinition<Output>;
}

export function agent<Output = string>(definition: AgentDefinition<Output>): Agent<Output> {
  const { name, instructions = "", tools = [], policy } = definition;
  const names = typeof tools === "function" ? [] : tools.map((tool) => tool.name);
  const twice = names.find((one, at) => names.indexOf(one) !== at);
  if (!name) throw new UsageError("An agent needs a name.");
  if (twice) throw new UsageError(`${name}: two of its tools are named ${twice}.`);

  const asTool: Tool<AgentInput, Output> = {
    name,
    description: definition.description ?? (instructions.trim().split("\n", 1)[0] || `Ask ${name}.`),
    input,
    effects: "write",
    timeoutMs: QUIET_MS,
    inner: { tools: typeof tools === "function" ? tools : () => tools, policy },
    handle: async (given, context) => (await (await import("./loop.ts")).runTurn(definition, given, context)) as Output,
  };
  const file = callerOf(agent);
  return defined({
    ...asTool,
    ...runnable(asTool, file, (text: string, conversation) => ({ input: text, conversation })),
    kind: "agent",
    file,
    definition,
  });
}
