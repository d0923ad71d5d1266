// What a request says of the client that sent it.
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";

export const TASKS = "io.modelcontextprotocol/tasks";

export interface Exchange {
  server: Server;
  context: ServerContext;
}

export function identityOf({ http }: ServerContext): string | undefined {
  return http?.authInfo?.clientId;
}

/** A 2026 client declares them with each request, and a 2025 client once. */
function declaredWith({ mcpReq }: ServerContext): ClientCapabilities | undefined {
  return (mcpReq.envelope as Record<string, ClientCapabilities> | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
}

export function takesTasks({ context }: Exchange): boolean {
  return declaredWith(context)?.extensions?.[TASKS] !== undefined;
}

export function takesForms({ server, context }: Exchange): boolean {
  const { elicitation } = declaredWith(context) ?? server.getClientCapabilities() ?? {};
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}
