// A server definition as MCP. It uses the SDK's low-level Server, as the gate already resolves and validates calls.

import {
  INVALID_PARAMS,
  type Tool as ListedTool,
  ProtocolError,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Event } from "../core/event.ts";
import { jsonSchemaOf } from "../core/schema.ts";
import type { Prompt, ServerDefinition } from "../core/server.ts";
import type { Declaration, Schema } from "../core/tool.ts";
import { VERSION } from "../core/version.ts";
import type { Gate } from "../host/gate.ts";
import type { LongCalls } from "./long-calls.ts";
import { completeVariable, listedResources, listResources, readResource } from "./resources.ts";
import { toolResult } from "./results.ts";

function objectSchemaOf(schema: Schema<unknown>): ListedTool["inputSchema"] {
  return { ...jsonSchemaOf(schema), type: "object" };
}

function listedTool({
  name,
  description,
  input,
  effects,
  idempotent = false,
  openWorld = false,
}: Declaration): ListedTool {
  const annotations = {
    readOnlyHint: effects === "read",
    destructiveHint: effects === "write" && !idempotent,
    idempotentHint: idempotent,
    openWorldHint: openWorld,
  };
  return { name, description, inputSchema: objectSchemaOf(input), annotations };
}

function listedPrompt({ name, description, input }: Prompt): {
  name: string;
  description: string;
  arguments: { name: string }[];
} {
  const { properties = {}, required = [] } = objectSchemaOf(input);
  const describe = ([key, property]: [string, unknown]) => ({
    name: key,
    description: (property as { description?: string }).description,
    required: required.includes(key),
  });
  return { name, description, arguments: Object.entries(properties).map(describe) };
}

/** What the server lists, as its clients see it. */
export function describe({ name, resources, prompts }: ServerDefinition, gate: Gate) {
  return {
    name,
    version: VERSION,
    tools: gate.list().map(listedTool),
    ...listedResources(resources),
    prompts: prompts.map(listedPrompt),
  };
}

function updateFor(event: Event, ended: number): { message?: string; done?: number; total?: number } | undefined {
  switch (event.type) {
    case "item":
      if (event.status === "started") return undefined;
      return {
        message: [event.item, event.status, event.detail].filter(Boolean).join(": "),
        done: ended,
        total: event.total,
      };
    case "tool-start":
      return { message: `${event.tool}: started` };
    case "notice":
    case "progress":
      return event;
    default:
      return undefined;
  }
}

/** Sends a call's events as progress, if the client asked for it. MCP wants a number that rises each time. */
function progressTo({ mcpReq }: ServerContext): (event: Event) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = -1;
  let ended = 0;
  return (event) => {
    if (event.type === "item" && event.status !== "started") ended += 1;
    const update = updateFor(event, ended);
    if (progressToken === undefined || !update) return;
    progress = Math.max(update.done ?? 0, progress + 0.001, 0);
    const params = { progressToken, progress, total: update.total, message: update.message };
    // A client that has gone is no reason to stop the work.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}

/** A factory of servers, one for each connection, that speaks both protocol eras. */
export function mcpFactory(definition: ServerDefinition, gate: Gate, calls: LongCalls): () => Server {
  const { name, version, tools, resourceTemplates, prompts } = describe(definition, gate);
  return () => {
    const capabilities = { tools: {}, resources: {}, prompts: {}, completions: {} };
    const server = new Server({ name, version }, { capabilities, instructions: definition.instructions });
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("resources/list", ({ params }) => listResources(definition.resources, params?.cursor));
    server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates }));
    server.setRequestHandler("prompts/list", () => ({ prompts }));

    server.setRequestHandler("tools/call", async ({ params }, context) => {
      if (!gate.has(params.name)) throw new ProtocolError(INVALID_PARAMS, `There is no tool named ${params.name}.`);
      const result = await calls.call(params.name, params.arguments ?? {}, context.mcpReq.signal, progressTo(context));
      return toolResult(params.name, result);
    });

    server.setRequestHandler("resources/read", ({ params }) => readResource(definition.resources, params.uri));
    server.setRequestHandler("completion/complete", ({ params }) => completeVariable(definition, params));

    server.setRequestHandler("prompts/get", async ({ params }) => {
      const prompt = definition.prompts.find((one) => one.name === params.name);
      if (!prompt) throw new ProtocolError(INVALID_PARAMS, `There is no prompt named ${params.name}.`);
      const checked = await prompt.input["~standard"].validate(params.arguments ?? {});
      if (checked.issues)
        throw new ProtocolError(INVALID_PARAMS, checked.issues.map(({ message }) => message).join("; "));
      return {
        description: prompt.description,
        messages: [{ role: "user", content: { type: "text", text: await prompt.render(checked.value) } }],
      };
    });
    return server;
  };
}
