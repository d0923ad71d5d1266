import type { Schema, Tool } from "./tool.ts";

export interface Resource {
  uri: string;
  name: string;
  description: string;
  mimeType?: string;
  read(): Promise<string>;
}

export interface Prompt<Input = unknown> {
  name: string;
  description: string;
  /** An object of strings, as MCP's prompt arguments are. */
  input: Schema<Input>;
  render(input: Input): string;
}

/** What can be served to other hosts. */
export interface ServerDefinition {
  name: string;
  instructions?: string;
  tools: Tool[];
  resources: Resource[];
  prompts: Prompt[];
}
