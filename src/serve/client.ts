// What a request says of the client that sent it.
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { UsageError } from "../core/errors.ts";

export const TASKS = "io.modelcontextprotocol/tasks";
const IDEMPOTENCY_KEY = "nova/idempotency-key";

export interface Exchange {
  server: Server;
  context: ServerContext;
}

export function identityOf({ http }: ServerContext): string | undefined {
  return http?.authInfo?.clientId;
}

/** A run's id is made from it, so it must be as hard to guess. */
export function idempotencyKeyOf({ context }: Exchange): string | undefined {
  const key = context.mcpReq._meta?.[IDEMPOTENCY_KEY];
  if (key === undefined || (typeof key === "string" && key.length >= 16)) return key;
  throw new UsageError(`${IDEMPOTENCY_KEY} must be a random string of 16 characters or more, such as a UUID.`);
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
