// One live connection to an MCP server, over whichever transport and protocol era it speaks.

import path from "node:path";
import {
  Client,
  type ElicitRequest,
  type ElicitResult,
  SdkError,
  SdkErrorCode,
  type Transport,
} from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import type { ServerConfig } from "../../config/servers.ts";
import { codeOf, messageOf, NovaError, rootCauseOf } from "../../core/errors.ts";
import type { Places } from "../../core/places.ts";
import { clip, oneLine, slug } from "../../core/text.ts";
import { VERSION } from "../../core/version.ts";
import type { HttpTransport } from "./http.ts";
import type { OAuthLogin, SignIn } from "./oauth.ts";
import { ResultValidator } from "./result-validator.ts";
import { type Trace, traced, withoutSecrets } from "./trace.ts";

/** `npx` may have to download the server first. */
export const CONNECT_TIMEOUT_MS = 30_000;
/** A server of the 2025 era may leave the newer greeting unanswered. */
const STDIO_PROBE_MS = 5000;
const MOST_PAGES = 1000;
const MOST_SIGN_INS = 2;

/** A configured server, or one in this process. */
export type Target = ServerConfig & { transport?: () => Promise<Transport> };

export interface SessionOptions {
  name: string;
  places: Places;
  /** Aborts when the session is no longer wanted. */
  closed: AbortSignal;
  signIn?: SignIn;
  trace?: Trace;
  onListChanged(): void;
  elicit(params: ElicitRequest["params"]): Promise<ElicitResult>;
}

export interface Session {
  client: Client;
  tasks: TasksClientExtension;
  /** Runs a request, and again after a sign-in if the server asks for one. */
  authorised<T>(request: () => Promise<T>): Promise<T>;
  /** Why a request failed, with the server's own last words if it has exited. */
  explain(error: unknown): NovaError;
}

function clientFor(
  { onListChanged, elicit }: SessionOptions,
  probeMs: number,
  era: "auto" | "legacy",
): Pick<Session, "client" | "tasks"> {
  const tasks = new TasksClientExtension();
  const changed = { autoRefresh: false, debounceMs: 20, onChanged: onListChanged };
  const client = new Client(
    { name: "nova", version: VERSION },
    {
      capabilities: { elicitation: { form: { applyDefaults: true }, url: {} } },
      extensions: [tasks],
      jsonSchemaValidator: new ResultValidator(),
      versionNegotiation: { mode: era, probe: { timeoutMs: probeMs } },
      listChanged: { tools: changed, prompts: changed, resources: changed },
      listMaxPages: MOST_PAGES,
      logger: { debug() {}, warn() {} },
    },
  );
  client.setRequestHandler("elicitation/create", ({ params }) => elicit(params));
  return { client, tasks };
}

export const statusOf = (error: unknown): number | undefined => (error as { status?: number } | undefined)?.status;
const isTimeout = (error: unknown): boolean => error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;

/** It goes to the model and into the run's log, so the server's own keys are taken out. */
export function explained(error: unknown, target: Target, transport?: Transport): NovaError {
  const { command, url } = target;
  const cause = rootCauseOf(error);
  let reason = messageOf(error).replace("fetch failed", messageOf(cause));
  if (statusOf(error)) reason = reason.replace(/^Error POSTing to endpoint:/, `HTTP ${statusOf(error)}.`);
  reason = clip(oneLine(withoutSecrets(reason, target)), 300);
  if (isTimeout(error)) reason = "it did not answer in time.";
  else if (codeOf(cause) === "UND_ERR_RES_EXCEEDED_MAX_SIZE") reason = "its reply is over 64 MB.";
  else if (url && /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$/.test(codeOf(cause) ?? ""))
    reason = `nothing answers at ${new URL(url).host} (${codeOf(cause)}).`;
  else if (error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed)
    reason = command ? `${command} has exited.` : "the connection was closed.";
  else if (!command || !(error instanceof NovaError)) return new NovaError(reason, { cause: error });
  const said = transport && "stderr" in transport ? String(transport.stderr).trim() : "";
  return new NovaError(said ? `${reason} It wrote:\n${withoutSecrets(said, target)}` : reason, { cause: error });
}

export async function openSession(target: Target, options: SessionOptions): Promise<Session> {
  const { name, places, signIn, closed } = options;
  const timeout = target.connectTimeoutMs ?? CONNECT_TIMEOUT_MS;
  const hasOwnKey = Object.keys(target.headers ?? {}).some((header) => /^authorization$/i.test(header));
  const login: OAuthLogin | undefined =
    target.url && !hasOwnKey ? new (await import("./oauth.ts")).OAuthLogin(target, places) : undefined;
  let transport: Transport | undefined;
  let signingIn: Promise<void> | undefined;

  async function authorised<T>(request: () => Promise<T>): Promise<T> {
    for (let signIns = 0; ; signIns++) {
      try {
        return await request();
      } catch (error) {
        if (!login?.isWaiting || signIns === MOST_SIGN_INS) throw error;
        const waiting = transport as HttpTransport;
        signingIn ??= login
          .complete(name, signIn, (reply) => waiting.finishAuth(reply), closed)
          .finally(() => (signingIn = undefined));
        await signingIn;
      }
    }
  }

  async function transportFor(kind?: "sse"): Promise<Transport> {
    if (target.transport) return target.transport();
    if (!target.url)
      return new (await import("./child.ts")).ChildTransport(
        target,
        path.join(places.cache, "logs", `${slug(name)}.log`),
      );
    return (await import("./http.ts")).httpTransport(target.url, kind, {
      authProvider: login,
      requestInit: { headers: target.headers },
    });
  }

  async function connect(era: "auto" | "legacy", kind?: "sse"): Promise<Pick<Session, "client" | "tasks">> {
    const made = clientFor(options, target.url ? timeout : Math.min(STDIO_PROBE_MS, timeout / 2), era);
    const used = await transportFor(kind);
    if (options.trace) traced(used, name, target, options.trace);
    transport = used;
    const giveUp = (): unknown => used.close();
    closed.addEventListener("abort", giveUp);
    let timer: NodeJS.Timeout | undefined;
    try {
      closed.throwIfAborted();
      // The SDK's own limit does not cover opening an SSE stream.
      const late = new Promise<never>((_, reject) => {
        timer = setTimeout(() => reject(new SdkError(SdkErrorCode.RequestTimeout, "")), timeout);
      });
      await Promise.race([made.client.connect(used, { timeout }), late]);
      return made;
    } catch (error) {
      await used.close();
      throw error;
    } finally {
      clearTimeout(timer);
      closed.removeEventListener("abort", giveUp);
    }
  }

  /** Some older servers end at the newer greeting, and the oldest speak only SSE. */
  async function negotiate(): Promise<Pick<Session, "client" | "tasks">> {
    if (target.type === "sse") return connect("legacy", "sse");
    try {
      return await connect("auto");
    } catch (error) {
      if (error instanceof NovaError || isTimeout(error) || login?.isWaiting || closed.aborted) throw error;
      if (!target.url) return connect("legacy");
      if (![400, 404, 405].includes(statusOf(error) ?? 0)) throw error;
      return connect("legacy", "sse").catch((second) => Promise.reject(login?.isWaiting ? second : error));
    }
  }

  const explain = (error: unknown): NovaError => explained(error, target, transport);
  try {
    return { ...(await authorised(negotiate)), authorised, explain };
  } catch (error) {
    throw explain(error);
  }
}
