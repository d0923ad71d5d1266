import { count } from "../../core/text.ts";
import type { Context } from "../../core/tool.ts";
import { classify, normalise } from "../../sources/reference.ts";
import type { Want } from "../evidence/needs.ts";
import type { Folder } from "../folder/folder.ts";
import { linkedInBrief } from "../folder/inventory.ts";
import type { Pick } from "../folder/searches.ts";
import { done, type Summary, skipped } from "../summary.ts";
import { type Weighed, weighResults } from "./results.ts";

/** What a need is worth, beside a gap's 1, once the brief's sources or an earlier pick serve it. */
const ALREADY_SERVED = 0.25;
/** What a result is worth for each earlier pick from its site. */
const SAME_SITE = 0.5;

/** Beside a model's ratings, from 1 to 3. */
const UNRATED = 1.5;

const siteOf = (url: string): string => new URL(url).host.replace(/^www\./, "");

/** Takes the result that adds most, again and again. */
function choose(candidates: Weighed[], gaps: Set<Want>, ratings: Map<string, number>, most: number): Pick[] {
  const left = new Set(candidates);
  const open = new Set(gaps);
  const picks: Pick[] = [];

  function worth({ url, fits, fitToQuery }: Weighed): number {
    // Squared, so that brushing many needs counts for less than meeting one.
    const served = [...fits].map(([need, fit]) => Math.min(fit, 1.5) ** 2 * (open.has(need) ? 1 : ALREADY_SERVED));
    const neighbours = picks.filter((pick) => siteOf(pick.url) === siteOf(url)).length;
    return (
      served.reduce((total, one) => total + one, 0.01 * (1 + fitToQuery)) *
      SAME_SITE ** neighbours *
      (ratings.get(url) ?? UNRATED) ** 2
    );
  }

  while (picks.length < most && left.size > 0) {
    const best = [...left].reduce((leader, next) => (worth(next) > worth(leader) ? next : leader));
    const closed = [...best.fits].filter(([need, fit]) => open.has(need) && fit >= 1).map(([need]) => need);
    const sections = [...new Set(closed.map(({ section }) => `"${section.title}"`))].join(", ");
    picks.push({ url: best.url, reason: sections ? `Closes a gap in ${sections}.` : "Adds another source." });
    for (const need of closed) open.delete(need);
    left.delete(best);
  }
  return picks;
}

export async function pickResults(
  folder: Folder,
  most: number,
  context: Context,
): Promise<Summary & { picked: Pick[] }> {
  const { results, gaps } = await weighResults(folder, context, { withGaps: true });
  const { verdicts, choices } = folder.searches.state;
  // A link of the brief's has had its try, and a video has no page to read.
  const inBrief = new Set(linkedInBrief(folder).map(({ origin }) => normalise(origin)));
  const candidates = results.filter(
    ({ url }) => !folder.searches.isDropped(url) && !inBrief.has(normalise(url)) && classify(url) !== "youtube",
  );
  const ratings = new Map(verdicts.map(({ url, rating = UNRATED }) => [url, rating]));

  // Each result that the user unticked leaves its place empty.
  const ticked = Object.keys(choices).filter((url) => choices[url]);
  const places = most - (Object.keys(choices).length - ticked.length);
  const best = choose(candidates, gaps, ratings, Math.max(0, places)).filter(({ url }) => !ticked.includes(url));
  const picked = [...best, ...ticked.map((url) => ({ url, reason: "Chosen by the user." }))];
  if (picked.length + folder.searches.state.picks.length > 0) folder.searches.update({ picks: picked });
  if (picked.length === 0) return { ...skipped("There are no kept results to pick from."), picked };
  return { ...done(`Picked ${picked.length} of ${count(candidates.length, "kept result")} to read in full.`), picked };
}
