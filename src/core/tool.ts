import { NovaError, UsageError } from "./errors.ts";
import type { Event } from "./event.ts";
import type { Policy } from "./policy.ts";
import { type JsonSchema, type Schema, type SchemaLike, toSchema } from "./schema.ts";
import type { Resource } from "./server.ts";

export type { Schema };

/** Where a connected server's tool comes from. */
export interface Remote {
  server: string;
  /** Its name on that server. */
  tool: string;
  /** Changes with the server's command or address, and with the tool's definition. "Always" is remembered by it. */
  fingerprint: string;
  /** It is of the built-in server, so it runs as Nova's own tools do. No config can set this. */
  builtIn?: boolean;
}

/** What a caller may know of a tool. */
export interface Declaration<Input = unknown> {
  name: string;
  /** The name that it is served under, where that differs. A rule may use either. */
  alias?: string;
  /** When to use it, what it returns and what it changes. */
  description: string;
  input: Schema<Input>;
  /** A connected server's tool is a `read` only if it says so and the user trusts that server. */
  effects: "read" | "write";
  /** A second call with the same input changes nothing more. */
  idempotent?: boolean;
  /** It talks to services beyond this machine. */
  openWorld?: boolean;
  /** Replaces the policy's general time limit, for a tool that is long by nature. */
  timeoutMs?: number;
  remote?: Remote;
}

export interface Tool<Input = unknown, Output = unknown> extends Declaration<Input> {
  /** For the gate alone to call. */
  handle(input: Input, context: Context): Promise<Output>;
  /** It is an agent or a chain: its effects are all in its calls and steps, so its own code is safe to run again. */
  inner?: {
    /** The tools that it can call by name. */
    tools?(): Tool[];
    /** Added to the policy for every call made inside it. */
    policy?: Policy;
  };
  /** It takes minutes, so where there are workers they do it, as they do agents and chains. */
  isLong?: boolean;
  /** It is served on behalf of an agent or a server, whose policy holds for it. `primary` is that agent's tool. */
  servedFor?: { primary?: string; policy?: Policy };
  /** The tool that collects its runs over MCP, where it does not do so itself. That one takes `run`. */
  followedBy?: string;
  /** What it searches. It is published only where an agent's author asks. */
  knowledge?: Resource;
}

/**
 * What a running tool can do. After a pause its code runs again from the top, and these functions give back what they
 * gave before, so side effects belong inside `call` and `step`.
 */
export interface Context {
  signal: AbortSignal;
  /** Who is calling, where a server authenticates its callers. */
  caller?: string;
  emit(event: Event): void;
  /** Says how far the work has come, and so puts off the time limit. */
  progress(message: string, done?: number, total?: number): void;
  /** Calls another tool through the gate. Throws unless the outcome is `done`. */
  call<Input, Output>(tool: Tool<Input, Output>, input: Input): Promise<Output>;
  /** As `call`, but a failure or a refusal is a value. A name is one of `tools()`. */
  attempt(tool: Tool | string, input: unknown): Promise<Ended>;
  /** Its inner tools that no rule denies. */
  tools(): Declaration[];
  /**
   * Runs `work` once in a run. Its result must be JSON. If a crash cuts it short, the user is asked before it runs
   * again, unless it is `idempotent`.
   */
  step<T>(name: string, work: () => T | Promise<T>, options?: { idempotent?: boolean }): Promise<T>;
  /** Asks the user for a yes or a no; with nobody to ask, the run pauses. */
  confirm(question: string): Promise<boolean>;
  /** As `confirm`, for words. Throws if the user declines. */
  ask(question: string): Promise<string>;
  /** As `confirm`, for a list. The answer's text, if it has any, is the lines that the user kept. */
  review(list: Checklist): Promise<Answer>;
  /** Passes on a connected server's question. It cannot outlive the call, so with nobody to ask it gives nothing. */
  elicit(form: Form): Promise<Answer | undefined>;
  /** Pauses until the calling MCP host has answered these requests, and gives its results under the same names. */
  request<Name extends string>(requests: Record<Name, HostRequest>): Promise<Record<Name, HostResult>>;
}

/** What MCP lets a server ask of a host: a form for its user, a reply from its model, or its folders. */
export interface HostRequest {
  method: "elicitation/create" | "sampling/createMessage" | "roots/list";
  params?: Record<string, unknown>;
}

export type HostResult = Record<string, unknown>;

export interface Checklist {
  question: string;
  items: { text: string; note: string; ticked: boolean }[];
  /** Whether an item's text may be changed, as well as its tick. */
  editable: boolean;
  /** Where the list can be edited while the run is paused. */
  file: string;
}

/** MCP's elicitation: fields to fill in, or a page to visit. */
export interface Form {
  question: string;
  server: string;
  schema?: JsonSchema;
  url?: string;
}

/** Why a run waits. `key` names the place in the run that the answer belongs to. */
export type Pause = { key: string; question: string } & (
  | { kind: "approval"; tool: string; input: unknown /** "Always" is a possible answer. */; rememberable?: boolean }
  | { kind: "confirm" }
  | { kind: "ask" }
  | ({ kind: "review" } & Checklist)
  | ({ kind: "form" } & Form)
  | { kind: "request"; requests: Record<string, HostRequest> }
);

export interface Answer {
  approved: boolean;
  /** The user's own words, such as the reason for a refusal. */
  text?: string;
  always?: boolean;
  /** A form's fields, or a host's results. */
  values?: Record<string, unknown>;
}

export type Ended<Output = unknown> =
  | { status: "done"; output: Output }
  | { status: "failed"; error: string; badInput?: boolean; output?: unknown }
  | { status: "denied"; error: string };

export type Outcome<Output = unknown> = Ended<Output> | { status: "paused"; pause: Pause } | { status: "cancelled" };

/** A tool's failure, with the details that it has to show all the same. */
export class ToolFailure extends NovaError {
  override name = "ToolFailure";
  readonly output: unknown;

  constructor(message: string, output?: unknown) {
    super(message);
    this.output = output;
  }
}

export interface ToolDefinition<Input, Output> extends Omit<Declaration, "input" | "effects" | "remote" | "alias"> {
  /** Any Standard Schema that can describe itself, or plain JSON Schema. Left out, the tool takes nothing. */
  input?: SchemaLike<Input>;
  /** `write` unless it is given. */
  effects?: Declaration["effects"];
  run(input: Input, context: Context): Output | Promise<Output>;
}

export function tool<Input = Record<string, unknown>, Output = unknown>(
  definition: ToolDefinition<Input, Output>,
): Tool<Input, Output> {
  const { run, input = { type: "object", properties: {} }, effects = "write", ...declaration } = definition;
  const { name } = declaration;
  if (!name || typeof run !== "function")
    throw new UsageError(`${name ?? "A tool"}: a tool needs a name and a run function.`);
  return {
    ...declaration,
    effects,
    input: toSchema(input, name),
    handle: async (given, context) => run(given, context),
  };
}
