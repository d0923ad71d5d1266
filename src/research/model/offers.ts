// What retrieval offers the model for one section. Each offer is a stretch that can be quoted just as it is.
import type { Match } from "../../knowledge/relevance.ts";
import { type Excerpt, excerptsOf } from "../evidence/excerpts.ts";
import type { Need } from "../evidence/needs.ts";
import { standing } from "../evidence/select.ts";
import type { ReadSource } from "../folder/source.ts";

/** A paragraph up to this long is offered whole, as the answer need not share the question's words. */
const WHOLE_PARAGRAPH = 600;
/** From each need's first few passages, the model is shown more than the best stretch. */
const READ_CLOSELY = 3;
const STRETCHES = 3;
const MOST_OFFERS = 80;
/** Below this a passage shares only a stray word with the question, and a weak model would pick it all the same. */
const LEAST_FIT = 0.35;

export interface Offer extends Excerpt {
  source: ReadSource;
  heading: string;
}

function stretchesOf(match: Match, need: Need, source: ReadSource): Excerpt[] {
  return excerptsOf(match.passage, need.question, { wholeBlocks: source.document.kind === "transcript" }).map(
    (excerpt) => {
      const { block } = excerpt;
      if (block.kind !== "prose" || block.end - block.start > WHOLE_PARAGRAPH) return excerpt;
      return {
        block,
        start: block.start,
        end: block.end,
        text: source.document.markdown.slice(block.start, block.end),
      };
    },
  );
}

/** Likeliest first: each need's best passage, then each one's second best, and so on. No need has a second
 * stretch of its passage before every need has had a first. */
export function offersFor(needs: Need[], sources: Map<string, ReadSource>): Offer[] {
  const queues = needs.map((need) =>
    need.candidates
      .flatMap((match) => {
        const source = sources.get(match.passage.document);
        return source && match.fit >= LEAST_FIT ? { need, match, source } : [];
      })
      .sort(
        (a, b) =>
          Number(b.match.fit >= 1 && standing(b.source) > 1) - Number(a.match.fit >= 1 && standing(a.source) > 1),
      ),
  );
  const offers: Offer[] = [];
  const turns = new Map<Offer, number>();
  for (let rank = 0; offers.length < MOST_OFFERS && queues.some((queue) => queue[rank]); rank++) {
    for (const { need, match, source } of queues.flatMap((queue) => queue[rank] ?? [])) {
      if (offers.length >= MOST_OFFERS) break;
      const { passage } = match;
      const inPassage = offers.filter(
        (offer) => offer.source === source && offer.start >= passage.start && offer.start < passage.end,
      );
      const room = rank < READ_CLOSELY ? STRETCHES : 1;
      if (inPassage.length >= room) continue;
      for (const excerpt of stretchesOf(match, need, source)) {
        const isThere =
          offers.some(({ text }) => text === excerpt.text) ||
          inPassage.some(({ start, end }) => start < excerpt.end && excerpt.start < end);
        if (isThere) continue;
        const offer = { ...excerpt, source, heading: passage.headings.at(-1) ?? "" };
        offers.push(offer);
        turns.set(offer, rank * STRETCHES + inPassage.length);
        if (inPassage.push(offer) === room) break;
      }
    }
  }
  return offers.sort((a, b) => (turns.get(a) ?? 0) - (turns.get(b) ?? 0));
}
