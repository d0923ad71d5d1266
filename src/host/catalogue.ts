import { UsageError } from "../core/errors.ts";
import type { Policy } from "../core/policy.ts";
import type { Declaration, Tool } from "../core/tool.ts";
import { verdictByName } from "./policy.ts";

/** The tools that no rule denies, without their handlers. */
export function declarations(tools: Tool[], policies: Policy[]): Declaration[] {
  return tools
    .filter((tool) => verdictByName(policies, tool) !== "deny")
    .map(({ name, description, input, effects, idempotent, openWorld, remote }) => ({
      name,
      description,
      input,
      effects,
      idempotent,
      openWorld,
      remote,
    }));
}

/** By its whole name, or by its name on its server where only one server has it. */
export function resolve(tools: Tool[], name: string): Tool {
  const exact = tools.find((tool) => tool.name === name);
  const [only, ...others] = exact ? [exact] : tools.filter(({ remote }) => remote?.tool === name);
  if (!only) throw new UsageError(`There is no tool named ${name}.`);
  if (others.length > 0)
    throw new UsageError(
      `${name} could be ${[only, ...others].map((tool) => tool.name).join(" or ")}. Give the whole name.`,
    );
  return only;
}
