// One server over time: what it offers, and a session that is opened again when it is lost.

import { existsSync } from "node:fs";
import path from "node:path";
import type {
  ElicitRequest,
  ElicitResult,
  GetPromptResult,
  Tool as ListedTool,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceTemplateType,
} from "@modelcontextprotocol/client";
import { type Parts, textOfOutput } from "../../core/content.ts";
import { messageOf, NovaError } from "../../core/errors.ts";
import type { Places } from "../../core/places.ts";
import { fromJsonSchema } from "../../core/schema.ts";
import { sha256 } from "../../core/text.ts";
import { type Context, type Tool, ToolFailure } from "../../core/tool.ts";
import { answerElicitation, callTool, currentCall } from "./call.ts";
import type { SignIn } from "./oauth.ts";
import { CONNECT_TIMEOUT_MS, openSession, type Session, statusOf, type Target } from "./session.ts";
import type { Trace } from "./trace.ts";

/** A server that crashes more often than this in a minute is left off. */
const MOST_RESTARTS = 3;
/** How long a forgotten session is kept, for the refusals of its other requests to come in. */
const LAST_ANSWERS_MS = 1000;

export interface ConnectionOptions {
  places: Places;
  signIn?: SignIn;
  trace?: Trace;
  onNotice?(message: string): void;
}

export interface ServerSpec {
  name: string;
  /** It may throw, as on a variable that is not set. */
  target(): Target;
  builtIn?: boolean;
}

function once<T>(items: T[], keyOf: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** What an "always" is given to. `node server.js`, or a server of `.`, is another one in another folder. */
function identityOf({ command, args, cwd = ".", url }: Target): unknown[] {
  const located = (word: string): string => (existsSync(path.resolve(cwd, word)) ? path.resolve(cwd, word) : word);
  return [command && located(command), args.map(located), url];
}

export class Connection {
  readonly name: string;
  state: "off" | "connecting" | "ready" | "failed" = "off";
  error?: string;
  version?: string;
  instructions?: string;
  tools: Tool[] = [];
  /** The same, as the server listed them. */
  listed: ListedTool[] = [];
  resources: Resource[] = [];
  templates: ResourceTemplateType[] = [];
  prompts: Prompt[] = [];
  readonly #spec: ServerSpec;
  readonly #options: ConnectionOptions;
  readonly #calls = new Set<Context>();
  #crashes: number[] = [];
  #closed = new AbortController();
  #session?: Promise<Session | undefined>;

  constructor(spec: ServerSpec, options: ConnectionOptions) {
    this.name = spec.name;
    this.#spec = spec;
    this.#options = options;
  }

  /** Never throws: a failure is its `state` and `error`. */
  async start(): Promise<void> {
    if (this.state === "off" || this.state === "failed") this.#open();
    await this.#session;
  }

  async stop(): Promise<void> {
    this.#withdraw("off");
    this.#closed.abort();
    await (await this.#session)?.client.close();
  }

  readResource(uri: string, signal?: AbortSignal): Promise<ReadResourceResult> {
    return this.#request(({ client, authorised }) =>
      authorised(() => client.readResource({ uri }, { cacheMode: "bypass", signal })),
    );
  }

  getPrompt(name: string, given: Record<string, string>, signal?: AbortSignal): Promise<GetPromptResult> {
    return this.#request(({ client, authorised }) =>
      authorised(() => client.getPrompt({ name, arguments: given }, { signal })),
    );
  }

  #withdraw(state: "off" | "failed", error?: string): void {
    Object.assign(this, { state, error, tools: [], listed: [], resources: [], templates: [], prompts: [] });
  }

  #open(): void {
    this.state = "connecting";
    this.#closed = new AbortController();
    const closed = this.#closed.signal;
    this.#session = this.#connect(closed).catch((error) => {
      if (closed.aborted) return undefined;
      this.#withdraw("failed", messageOf(error));
      this.#options.onNotice?.(`${this.name}: ${this.error}`);
      return undefined;
    });
  }

  async #connect(closed: AbortSignal): Promise<Session | undefined> {
    const target = this.#spec.target();
    if (target.type === "a2a") return void (await this.#meetAgent(target, closed));
    // One at a time, so that a slow list never replaces a newer one.
    let relisting = Promise.resolve();
    const relist = async (): Promise<void> => {
      try {
        const current = await this.#session;
        if (current && !closed.aborted) await this.#list(current, target, closed);
      } catch (error) {
        if (!closed.aborted) this.#options.onNotice?.(`${this.name}: ${messageOf(error)}`);
      }
    };
    const session = await openSession(target, {
      ...this.#options,
      name: this.name,
      closed,
      onListChanged: () => (relisting = relisting.then(relist)),
      elicit: (params) => this.#elicit(params),
    });
    try {
      await this.#list(session, target, closed);
    } catch (error) {
      await session.client.close();
      throw session.explain(error);
    }
    const { client } = session;
    Object.assign(this, {
      state: "ready",
      error: undefined,
      version: client.getServerVersion()?.version,
      instructions: client.getInstructions(),
    });
    client.onclose = () => closed.aborted || this.#restart();
    return session;
  }

  /** A2A has no session. */
  async #meetAgent(target: Target, closed: AbortSignal): Promise<void> {
    const { version, listed, call } = await (await import("./a2a/agent.ts")).remoteAgent(this.name, target, closed);
    closed.throwIfAborted();
    const tool = { ...this.#toolFrom(listed, identityOf(target), false), inner: {}, handle: call };
    Object.assign(this, { state: "ready", error: undefined, version, listed: [listed], tools: [tool] });
  }

  /** For a session that the server has forgotten, which is no crash. */
  #reopen({ client }: Session): void {
    client.onclose = undefined;
    this.#open();
    setTimeout(() => client.close(), LAST_ANSWERS_MS);
  }

  /** A question on a 2025 server's stdio does not say which call it belongs to, so there it goes to the latest. */
  #elicit(params: ElicitRequest["params"]): Promise<ElicitResult> {
    const current = currentCall.getStore();
    return answerElicitation(
      this.name,
      params,
      current && this.#calls.has(current) ? current : [...this.#calls].at(-1),
    );
  }

  #restart(): void {
    this.#crashes = [...this.#crashes.filter((at) => at > Date.now() - 60_000), Date.now()];
    const givesUp = this.#crashes.length > MOST_RESTARTS;
    if (givesUp) this.#withdraw("failed", "it keeps crashing.");
    else this.#open();
    this.#options.onNotice?.(`${this.name}: ${givesUp ? this.error : "it has stopped, and is being started again."}`);
  }

  async #list({ client, authorised }: Session, target: Target, signal: AbortSignal): Promise<void> {
    const offers = client.getServerCapabilities() ?? {};
    const options = { signal, timeout: target.connectTimeoutMs ?? CONNECT_TIMEOUT_MS, cacheMode: "refresh" as const };
    const tools = offers.tools && (await authorised(() => client.listTools(undefined, options)));
    // Many servers declare resources or prompts and then fail to list them. Their tools work all the same.
    const [resources, templates, prompts] = await Promise.all([
      offers.resources && client.listResources(undefined, options).catch(() => undefined),
      offers.resources && client.listResourceTemplates(undefined, options).catch(() => undefined),
      offers.prompts && client.listPrompts(undefined, options).catch(() => undefined),
    ]);
    signal.throwIfAborted();
    const identity = identityOf(target);
    const isWanted = ({ name }: ListedTool): boolean =>
      (target.onlyTools?.includes(name) ?? true) && !target.disabledTools?.includes(name);
    this.listed = once(tools?.tools ?? [], ({ name }) => name).filter(isWanted);
    this.tools = this.listed.map((listed) => this.#toolFrom(listed, identity, target.trusted));
    this.resources = once(resources?.resources ?? [], ({ uri }) => uri);
    this.templates = once(templates?.resourceTemplates ?? [], ({ uriTemplate }) => uriTemplate);
    this.prompts = once(prompts?.prompts ?? [], ({ name }) => name);
  }

  #toolFrom(listed: ListedTool, identity: unknown[], trusted: boolean): Tool {
    const { name, description = "", inputSchema, annotations } = listed;
    const fingerprint = sha256(JSON.stringify([...identity, name, description, inputSchema, annotations]));
    return {
      name: `${this.name}__${name}`,
      description,
      input: fromJsonSchema(inputSchema),
      // A server's word on its own tools counts only if the user trusts it.
      effects: trusted && annotations?.readOnlyHint ? "read" : "write",
      idempotent: trusted && annotations?.idempotentHint,
      remote: { server: this.name, tool: name, fingerprint, builtIn: this.#spec.builtIn },
      handle: (input, context) => this.#call(listed, input, context),
    };
  }

  async #call(listed: ListedTool, input: unknown, context: Context): Promise<Parts> {
    this.#calls.add(context);
    try {
      const {
        content = [],
        structuredContent,
        isError,
      } = await this.#request((session) =>
        currentCall.run(context, () => callTool(session, this.name, listed, input, context)),
      );
      const parts = { content, structuredContent } as Parts;
      if (isError)
        throw new ToolFailure(
          textOfOutput(content.length > 0 ? { content } : parts) || "The tool failed, and gave no reason.",
          parts,
        );
      return parts;
    } finally {
      this.#calls.delete(context);
    }
  }

  async #request<T>(send: (session: Session) => Promise<T>, mayReopen = true): Promise<T> {
    const opened = this.#session;
    const session = await opened;
    if (!session || this.state !== "ready") throw new NovaError(`${this.name}: ${this.error ?? "it is switched off."}`);
    try {
      return await send(session);
    } catch (error) {
      // An HTTP server that has forgotten the session has not run the request, so it is safe to send again.
      if (!mayReopen || statusOf(error) !== 404) throw new NovaError(`${this.name}: ${session.explain(error).message}`);
      if (opened === this.#session && this.state === "ready") this.#reopen(session);
      return this.#request(send, false);
    }
  }
}
