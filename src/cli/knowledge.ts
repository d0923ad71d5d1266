// What `index`, `search` and `ask` share.

import type { Settings } from "../config/settings.ts";
import { KnowledgeBase, type Listener, type SearchHit } from "../knowledge/knowledge-base.ts";
import { excerptOf } from "../knowledge/search/excerpt.ts";
import { note } from "./output.ts";
import type { CommonFlags } from "./settings.ts";

const PROGRESS_EVERY_MS = 2000;

export interface FolderFlags extends CommonFlags {
  budget?: number;
}

export interface QueryFlags extends FolderFlags {
  limit?: number;
  path?: string;
}

/** Tells of files that fail, and of work that takes a while. */
export function noting(): Required<Listener> {
  let last = performance.now();
  return {
    failed: ({ path, reason }) => note(`nova: ${path}: ${reason}`),
    progress(work, done, total) {
      if (performance.now() - last < PROGRESS_EVERY_MS) return;
      last = performance.now();
      note(`${work}: ${done.toLocaleString("en-US")} of ${total.toLocaleString("en-US")}`);
    },
  };
}

export async function withKnowledge<T>(
  folder: string,
  settings: Settings,
  work: (base: KnowledgeBase) => Promise<T>,
  listener: Listener = noting(),
): Promise<T> {
  const base = new KnowledgeBase(folder, settings, listener);
  try {
    return await work(base);
  } finally {
    await base.close();
  }
}

export function hitsAsText(hits: SearchHit[], query: string, length = Number.POSITIVE_INFINITY): string {
  const shown = ({ id, path, heading, text }: SearchHit): string => {
    const body = text.replace(/^(?:#{1,6} .*\n+)+(?=\S)/, "");
    return `[${id}] ${id.includes("#") ? "" : `${path}: `}${heading}\n${excerptOf(body, query, length).replace(/^(?=.)/gm, "    ")}`;
  };
  return hits.map(shown).join("\n\n");
}
