// From a query to the few passages worth showing, or none.
import type { Scored } from "../index/best.ts";
import type { Meaning } from "../index/vectors.ts";
import type { PassageIndex } from "../passage-index.ts";
import { fitOf, Relevance } from "../relevance.ts";
import { unhyphened } from "../terms.ts";
import { type Accepts, rankByWords } from "./lexical.ts";
import type { Query } from "./query.ts";

const CANDIDATES = 30;
/** Each further passage of a document keeps this share of its score, so that one long text does not fill the list. */
const REPEAT = 0.9;
/** A passage with less than this share of the best score is left out. */
const TAIL = 0.25;
/** There are hits only if one of the first few reaches this `fit`. Research asks for 1, as it quotes without a reader. */
const LEAST_FIT = 0.35;
const JUDGED = 5;
/** Or if one reaches this closeness in meaning. */
const LEAST_CLOSENESS = 0.25;

function fits(index: PassageIndex, query: Query, ranked: Scored[]): boolean {
  if (query.phrases.length > 0) return true;
  const relevance = new Relevance(index);
  // A passage that says `login` answers a question about `log-in`.
  const questions = [...new Set([query.text, unhyphened(query.text, "")])].map((text) => relevance.question(text));
  return ranked
    .slice(0, JUDGED)
    .some(({ row }) => questions.some((question) => fitOf(question, relevance.at(row).reading) >= LEAST_FIT));
}

/** Words and meaning count alike, each scaled from the last of its candidates to the first. */
function fused(byWords: Scored[], byMeaning: Scored[], meaning: Meaning, isFull: boolean): Scored[] {
  const scaled = (ranked: Scored[], floor: number) => (score: number) =>
    Math.max(0, score - floor) / ((ranked[0]?.score ?? 0) - floor || 1);
  const ofWords = scaled(byWords, isFull ? (byWords.at(-1)?.score ?? 0) : 0);
  const ofMeaning = scaled(byMeaning, byMeaning.length >= CANDIDATES ? (byMeaning.at(-1)?.score ?? 0) : 0);
  const words = new Map(byWords.map(({ row, score }) => [row, score]));
  return [...new Set([...byWords, ...byMeaning].map(({ row }) => row))]
    .map((row) => ({ row, score: (ofWords(words.get(row) ?? 0) + ofMeaning(meaning.closeness(row))) / 2 }))
    .sort((a, b) => b.score - a.score);
}

function varied({ catalogue }: PassageIndex, ranked: Scored[]): Scored[] {
  const shares = new Map<unknown, number>();
  return ranked
    .map(({ row, score }) => {
      const share = shares.get(catalogue.owners[row]) ?? 1;
      shares.set(catalogue.owners[row], share * REPEAT);
      return { row, score: score * share };
    })
    .sort((a, b) => b.score - a.score);
}

export interface SearchPlan {
  limit: number;
  accepts?: Accepts;
  meaning?: Meaning;
}

/** Call it within `index.read`. */
export function search(index: PassageIndex, query: Query, { limit, accepts, meaning }: SearchPlan): Scored[] {
  const wanted = Math.max(limit, meaning ? 3 * CANDIDATES : CANDIDATES);
  const byWords = rankByWords(index, query, wanted, accepts);
  // A phrase is wanted as it stands, whatever else means the same.
  const byMeaning = meaning && query.phrases.length === 0 ? meaning.rank(wanted, accepts) : [];
  if ((byMeaning[0]?.score ?? 0) < LEAST_CLOSENESS && !fits(index, query, byWords)) return [];
  const ranked = meaning && byMeaning[0] ? fused(byWords, byMeaning, meaning, byWords.length === wanted) : byWords;
  const least = TAIL * (ranked[0]?.score ?? 0);
  return varied(
    index,
    ranked.filter(({ score }) => score >= least),
  ).slice(0, limit);
}
