// An agent, a chain or a tool as a server.
import type { Agent } from "../agent/agent.ts";
import { UsageError } from "../core/errors.ts";
import { fromJsonSchema } from "../core/schema.ts";
import type { Prompt, ServerDefinition } from "../core/server.ts";
import type { Tool } from "../core/tool.ts";
import type { Server } from "./define.ts";

/** The longest name that every model provider takes. */
const MOST_NAME = 64;

export interface Exposure {
  /** Lists an agent's own tools too. */
  exposeTools?: boolean;
  /** Offers an agent's instructions as the prompt `<tool>_system`. Default: true. */
  exposeSystemPrompt?: boolean;
  /** Lists an agent's knowledge bases as resources. */
  exposeKnowledge?: boolean;
  /** Default: the agent's or the chain's name, in letters, digits and underscores. */
  toolName?: string;
  toolDescription?: string;
}

function reduced(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "");
  return (/^\w+$/.test(plain) ? plain : (plain.match(/\w+/g)?.join("_") ?? "agent")).slice(0, MOST_NAME);
}

function systemPrompt(name: string, instructions: string): Prompt {
  const input = fromJsonSchema({ type: "object" });
  return { name: `${name}_system`, description: `The instructions of ${name}.`, input, render: () => instructions };
}

function serverFor(target: Tool & Partial<Pick<Agent, "definition">>, exposure: Exposure): ServerDefinition {
  const { exposeTools, exposeSystemPrompt = true, exposeKnowledge, toolName, toolDescription } = exposure;
  if (toolName !== undefined && !(/^[\w.-]+$/.test(toolName) && toolName.length <= MOST_NAME))
    throw new UsageError(`"${toolName}" cannot name a tool. Use up to ${MOST_NAME} letters, digits, "_", "-" and ".".`);
  const primary = toolName ?? reduced(target.name);
  const instructions = target.definition?.instructions ?? "";
  const [firstLine = ""] = instructions.trim().split(/\r?\n/, 1);
  const isSaid = target.description.includes(firstLine) || !exposeSystemPrompt;
  const description = toolDescription ?? (isSaid ? target.description : `${target.description}\n${firstLine}`);
  const inner = target.inner?.tools?.() ?? [];
  const servedFor = { primary, policy: target.inner?.policy };
  return {
    name: primary,
    tools: [
      { ...target, alias: primary, description },
      ...(exposeTools ? inner.map((tool) => ({ ...tool, servedFor })) : []),
    ],
    resources: exposeKnowledge ? inner.flatMap(({ knowledge }) => knowledge ?? []) : [],
    prompts: exposeSystemPrompt && instructions ? [systemPrompt(primary, instructions)] : [],
  };
}

/** `label` is what an error calls the target. */
export function definitionOf(target: unknown, exposure: Exposure, label = "The target"): ServerDefinition {
  const given = target as Partial<Server & Tool> | undefined;
  if (typeof given?.handle === "function") return serverFor(target as Tool, exposure);
  if (given?.kind !== "server")
    throw new UsageError(`${label} cannot be served. Make it with agent(), chain(), tool() or server().`);
  if (exposure.toolName !== undefined) throw new UsageError(`${label} is a server, which has no primary tool to name.`);
  return target as Server;
}
