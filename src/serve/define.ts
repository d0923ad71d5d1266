import { callerOf, defined } from "../core/defined.ts";
import { UsageError } from "../core/errors.ts";
import type { Policy } from "../core/policy.ts";
import { type SchemaLike, toSchema } from "../core/schema.ts";
import type { Prompt, Resource, ServerDefinition } from "../core/server.ts";
import type { Tool } from "../core/tool.ts";

interface PromptDefinition<Input> extends Omit<Prompt<Input>, "input"> {
  /** An object of strings. Left out, the prompt takes nothing. */
  input?: SchemaLike<Input>;
}

export interface ServerOptions<Inputs extends unknown[] = unknown[]> {
  name: string;
  /** For the host's model. */
  instructions?: string;
  /** Agents and chains are tools too. */
  tools?: Tool[];
  resources?: Resource[];
  prompts?: { [At in keyof Inputs]: PromptDefinition<Inputs[At]> };
  /** For every call, beside the user's own policy. */
  policy?: Policy;
}

export interface Server extends ServerDefinition {
  kind: "server";
  /** The module that defines it. */
  file?: string;
}

export function server<Inputs extends unknown[]>(options: ServerOptions<Inputs>): Server {
  const { name, instructions, tools = [], resources = [], prompts = [], policy } = options as ServerOptions;
  if (!name) throw new UsageError("A server needs a name.");
  return defined({
    kind: "server",
    file: callerOf(server),
    name,
    instructions,
    tools: tools.map((tool) => ({ ...tool, servedFor: { policy } })),
    resources,
    prompts: prompts.map(({ input = { type: "object" }, ...prompt }) => ({
      ...prompt,
      input: toSchema(input, prompt.name),
    })),
  });
}
