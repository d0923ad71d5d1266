// A served tool call, in OpenTelemetry's MCP conventions. It is loaded only when tracing is on.
import { PROTOCOL_VERSION_META_KEY } from "@modelcontextprotocol/server";
import type { Tracer } from "../core/tracing/tracer.ts";
import type { Exchange } from "./client.ts";

/** `tool` is left out where the client named none that is served. */
export function tracedCall<T extends object>(
  tracer: Tracer,
  tool: string | undefined,
  { server, context: { mcpReq, http } }: Exchange,
  call: () => Promise<T>,
): Promise<T> {
  const declared = (mcpReq.envelope as Record<string, string> | undefined)?.[PROTOCOL_VERSION_META_KEY];
  const attributes = {
    "mcp.method.name": "tools/call",
    "mcp.protocol.version": declared ?? server.getNegotiatedProtocolVersion(),
    "jsonrpc.request.id": String(mcpReq.id),
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": tool,
    "network.transport": http ? "tcp" : "pipe",
    "network.protocol.name": http && "http",
  };
  return tracer.within(mcpReq._meta, () =>
    tracer.span({ name: tool ? `tools/call ${tool}` : "tools/call", kind: "SERVER", attributes }, async (span) => {
      const result = await call();
      const { isError, structuredContent } = result as { isError?: boolean; structuredContent?: { status?: unknown } };
      // A pause is marked as an error only so that the client's model does not take it for the result.
      if (isError && structuredContent?.status !== "paused") span.fail("tool_error");
      return result;
    }),
  );
}
