import path from "node:path";
import * as z from "zod";
import { UsageError } from "../core/errors.ts";
import { type Tool, tool } from "../core/tool.ts";
import type { Chunk } from "./chunks.ts";
import type { KnowledgeBase } from "./knowledge-base.ts";
import { DEFAULT_HITS } from "./limits.ts";

/** The first call may have a large folder to index. */
const TIMEOUT_MS = 3_600_000;
const EXCERPT_CHARACTERS = 600;

export interface Searched {
  hits: Chunk[];
  message?: string;
}

export interface ToolOptions {
  /** Default: `search_` and the folder's name. */
  name?: string;
  description?: string;
}

/** The last `depth` names of a folder's path, in the characters that every model provider takes in a tool's name. */
export function nameOf(folder: string, depth = 1): string {
  const names = path.resolve(folder).split(path.sep).slice(-depth).join(" ");
  const words = names
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join("_").slice(0, 40) ?? "folder";
}

const searchInput = z.object({
  query: z.string().describe('A question, some words, an identifier, or a "phrase in quotes".'),
  limit: z.int().min(1).max(50).optional().describe(`The most hits. Default: ${DEFAULT_HITS}.`),
  path: z.string().optional().describe("Only this file or subfolder, or the files that match a pattern such as *.pdf."),
});

export type SearchTool = Tool<z.infer<typeof searchInput>, Searched>;

/** With a `reader`, the name of the tool that gives the rest, long chunks are cut to their best part. */
export function searchTool(
  base: Pick<KnowledgeBase, "search">,
  folder: string,
  { name = `search_${nameOf(folder)}`, description, reader }: ToolOptions & { reader?: string } = {},
): SearchTool {
  const rest = reader ? ` Where a text is cut (…), ${reader} gives all of it.` : "";
  return tool({
    name,
    description:
      description ??
      `Search the documents in "${path.basename(path.resolve(folder))}". Use it before answering a question that they may cover. Returns the best passages, each with an id to cite, or none if nothing fits.${rest} Changes nothing.`,
    input: searchInput,
    effects: "read",
    idempotent: true,
    timeoutMs: TIMEOUT_MS,
    async run({ query, ...options }, { signal }) {
      const [found, { excerptOf }] = await Promise.all([
        base.search(query, { ...options, signal }),
        import("./search/excerpt.ts"),
      ]);
      const hits = found.map(({ score: _, text, ...hit }) => ({
        ...hit,
        text: reader ? excerptOf(text, query, EXCERPT_CHARACTERS) : text,
      }));
      return hits.length > 0
        ? { hits }
        : { hits, message: "Nothing fits. Try other words, or say that the documents do not tell." };
    },
  });
}

export function readTool(base: KnowledgeBase, name: string, searcher: string): Tool {
  return tool({
    name,
    description: `Use to read a passage that ${searcher} found, in full and with its neighbours in the same file. Returns them in order. Changes nothing.`,
    input: z.object({
      id: z.string().describe("The passage's id."),
      neighbours: z.int().min(0).max(10).default(1).describe("How many passages to add on each side."),
    }),
    effects: "read",
    idempotent: true,
    timeoutMs: TIMEOUT_MS,
    async run({ id, neighbours }) {
      const chunks = await base.read(id, neighbours);
      if (chunks.length === 0) throw new UsageError(`No passage has the id ${id}. Get one from ${searcher}.`);
      return { chunks };
    },
  });
}
