// How well each search result serves the outline: what keeping and picking both start from.
import type { Context } from "../../core/tool.ts";
import { readingOf } from "../../knowledge/reading.ts";
import { fitOf } from "../../knowledge/relevance.ts";
import { isGap, type Want, wantsOf } from "../evidence/needs.ts";
import type { Folder } from "../folder/folder.ts";
import { briefSources, citations, freshResults, snippetOf } from "../folder/inventory.ts";
import type { Found } from "../folder/searches.ts";
import { isRead } from "../folder/source.ts";
import { plannedSections } from "../model/questions.ts";

export interface Weighed extends Found {
  /** For each need that it touches: 1 or more where its snippet alone would do. */
  fits: Map<Want, number>;
  /** The same, for the best of the queries that found it for the present outline. */
  fitToQuery: number;
}

/** `gaps` are the wants that a result touches, and that the brief's own sources leave open. */
export async function weighResults(
  folder: Folder,
  context: Context,
  { withGaps = false } = {},
): Promise<{ results: Weighed[]; gaps: Set<Want> }> {
  const read = (await briefSources(folder)).filter(isRead);
  const found = freshResults(folder, read);
  if (found.length === 0) return { results: [], gaps: new Set() };

  const sections = await plannedSections(folder, context);
  const { outline } = folder;
  const current = new Set(
    folder.searches.state.rounds.filter((round) => round.outline === outline).flatMap((round) => round.queries),
  );
  const ids = new Set(read.map(({ id }) => id));
  return folder.over([...read, ...found.map(snippetOf)], (relevance) => {
    const wants = wantsOf(sections, relevance, citations(folder));
    const results = found.map((result) => {
      const reading = readingOf(result.snippet, result.title);
      const fits = new Map<Want, number>();
      for (const want of wants) {
        const fit = fitOf(want.question, reading);
        if (fit > 0) fits.set(want, fit);
      }
      const toQueries = result.queries
        .filter((query) => current.has(query))
        .map((query) => fitOf(relevance.question(query), reading));
      return { ...result, fits, fitToQuery: Math.max(0, ...toQueries) };
    });
    const touched = withGaps ? wants.filter((want) => results.some(({ fits }) => fits.has(want))) : [];
    return { results, gaps: new Set(touched.filter((want) => isGap(want, relevance, (id) => ids.has(id)))) };
  });
}
