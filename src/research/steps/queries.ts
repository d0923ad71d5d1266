// Writes search queries for the gaps. Their words come from the brief alone, so nothing of a local file is sent out.

import { clip, count } from "../../core/text.ts";
import type { Context } from "../../core/tool.ts";
import { ceilingOf } from "../../knowledge/relevance.ts";
import { queryTerms } from "../../knowledge/terms.ts";
import { subjectWords } from "../brief/directions.ts";
import { isGap, type Want, wantsOf } from "../evidence/needs.ts";
import type { Folder } from "../folder/folder.ts";
import { briefSources, citations, keptResults, pickedPages, snippetOf } from "../folder/inventory.ts";
import { sameQuery } from "../folder/searches.ts";
import { isRead } from "../folder/source.ts";
import { writeQueries } from "../model/queries.ts";
import { plannedSections } from "../model/questions.ts";
import { providerOf } from "../setup.ts";
import { done, type Summary, skipped } from "../summary.ts";

const MOST_WORDS = 10;
/** With fewer words than this, a point needs its section, or the brief's subject, to be understood. */
const SPEAKS_FOR_ITSELF = 6;

export interface Query {
  query: string;
  reason: string;
}

/** The least everyday of the words, each once, in their order. */
function rarest(words: string[], most: number): string[] {
  const distinct = [...new Map(words.map((word) => [queryTerms(word).join(" "), word])).values()];
  const kept = new Set(distinct.toSorted((a, b) => ceilingOf(b) - ceilingOf(a)).slice(0, most));
  return distinct.filter((word) => kept.has(word));
}

/** Ways to ask for one gap, the likeliest first. */
function phrasings({ text, section }: Want, title = ""): string[] {
  const own = rarest(subjectWords(text), MOST_WORDS);
  const topic = rarest(subjectWords(section.topic), 4);
  const subject = rarest(subjectWords(title), 3);
  const inSection = own.length < SPEAKS_FOR_ITSELF ? rarest([...topic, ...own], MOST_WORDS) : own;
  const inSubject = rarest([...subject, ...inSection], MOST_WORDS + subject.length);
  const [first, second] = inSection.length < SPEAKS_FOR_ITSELF - 2 ? [inSubject, inSection] : [inSection, inSubject];
  const narrow = rarest(first, Math.max(3, Math.ceil(first.length / 2)));
  const wordings = [first, second, narrow, [...first, "explained"], [...first, "research"]];
  return own.length > 0 ? wordings.map((words) => clip(words.join(" "), 300)) : [text];
}

export async function nextQueries(
  folder: Folder,
  most: number,
  context: Context,
): Promise<Summary & { queries: Query[] }> {
  const sections = await plannedSections(folder, context);
  const read = (await briefSources(folder)).filter(isRead);
  const pages = pickedPages(folder).flatMap((page) => {
    const { document } = folder.store.get(page.id);
    return document ? { ...page, status: "read" as const, document } : [];
  });
  const snippets = keptResults(folder, read).map(snippetOf);
  const gaps = folder.over([...read, ...pages, ...snippets], (relevance) =>
    wantsOf(sections, relevance, citations(folder)).filter((want) => isGap(want, relevance)),
  );
  if (gaps.length === 0) return { ...skipped("The sources so far leave nothing uncovered."), queries: [] };

  const provider = providerOf(folder.setup.settings);
  const seen = new Map<unknown, number>();
  const candidates = gaps.map((gap) => {
    const all = phrasings(gap, folder.brief.title);
    const fresh = all.filter((query) => !folder.searches.find(query, provider));
    seen.set(gap.section, (seen.get(gap.section) ?? 0) + 1);
    return { gap, fresh, tried: Number(fresh.length < all.length), place: seen.get(gap.section) ?? 0 };
  });

  // Gaps that have not been searched for come first, and each section's first gap before any section's second.
  candidates.sort((a, b) => a.tried - b.tried || a.place - b.place);
  const byModel = await writeQueries(
    folder,
    candidates.map(({ gap }) => gap),
    most,
    context,
  );
  const unrun = byModel.filter(({ query }) => !folder.searches.find(query, provider));
  const choices = unrun.length > 0 ? unrun.map(({ gap, query }) => ({ gap, fresh: [query] })) : candidates;

  const queries: Query[] = [];
  for (const { gap, fresh } of choices) {
    const query = fresh.find((one) => !queries.some((other) => sameQuery(other.query, one)));
    const what = gap.text === gap.section.topic ? "" : `"${clip(gap.text, 120)}" in `;
    if (query && queries.length < most)
      queries.push({ query, reason: `No source covers ${what}the section "${gap.section.title}".` });
  }
  if (queries.length === 0)
    return { ...skipped(`Every query for the ${count(gaps.length, "gap")} has been run.`), queries };
  return { ...done(`${count(queries.length, "query", "queries")} for ${count(gaps.length, "gap")}.`), queries };
}
