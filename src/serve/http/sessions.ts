// A 2025 client needs a session to be asked anything, or to cancel. Many never end theirs, so they expire.
import type { ServerResponse } from "node:http";
import {
  type AuthInfo,
  type Server,
  WebStandardStreamableHTTPServerTransport as Transport,
} from "@modelcontextprotocol/server";
import { refusal } from "./refusal.ts";

interface Session {
  transport: Transport;
  owner?: string;
  /** Its requests and streams that are still open. */
  open: number;
  expiry: NodeJS.Timeout;
}

interface Limits {
  maxSessions: number;
  sessionIdleMs: number;
}

export class Sessions {
  /** The least recently used comes first. */
  readonly #all = new Map<string, Session>();
  readonly #serverFor: () => Server;
  readonly #limits: Limits;

  constructor(serverFor: () => Server, limits: Limits) {
    this.#serverFor = serverFor;
    this.#limits = limits;
  }

  /** A request with no session id starts one. */
  async handle(
    request: Request,
    outgoing: ServerResponse,
    options: { authInfo?: AuthInfo; parsedBody: unknown },
  ): Promise<Response> {
    const owner = options.authInfo?.clientId;
    const given = request.headers.get("mcp-session-id");
    if (given === null && !this.#makeRoom())
      return refusal(503, "The server is at its limit of sessions.", { "retry-after": "5" });
    const id = given ?? crypto.randomUUID();
    const session = given === null ? await this.#start(id, owner) : this.#all.get(id);
    if (!session || session.owner !== owner)
      return refusal(404, "Session not found. Start a new one.", undefined, -32001);

    this.#all.delete(id);
    this.#all.set(id, session);
    session.open += 1;
    outgoing.once("close", () => {
      session.open -= 1;
      if (this.#all.has(id)) session.expiry.refresh();
    });
    const response = await session.transport.handleRequest(request, options);
    if (!session.transport.sessionId) this.#end(id);
    return response;
  }

  close(): void {
    for (const id of this.#all.keys()) this.#end(id);
  }

  async #start(id: string, owner?: string): Promise<Session> {
    const transport = new Transport({ sessionIdGenerator: () => id, onsessionclosed: () => this.#end(id) });
    const expiry = setTimeout(() => session.open === 0 && this.#end(id), this.#limits.sessionIdleMs).unref();
    const session = { transport, owner, open: 0, expiry };
    await this.#serverFor().connect(transport);
    return session;
  }

  #makeRoom(): boolean {
    for (const [id, { open }] of this.#all) {
      if (this.#all.size < this.#limits.maxSessions) break;
      if (open === 0) this.#end(id);
    }
    return this.#all.size < this.#limits.maxSessions;
  }

  #end(id: string): void {
    const session = this.#all.get(id);
    this.#all.delete(id);
    clearTimeout(session?.expiry);
    session?.transport.close().catch(() => {});
  }
}
