// A server definition as MCP. It uses the SDK's low-level Server, as the gate already resolves and validates calls.
import { type McpRequestContext, Server, type Transport } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { ServerDefinition } from "../core/server.ts";
import { tracing } from "../core/trace.ts";
import type { Calls } from "./calls.ts";
import { identityOf, TASKS } from "./client.ts";
import { describe, servedName } from "./listing.ts";
import { completeVariable, listResources, readResource, takeSubscriptions } from "./resources.ts";
import { callTool, type Service } from "./tool-call.ts";

/** A 2025 client is asked within one request, and a long run may have many questions. */
const MOST_QUESTIONS = 1000;

/** The SDK makes an error at every close, in case a request is waiting. Its stack trace is a twentieth of a quick call. */
class QuickServer extends Server {
  override async connect(transport: Transport): Promise<void> {
    await super.connect(transport);
    const { onclose } = transport;
    transport.onclose = () => {
      const { stackTraceLimit } = Error;
      Error.stackTraceLimit = 0;
      try {
        onclose?.();
      } finally {
        Error.stackTraceLimit = stackTraceLimit;
      }
    };
  }
}

/** A factory of servers, one for each connection or stateless request, that speaks both protocol eras. */
export function mcpFactory(
  definition: ServerDefinition,
  calls: Calls,
  { isLocal }: Pick<Service, "isLocal">,
): (context: McpRequestContext) => Server {
  const { name, version, tools, resourceTemplates, prompts } = describe(definition, calls.gate);
  const { resources, instructions } = definition;
  const followed = new Map(definition.tools.flatMap((tool) => (tool.followedBy ? [[tool.followedBy, tool]] : [])));
  const service = {
    calls,
    isLocal,
    followed,
    tools: new Map(definition.tools.map((tool) => [servedName(tool), tool])),
  };
  const isWatched = resources.some(({ watch }) => watch);
  const params = z.looseObject({ taskId: z.string() });

  function takeTheRest(server: Server): void {
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("resources/list", ({ params }) => listResources(resources, params?.cursor));
    server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates }));
    server.setRequestHandler("resources/read", ({ params }, context) =>
      readResource(resources, params.uri, identityOf(context)),
    );
    server.setRequestHandler("completion/complete", ({ params }) => completeVariable(definition, params));
    server.setRequestHandler("prompts/list", () => ({ prompts }));
    server.setRequestHandler("prompts/get", async ({ params }, context) =>
      (await import("./prompts.ts")).getPrompt(definition.prompts, params, context),
    );
  }

  function takeTasks(server: Server): void {
    for (const verb of ["get", "update", "cancel"] as const) {
      server.setRequestHandler(`tasks/${verb}`, { params }, async ({ taskId }, context) =>
        (await import("./tasks.ts")).onTask(verb, taskId, service, { server, context }),
      );
    }
  }

  return ({ era, requestInfo }) => {
    const isModern = era === "modern";
    const subscribe = isWatched && !isModern;
    const capabilities = {
      tools: {},
      resources: subscribe ? { subscribe } : {},
      prompts: {},
      completions: {},
      logging: {},
      ...(isModern && { extensions: { [TASKS]: {} } }),
    };
    const server = new QuickServer(
      { name, version },
      { capabilities, instructions, inputRequired: { maxRounds: MOST_QUESTIONS } },
    );
    server.setRequestHandler("tools/call", ({ params }, context) => {
      const { tracer } = tracing;
      const call = () => callTool(service, params, { server, context });
      if (!tracer) return call();
      const tool = service.tools.has(params.name) ? params.name : undefined;
      return import("./span.ts").then(({ tracedCall }) => tracedCall(tracer, tool, { server, context }, call));
    });
    // This server will get that one request, and the SDK has checked the header against it.
    if (isModern && requestInfo?.headers.get("mcp-method") === "tools/call") return server;
    takeTheRest(server);
    if (isModern) takeTasks(server);
    if (subscribe) takeSubscriptions(server, resources);
    return server;
  };
}
