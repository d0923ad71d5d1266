// What the model is told of its tools. The list changes as seldom as it can, and only at its end, for prompt caching.

import * as z from "zod";
import { NovaError } from "../core/errors.ts";
import { jsonSchemaOf } from "../core/schema.ts";
import { clip, count, oneLine } from "../core/text.ts";
import type { Context, Declaration, Tool } from "../core/tool.ts";
import { insideOf } from "../host/context.ts";
import type { Definition } from "../models/converse.ts";
import { openEmbedder } from "../models/embeddings.ts";
import type { ModelProvider } from "../models/providers.ts";
import { legalName, repairSchema } from "../models/schema-repair.ts";
import { tokensOf } from "../models/tokens.ts";

export const DEFAULT_TOOL_SEARCH_TOKENS = 6000;
export const SEARCH_TOOL = "search_tools";
/** OpenAI refuses a request with more, however small they are. */
const MOST_TOOLS = 128;
const FOUND_AT_ONCE = 5;
/** A local embedding model may have to be downloaded first. */
const SEARCH_MS = 10 * 60_000;
/** When more have been found, the oldest leave the request again. */
const MOST_LOADED = 15;
/** The share of the definitions' size that the list of their names may take. */
const NAMES_SHARE = 0.04;

export interface Defined {
  definitions: Definition[];
  /** The tools that no provider-ready schema can be made for, each with the reason. */
  leftOut: string[];
}

export function definitionsOf(tools: Declaration[], provider: ModelProvider): Defined {
  const defined: Defined = { definitions: [], leftOut: [] };
  for (const { name, description, input } of tools) {
    const { schema, faults } = repairSchema(jsonSchemaOf(input), provider);
    if (schema) defined.definitions.push({ name: legalName(name), description, schema });
    else defined.leftOut.push(`${name} is left out, as ${faults.join(" and ")}.`);
  }
  return defined;
}

function overview(tools: Declaration[], tokens: number): string {
  const byServer = new Map<string, string[]>();
  for (const { name, remote } of tools) byServer.getOrInsert(remote?.server ?? "local", []).push(remote?.tool ?? name);
  const named = [...byServer].map(([server, names]) => `${server}: ${names.join(", ")}`).join("\n");
  return tokensOf(named) <= tokens
    ? named
    : [...byServer].map(([server, { length }]) => `${server} (${length})`).join(", ");
}

/** Nothing where there is no embedding model or it fails, as words alone still find most tools. */
async function meaningOf(tools: Declaration[], query: string, context: Context): Promise<number[] | undefined> {
  const { settings } = insideOf(context);
  const { embeddingModel = "none" } = settings;
  if (embeddingModel === "none" || !query.trim()) return undefined;
  try {
    const { closeness } = await import("./tool-meaning.ts");
    return await closeness(await openEmbedder(embeddingModel, settings), tools, query, context.signal);
  } catch (error) {
    if (!(error instanceof NovaError)) throw error;
    context.emit({ type: "notice", message: `Tools were searched by words alone. ${error.message}` });
    return undefined;
  }
}

function searchTool(tools: Declaration[], tokens: number): Tool<{ query: string }, string> {
  return {
    name: SEARCH_TOOL,
    description: `Use when no tool that you have fits. Finds the best ${FOUND_AT_ONCE} among ${count(tools.length, "tool")}, and makes them callable. Changes nothing. They are on:\n${overview(tools, tokens * NAMES_SHARE)}`,
    input: z.object({ query: z.string().describe("What the tool should do, in a few words, or its name.") }),
    effects: "read",
    timeoutMs: SEARCH_MS,
    async handle({ query }, context) {
      const { findTools } = await import("./tool-search.ts");
      const lines = findTools(tools, query, FOUND_AT_ONCE, await meaningOf(tools, query, context)).map(
        ({ name, description }) => `- ${legalName(name)}: ${clip(oneLine(description), 100)}`,
      );
      return lines.length > 0 ? `You can now call:\n${lines.join("\n")}` : "No tool fits. Try other words.";
    },
  };
}

export class Toolbox {
  readonly #context: Context;
  readonly #provider: ModelProvider;
  readonly #threshold: number;
  readonly #told = new Set<string>();
  #byName = new Map<string, Tool | string>();

  constructor(context: Context, provider: ModelProvider, threshold: number) {
    this.#context = context;
    this.#provider = provider;
    this.#threshold = threshold;
  }

  /**
   * For the next request. `found` are the names that searches have given in this conversation, oldest first, and
   * `extras` are tools of the loop's own.
   */
  definitions(found: string[], extras: Tool[]): Definition[] {
    const tools = this.#context.tools();
    const { definitions, leftOut } = definitionsOf(tools, this.#provider);
    for (const message of leftOut.filter((one) => !this.#told.has(one)))
      this.#context.emit({ type: "notice", message });
    for (const message of leftOut) this.#told.add(message);

    const tokens = tokensOf(definitions);
    const defined = new Map(definitions.map((definition) => [definition.name, definition]));
    const search =
      tokens > this.#threshold || definitions.length + extras.length > MOST_TOOLS
        ? [
            searchTool(
              tools.filter(({ name }) => defined.has(legalName(name))),
              tokens,
            ),
          ]
        : [];
    const own = [...search, ...extras].filter(({ name }) => !defined.has(name));
    this.#byName = new Map<string, Tool | string>([
      ...tools.map(({ name }) => [legalName(name), name] as const),
      ...own.map((tool) => [tool.name, tool] as const),
    ]);

    const ownDefinitions = definitionsOf(own, this.#provider).definitions;
    if (search.length === 0) return [...definitions, ...ownDefinitions];
    const recent = new Set([...new Set(found.toReversed())].slice(0, MOST_LOADED));
    return [...ownDefinitions, ...[...new Set(found)].flatMap((name) => (recent.has(name) && defined.get(name)) || [])];
  }

  /** What the gate knows a model's call as. A name that is unknown here is the gate's to refuse. */
  resolve(name: string): Tool | string {
    return this.#byName.get(name) ?? name;
  }
}

/** The names in a result of the search tool. */
export function namesFoundIn(result: string): string[] {
  return Array.from(result.matchAll(/^- ([\w-]+): /gm), ([, name = ""]) => name);
}
