import { type Block, bareOpener, blocksOf } from "../../knowledge/blocks.ts";
import { syncIndex } from "../../knowledge/indexing.ts";
import { PassageIndex } from "../../knowledge/passage-index.ts";
import { excerptOf } from "../../knowledge/search/excerpt.ts";
import { parseQuery } from "../../knowledge/search/query.ts";
import { search } from "../../knowledge/search/search.ts";
import { sentencesOf } from "../../knowledge/sentences.ts";
import type { StoredSource } from "../../research/verify/stored.ts";

const MOST_HITS = 20;
const EXCERPT_CHARACTERS = 320;

export interface Hit {
  source: string;
  /** Where it begins in the stored Markdown. */
  line: number;
  text: string;
  /** As a quote's. */
  opener?: string;
}

/** It runs to the end of a sentence, since Markdown that is cut within a link can be neither shown nor found. */
function bestStretch(passage: string, words: string): [from: number, to: number] {
  const body = passage.replace(/^(?:#{1,6} .*\n+)+(?=\S)/, "");
  const excerpt = excerptOf(body, words, EXCERPT_CHARACTERS).replace(/^…|…$/g, "").trim();
  const from = Math.max(0, passage.indexOf(excerpt));
  return [from, sentencesOf(passage).find(({ end }) => end >= from + excerpt.length)?.end ?? passage.length];
}

/** Searches stored sources. Its index is in memory, as the folder's own belongs to the run that holds the lock. */
export class Finder {
  readonly #index = new PassageIndex(":memory:");

  /** With no words, it only brings the index up to date. */
  find(sources: StoredSource[], words: string): Hit[] {
    const index = this.#index;
    const texts = new Map(sources.flatMap(({ id, document }) => (document ? [[id, document] as const] : [])));
    syncIndex(
      index,
      [...texts].map(([id, { hash, title, markdown }]) => ({ id, version: `${hash} ${title}`, title, markdown })),
    );
    if (!words.trim()) return [];
    const blocks = new Map<string, Block[]>();
    function blocksIn(id: string, markdown: string): Block[] {
      if (!blocks.has(id)) blocks.set(id, blocksOf(markdown));
      return blocks.get(id) ?? [];
    }
    return index.read(() =>
      search(index, parseQuery(words), { limit: MOST_HITS }).map(({ row }) => {
        const { document, start, text } = index.passage(row);
        const markdown = texts.get(document)?.markdown ?? "";
        const [from, to] = bestStretch(text, words);
        const at = start + from;
        const block = blocksIn(document, markdown).find((one) => one.start <= at && at < one.end);
        const line = markdown.slice(0, at).split("\n").length;
        return { source: document, line, text: text.slice(from, to), opener: block && bareOpener(block) };
      }),
    );
  }

  close(): void {
    this.#index.close();
  }
}
