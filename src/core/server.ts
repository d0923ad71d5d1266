import type { Part } from "./content.ts";
import type { Context, Schema, Tool } from "./tool.ts";

/** A resource as a listing shows it. */
export interface ListedResource {
  uri: string;
  name: string;
  description?: string;
  mimeType?: string;
}

export interface ResourcePage {
  resources: ListedResource[];
  nextCursor?: string;
}

type Contents = string | Uint8Array | undefined;

/** One resource or, where `uri` is a template such as `orders://{id}` (RFC 6570), a family of them. */
export interface Resource {
  uri: string;
  /** Default: the `uri`. */
  name?: string;
  description: string;
  mimeType?: string;
  /** Gets the template's variables, decoded. Gives nothing where there is no such resource. */
  read(variables: Record<string, string>, context: Pick<Context, "caller">): Contents | Promise<Contents>;
  /** Called when a client subscribes. Gives the function that stops the watching. */
  watch?(changed: () => void, variables: Record<string, string>): () => void;
  /** A template's members, a page at a time. */
  list?(cursor?: string): Promise<ResourcePage>;
  /** Values for a template's variable, of which the user has typed the beginning. */
  complete?(variable: string, typed: string): Promise<string[]>;
}

/** Text is one message from the user. */
export type Rendered = string | { role: "user" | "assistant"; content: Part }[];

export interface Prompt<Input = unknown> {
  name: string;
  description: string;
  /** An object of strings, as MCP's prompt arguments are. */
  input: Schema<Input>;
  render(input: Input, context: Pick<Context, "caller" | "request">): Rendered | Promise<Rendered>;
}

/** What can be served to other hosts. */
export interface ServerDefinition {
  name: string;
  instructions?: string;
  tools: Tool[];
  resources: Resource[];
  prompts: Prompt[];
}

/** Several definitions as one server, which takes the first one's name. */
export function combined(definitions: ServerDefinition[]): ServerDefinition {
  return {
    name: definitions[0]?.name ?? "nova",
    instructions: definitions.flatMap(({ instructions }) => instructions ?? []).join("\n\n"),
    tools: definitions.flatMap(({ tools }) => tools),
    resources: definitions.flatMap(({ resources }) => resources),
    prompts: definitions.flatMap(({ prompts }) => prompts),
  };
}
