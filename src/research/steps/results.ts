// How well each search result serves the outline: what keeping and picking both start from.
import type { Context } from "../../core/tool.ts";
import { isGap, type Need, needsOf } from "../evidence/needs.ts";
import type { Folder } from "../folder/folder.ts";
import { briefSources, freshResults, snippetOf } from "../folder/inventory.ts";
import type { Found } from "../folder/searches.ts";
import { isRead } from "../folder/source.ts";
import { plannedSections } from "../model/questions.ts";

export interface Weighed extends Found {
  /** For each need that it touches: 1 or more where its snippet alone would do. */
  fits: Map<Need, number>;
  /** The same, for the best of the queries that found it for the present outline. */
  fitToQuery: number;
}

/** `gaps` are the needs that the brief's own sources leave open. */
export async function weighResults(folder: Folder, context: Context): Promise<{ results: Weighed[]; gaps: Set<Need> }> {
  const read = (await briefSources(folder)).filter(isRead);
  const found = freshResults(folder, read);
  if (found.length === 0) return { results: [], gaps: new Set() };

  const sections = await plannedSections(folder, context);
  const relevance = folder.over([...read, ...found.map(snippetOf)]);
  const needs = needsOf(sections, relevance);
  const { outline } = folder;
  const current = new Set(
    folder.searches.state.rounds.filter((round) => round.outline === outline).flatMap((round) => round.queries),
  );
  const results = found.map((result) => {
    const fits = needs.map((need) => [need, relevance.fit(need.question, result.snippet, result.title)] as const);
    const toQueries = result.queries
      .filter((query) => current.has(query))
      .map((query) => relevance.fit(relevance.question(query), result.snippet, result.title));
    return { ...result, fits: new Map(fits.filter(([, fit]) => fit > 0)), fitToQuery: Math.max(0, ...toQueries) };
  });
  const ids = new Set(read.map(({ id }) => id));
  const gaps = needs.filter((need) =>
    isGap({ ...need, matches: need.matches.filter(({ document }) => ids.has(document)) }),
  );
  return { results, gaps: new Set(gaps) };
}
