import type * as z from "zod";
import { callerOf, defined } from "../core/defined.ts";
import type { Policy } from "../core/policy.ts";
import type { SchemaLike } from "../core/schema.ts";
import { type Context, type Tool, tool } from "../core/tool.ts";
import { QUIET_MS, task } from "./agent.ts";
import { type Runnable, runnable } from "./direct.ts";

export interface ChainDefinition<Input, Output> {
  name: string;
  description: string;
  /** Left out, the chain takes text, which as a tool is `{ input }`. */
  input?: SchemaLike<Input>;
  /** For the calls that it makes, beside the user's own policy. */
  policy?: Policy;
  /** It runs again from the top after a pause or a crash, so side effects belong in `context.call` or `context.step`. */
  run(input: Input, context: Context): Output | Promise<Output>;
}

export interface Chain<Input = string, Output = unknown>
  extends Tool<Input extends string ? { input: string } : Input, Output>,
    Runnable<Input, Output> {
  kind: "chain";
  /** The module that defines it. */
  file?: string;
}

export function chain<Input = string, Output = unknown>({
  input,
  policy,
  ...definition
}: ChainDefinition<Input, Output>): Chain<Input, Output> {
  const run = (given: unknown, context: Context): Output | Promise<Output> =>
    definition.run((input ? given : (given as z.infer<typeof task>).input) as Input, context);
  const asTool = {
    ...tool<unknown, Output>({ ...definition, input: input ?? task, timeoutMs: QUIET_MS, run }),
    inner: { policy },
  };
  const file = callerOf(chain);
  return defined({
    ...asTool,
    ...runnable(asTool, file, (given: Input) => (input ? given : { input: given })),
    kind: "chain",
    file,
  }) as Chain<Input, Output>;
}
