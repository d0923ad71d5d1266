// What a server lists, as its clients see it.
import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import type { Agent } from "../agent/agent.ts";
import { UsageError } from "../core/errors.ts";
import { jsonSchemaOf } from "../core/schema.ts";
import type { Prompt, ServerDefinition } from "../core/server.ts";
import type { Schema, Tool } from "../core/tool.ts";
import { VERSION } from "../core/version.ts";
import type { Gate } from "../host/gate.ts";
import { listedResources } from "./resources.ts";

const CONVERSATION = {
  type: "string",
  description: "To go on with a conversation: the handle that an earlier result gave. Leave it out to start one.",
};
const RUN = {
  type: "string",
  description: "Only to collect a result: the run id that an earlier call gave. The other arguments are then ignored.",
};

export const servedName = ({ name, alias }: Tool): string => alias ?? name;

export const isAgent = (tool: Tool): tool is Agent<unknown> => "kind" in tool && tool.kind === "agent";

export const hasMemory = (tool: Tool): boolean => isAgent(tool) && tool.definition.memory !== false;

/** The argument that takes a run id. Every tool accepts it, and agents and chains list it. */
export function runArgumentOf({ input }: Tool): string {
  return (jsonSchemaOf(input).properties as Record<string, unknown> | undefined)?.run ? "nova_run" : "run";
}

function objectSchemaOf(schema: Schema<unknown>): ListedTool["inputSchema"] {
  return { ...jsonSchemaOf(schema), type: "object" };
}

function listedTool(tool: Tool): ListedTool {
  const { description, effects, idempotent = false, openWorld = false } = tool;
  const annotations = {
    readOnlyHint: effects === "read",
    destructiveHint: effects === "write" && !idempotent,
    idempotentHint: idempotent,
    openWorldHint: openWorld,
  };
  const inputSchema = objectSchemaOf(tool.input);
  if ("kind" in tool) {
    const handles = { ...(hasMemory(tool) && { conversation: CONVERSATION }), [runArgumentOf(tool)]: RUN };
    inputSchema.properties = { ...inputSchema.properties, ...handles };
  }
  return { name: servedName(tool), description, inputSchema, annotations };
}

function listedPrompt({ name, description, input }: Prompt) {
  const { properties = {}, required = [] } = objectSchemaOf(input);
  const describe = ([key, property]: [string, unknown]) => ({
    name: key,
    description: (property as { description?: string }).description,
    required: required.includes(key),
  });
  return { name, description, arguments: Object.entries(properties).map(describe) };
}

function checkDistinct(what: string, names: string[]): void {
  const twice = names.find((name, at) => names.indexOf(name) !== at);
  if (twice) throw new UsageError(`Two ${what} would be served as ${twice}. Rename one, or serve them apart.`);
}

export function describe({ name, tools, resources, prompts }: ServerDefinition, gate: Gate) {
  checkDistinct(
    "tools",
    tools.flatMap((tool) => [...new Set([tool.name, servedName(tool)])]),
  );
  checkDistinct(
    "prompts",
    prompts.map((prompt) => prompt.name),
  );
  const allowed = new Set(gate.list().map((tool) => tool.name));
  return {
    name,
    version: VERSION,
    tools: tools.filter((tool) => allowed.has(tool.name)).map(listedTool),
    ...listedResources(resources),
    prompts: prompts.map(listedPrompt),
  };
}

export type Description = ReturnType<typeof describe>;
