import { count } from "../../core/text.ts";
import type { Context } from "../../core/tool.ts";
import { textTerms } from "../../knowledge/terms.ts";
import type { Folder } from "../folder/folder.ts";
import type { Verdict } from "../folder/searches.ts";
import { judgeResults } from "../model/judge.ts";
import { done, type Summary, skipped } from "../summary.ts";
import { type Weighed, weighResults } from "./results.ts";

/** A snippet is a small part of its page, so half of what a quote needs is enough to keep it. */
const RELEVANT = 0.5;
const SAME_TEXT = 0.85;
/** Sites where anyone may post unedited, and whose pages are behind a login. */
const SOCIAL = /(^|\.)(facebook|instagram|pinterest|quora|threads|tiktok|twitter|x)\.(com|net)$/;

function overlap(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((term) => b.has(term)).length;
  return shared / (a.size + b.size - shared || 1);
}

function judge({ url, fits, fitToQuery }: Weighed): Verdict {
  if (SOCIAL.test(new URL(url).hostname)) return { url, kept: false, reason: "A post on a social site." };
  const [need, fit = 0] = [...fits].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (need && fit >= RELEVANT) return { url, kept: true, reason: `Bears on "${need.section.title}".` };
  if (fitToQuery >= 1) return { url, kept: true, reason: "Answers the query that found it." };
  return { url, kept: false, reason: "Bears on no section of the outline." };
}

export async function keepResults(
  folder: Folder,
  context: Context,
): Promise<Summary & { kept?: Omit<Verdict, "kept">[]; dropped?: Omit<Verdict, "kept">[] }> {
  const { results } = await weighResults(folder, context);
  if (results.length === 0) return skipped("There are no search results to judge.");

  const bestFit = ({ fits, fitToQuery }: Weighed): number =>
    [...fits.values()].reduce((a, b) => Math.max(a, b), fitToQuery);
  const likeliest = results.map((result) => ({ ...result, fit: bestFit(result) })).sort((a, b) => b.fit - a.fit);
  const rated = await judgeResults(folder, likeliest, context);
  const originals: { url: string; terms: Set<string> }[] = [];
  const verdicts = results.map((result): Verdict => {
    const verdict = rated.find(({ url }) => url === result.url) ?? judge(result);
    const terms = new Set(textTerms(result.snippet || result.title));
    const twin = verdict.kept && originals.find((other) => overlap(terms, other.terms) >= SAME_TEXT);
    if (twin) return { url: result.url, kept: false, reason: `The same text as ${twin.url}` };
    if (verdict.kept) originals.push({ url: result.url, terms });
    return verdict;
  });
  folder.searches.update({ verdicts });

  const those = (wanted: boolean): Omit<Verdict, "kept">[] =>
    verdicts.flatMap(({ kept, ...verdict }) => (kept === wanted ? verdict : []));
  return {
    ...done(`Kept ${those(true).length} of ${count(results.length, "search result")}.`),
    kept: those(true),
    dropped: those(false),
  };
}
