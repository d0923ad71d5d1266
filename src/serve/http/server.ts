// Streamable HTTP at /mcp, for both protocol eras, and A2A at /a2a.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { createMcpHandler, isLegacyRequest } from "@modelcontextprotocol/server";
import type { Settings } from "../../config/settings.ts";
import { codeOf, messageOf, UsageError } from "../../core/errors.ts";
import type { ServerDefinition } from "../../core/server.ts";
import type { Gate } from "../../host/gate.ts";
import { databaseUrlOf } from "../../runs/open.ts";
import { Calls } from "../calls.ts";
import { mcpFactory } from "../mcp.ts";
import { authenticator, METADATA_PATH } from "./auth.ts";
import { jsonOf } from "./body.ts";
import type { JwtOptions } from "./jwt.ts";
import { isLoopback, nameCheck } from "./names.ts";
import { rateLimit } from "./rate.ts";
import { refusal } from "./refusal.ts";
import { Sessions } from "./sessions.ts";

const DEFAULT_PORT = 8730;
const DEFAULT_LIMITS = {
  maxBodyBytes: 4 * 2 ** 20,
  maxConcurrent: 1000,
  requestsPerMinute: 120_000,
  maxSessions: 5000,
  sessionIdleMs: 30 * 60_000,
  stopWithinMs: 10_000,
};
/** Longer than the minute for which proxies keep an idle connection, so that they never reuse one as it closes. */
const KEEP_ALIVE_MS = 65_000;

export interface HttpOptions {
  /** 0 takes a free one. Default: 8730. */
  port?: number;
  /** Default: 127.0.0.1. Any address but loopback needs `token` or `jwt`. */
  host?: string;
  /** The address that clients use, behind a proxy or under a name. */
  publicUrl?: string;
  /** The bearer token. Default: `NOVA_TOKEN`. */
  token?: string;
  jwt?: JwtOptions;
  /** Also takes A2A tasks, and publishes an agent card. */
  a2a?: boolean;
  /** Each replaces the one under `http` in nova.json. */
  limits?: Partial<typeof DEFAULT_LIMITS>;
  signal?: AbortSignal;
  onError?(error: Error): void;
}

export interface Listening {
  url: string;
  /** Takes no more requests, lets those under way finish for a while, and then stops the rest. */
  close(): Promise<void>;
  closed: Promise<void>;
}

function publicUrlOf(given: string): URL {
  const url = URL.parse(given);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UsageError(`${given}: the public address must be http or https.`);
  return url.pathname === "/" ? new URL("/mcp", url) : url;
}

async function listen(server: Server, host: string, port: number): Promise<URL> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const reason = codeOf(error) === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new UsageError(`Cannot listen on ${host}, port ${port}: ${reason}. Choose another with --host or --port.`);
  }
  return new URL(`http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/mcp`);
}

async function until(isDone: () => boolean, withinMs: number): Promise<void> {
  for (const end = Date.now() + withinMs; !isDone() && Date.now() < end;) await sleep(20);
}

export async function serveOverHttp(
  definition: ServerDefinition,
  gate: Gate,
  settings: Settings,
  options: HttpOptions,
): Promise<Listening> {
  const {
    host = "127.0.0.1",
    port = DEFAULT_PORT,
    token = settings.env.NOVA_TOKEN?.trim(),
    jwt,
    signal,
    onError,
  } = options;
  const limits = { ...DEFAULT_LIMITS, ...settings.http, ...options.limits };
  const publicUrl = options.publicUrl === undefined ? undefined : publicUrlOf(options.publicUrl);
  const exposed = [host, publicUrl?.hostname ?? host].find((name) => !isLoopback(name));
  if (exposed !== undefined && !token && !jwt)
    throw new UsageError(
      `Others can reach ${exposed}, so it needs authentication. Set NOVA_TOKEN, or give --jwt-issuer.`,
    );

  const isReplica = databaseUrlOf(settings) !== undefined;
  if (isReplica) await gate.dispatcher();
  const calls = new Calls(gate, {
    replyWithinMs: settings.replyWithinMs,
    most: limits.maxConcurrent,
    hasQueue: isReplica,
  });
  const factory = mcpFactory(definition, calls, { isLocal: false });
  const stateless = createMcpHandler(factory, { onerror: onError });
  const sessions = new Sessions(() => factory({ era: "legacy" }), limits);
  const verify = jwt && (await import("./jwt.ts")).jwtVerifier(jwt, () => resource);
  const a2a = options.a2a && (await import("../a2a/endpoint.ts")).a2aEndpoint(definition, calls, Boolean(token || jwt));
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  const url = await listen(server, host, port);
  const resource = publicUrl ?? url;
  const authenticate = token || verify ? authenticator({ token, verify, resource, onError }) : undefined;
  const checkNames = nameCheck(host, publicUrl);
  const secondsToWait = rateLimit(limits.requestsPerMinute);
  let underWay = 0;
  let stopping: Promise<void> | undefined;

  async function rpc(request: Request, { incoming, outgoing }: HttpBindings, isA2a = false): Promise<Response> {
    const authInfo = await authenticate?.(incoming.headers.authorization);
    if (authInfo && !("clientId" in authInfo)) return authInfo;
    const wait = secondsToWait(authInfo?.clientId ?? "");
    if (wait)
      return refusal(429, `A caller may send ${limits.requestsPerMinute} requests a minute.`, {
        "retry-after": `${wait}`,
      });
    const body = incoming.method === "POST" ? await jsonOf(incoming, limits.maxBodyBytes) : { value: undefined };
    if (!("value" in body)) return body;

    // Streams that only listen, answers and cancellations start no work, and must get through when the server is full.
    const { method, id } = (body.value ?? {}) as { method?: string; id?: unknown };
    if (Array.isArray(body.value) || (method && id !== undefined && method !== "subscriptions/listen")) {
      if (underWay >= limits.maxConcurrent)
        return refusal(503, `The server is at its limit of ${limits.maxConcurrent} requests at once.`, {
          "retry-after": "1",
        });
      if (outgoing.destroyed) return refusal(400, "The client has gone.");
      underWay += 1;
      outgoing.once("close", () => underWay--);
    }
    const hasLeft = (): boolean => outgoing.destroyed || stopping !== undefined;
    if (a2a && isA2a) return a2a.handle(request, body.value, { identity: authInfo?.clientId, hasLeft });
    const given = { authInfo, parsedBody: body.value };
    // A session lives in one process, and the next request may go to another.
    const maySession = !isReplica && (method === "initialize" || incoming.headers["mcp-session-id"] !== undefined);
    if (maySession && (await isLegacyRequest(request, body.value))) return sessions.handle(request, outgoing, given);
    return stateless.fetch(request, given);
  }

  function route(request: Request, bindings: HttpBindings): Response | Promise<Response> {
    const [path] = (bindings.incoming.url ?? "").split("?", 1);
    if (stopping) return refusal(503, "The server is stopping.", { "retry-after": "1", connection: "close" });
    // A balancer's probe names whatever Host it likes, and learns nothing here.
    if (path === "/health") return Response.json({ status: "ok" });
    const refused = checkNames(bindings.incoming.headers);
    if (refused) return refused;
    if (path === "/mcp" || path === "/mcp/") return rpc(request, bindings);
    if (a2a && (path === "/a2a" || path === "/a2a/")) return rpc(request, bindings, true);
    if (a2a && path?.endsWith("/.well-known/agent-card.json"))
      return a2a.card(request, publicUrl ? new URL("a2a", publicUrl) : new URL("/a2a", request.url));
    if (jwt && (path === METADATA_PATH || path === METADATA_PATH + resource.pathname))
      return Response.json({ resource, authorization_servers: [jwt.issuer], bearer_methods_supported: ["header"] });
    return refusal(404, "MCP is served at /mcp.");
  }

  async function stop(): Promise<void> {
    server.close();
    calls.leave();
    await until(() => underWay === 0 && calls.running === 0, limits.stopWithinMs);
    await calls.close();
    // Those whose calls were just stopped are told their run ids.
    await until(() => underWay === 0, 1000);
    sessions.close();
    await stateless.close();
    server.closeAllConnections();
  }

  server.on(
    "request",
    getRequestListener((request, bindings) => route(request, bindings as HttpBindings)),
  );
  const closed = once(server, "close").then(() => stopping);
  function close(): Promise<void> {
    stopping ??= stop();
    return closed;
  }
  signal?.addEventListener("abort", close);
  if (signal?.aborted) close();
  return { url: url.href, close, closed };
}
