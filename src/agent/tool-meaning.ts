// How close each tool is in meaning to a query, where the user has an embedding model.
import { clip, oneLine } from "../core/text.ts";
import type { Declaration } from "../core/tool.ts";
import type { Embedder } from "../models/embeddings.ts";

/** The opening says what a tool is for. Its parameters ranked no better, and took three times as long. */
const OPENING = 300;
const MOST_KEPT = 10_000;

/** By the model's name and the text, so a process embeds a tool once. */
const kept = new Map<string, Float32Array>();

function gistOf({ name, description }: Declaration): string {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u);
  return `${[...new Set(words)].join(" ")}: ${clip(oneLine(description), OPENING)}`;
}

/** One cosine for each tool, in order. */
export async function closeness(
  embedder: Embedder,
  tools: Declaration[],
  query: string,
  signal?: AbortSignal,
): Promise<number[]> {
  const keyOf = (text: string): string => `${embedder.name}\n${text}`;
  const texts = tools.map(gistOf);
  const known = new Map(texts.map((text) => [text, kept.get(keyOf(text))]));
  const missing = [...known.keys()].filter((text) => !known.get(text));
  const [made, [asked = []]] = await Promise.all([
    embedder.embed(missing, "passage", signal),
    embedder.embed([query], "query", signal),
  ]);
  if (kept.size > MOST_KEPT) kept.clear();
  for (const [at, vector] of made.entries()) {
    const text = missing[at] ?? "";
    known.set(text, vector);
    kept.set(keyOf(text), vector);
  }
  return texts.map((text) => known.get(text)?.reduce((sum, value, at) => sum + value * (asked[at] ?? 0), 0) ?? 0);
}
