import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { NovaError } from "./errors.ts";
import type { Event } from "./event.ts";

export type Schema<T> = StandardSchemaV1<unknown, T> & StandardJSONSchemaV1<unknown, T>;

/** What a caller may know of a tool. */
export interface Declaration<Input = unknown> {
  name: string;
  /** When to use it, what it returns and what it changes. */
  description: string;
  input: Schema<Input>;
  effects: "read" | "write";
  /** A second call with the same input changes nothing more. */
  idempotent?: boolean;
  /** It talks to services beyond this machine. */
  openWorld?: boolean;
  /** Replaces the policy's time limit, for a tool that is long by nature. */
  timeoutMs?: number;
}

export interface Tool<Input = unknown, Output = unknown> extends Declaration<Input> {
  run(input: Input, context: Context): Promise<Output>;
}

/**
 * What a running tool can do. After a pause its code runs again from the top, and these functions give
 * back what they gave before, so side effects belong inside them.
 */
export interface Context {
  signal: AbortSignal;
  emit(event: Event): void;
  /** Calls another tool through the gate. Throws unless the outcome is `done`. */
  call<Input, Output>(tool: Tool<Input, Output>, input: Input): Promise<Output>;
  /** Runs `work` once in a run. Its result must be JSON. */
  step<T>(name: string, work: () => T | Promise<T>): Promise<T>;
  /** Asks the user; with nobody to ask, the run pauses. */
  confirm(question: string): Promise<boolean>;
  /** As `confirm`, for a list. The answer's text, if it has any, is the lines that the user kept. */
  review(list: Checklist): Promise<Answer>;
}

export interface Checklist {
  question: string;
  items: { text: string; note: string; ticked: boolean }[];
  /** Whether an item's text may be changed, as well as its tick. */
  editable: boolean;
  /** Where the list can be edited while the run is paused. */
  file: string;
}

/** Why a run waits. `key` names the place in the run that the answer belongs to. */
export type Pause = { key: string; question: string } & (
  | { kind: "approval"; tool: string; input: unknown }
  | { kind: "confirm" }
  | ({ kind: "review" } & Checklist)
);

export interface Answer {
  approved: boolean;
  /** The user's own words, such as the reason for a refusal. */
  text?: string;
}

export type Outcome<Output = unknown> =
  | { status: "done"; output: Output }
  | { status: "failed"; error: string; badInput?: boolean; output?: unknown }
  | { status: "denied"; error: string }
  | { status: "paused"; pause: Pause }
  | { status: "cancelled" };

/** A tool's failure, with the details that it has to show all the same. */
export class ToolFailure extends NovaError {
  override name = "ToolFailure";
  readonly output: unknown;

  constructor(message: string, output?: unknown) {
    super(message);
    this.output = output;
  }
}

export function tool<Input, Output>(definition: Tool<Input, Output>): Tool<Input, Output> {
  return definition;
}
