// Ranks passages by their words: BM25 finds the candidates, and their text settles the order.
import type { Scored } from "../index/best.ts";
import { saturated } from "../index/bm25.ts";
import type { PassageIndex } from "../passage-index.ts";
import { queryTerms, unhyphened, wordsOf } from "../terms.ts";
import { phraseTest, type Query } from "./query.ts";

/** The most passages that are read in search of a phrase, best first. */
const MOST_READ = 5000;
/** Two neighbours in the query that stand within `NEAR` characters of each other count as this share of a term. */
const NEARNESS = 0.2;
const NEAR = 30;
/** What holding all of the query's identifiers, as they were typed, adds to a score. */
const EXACTNESS = 0.5;

export type Accepts = (row: number) => boolean;

/** For phrases that the index knows nothing of. */
function scanned(index: PassageIndex, [phrase = ""]: string[], accepts?: Accepts): Scored[] {
  const words = wordsOf(unhyphened(phrase, " ")).slice(0, 20);
  const pattern = `%${(words.length > 0 ? words : [phrase.slice(0, 100)]).map((word) => word.replace(/[\\%_]/g, "\\$&")).join("%")}%`;
  const rows = index.file.value<string>(
    "SELECT json_group_array(rowid) FROM (SELECT rowid FROM passages WHERE text LIKE ? ESCAPE '\\' LIMIT ?)",
    pattern,
    accepts ? -1 : MOST_READ,
  );
  return (JSON.parse(rows) as number[]).filter((row) => accepts?.(row) ?? true).map((row) => ({ row, score: 1 }));
}

function withPhrases(index: PassageIndex, { weights, phrases }: Query, limit: number, accepts?: Accepts): Scored[] {
  const required = phrases.flatMap((phrase) => queryTerms(unhyphened(phrase, " ")));
  const ranked =
    weights.size > 0 ? index.bm25.rank(weights, MOST_READ, { required, accepts }) : scanned(index, phrases, accepts);
  const tests = phrases.map(phraseTest);
  const found: Scored[] = [];
  for (const candidate of ranked.slice(0, MOST_READ)) {
    const text = index.textOf(candidate.row);
    if (tests.every((holds) => holds(text)) && found.push(candidate) === limit) break;
  }
  return found;
}

/** Finds the query's terms in a text by how they begin, which is rough but needs no analysis of the text. */
function nearnessTo({ bm25 }: PassageIndex, { terms }: Query): (row: number, text: string) => number {
  // Stemming may have changed or added a last `i` or `e`.
  const stems = [...new Set(terms)].map((term) => ({ term, start: term.replace(/(?<=...)[ie]$/, "") }));
  if (stems.length < 2) return () => 0;
  const starts = new Map(stems.sort((a, b) => b.start.length - a.start.length).map(({ term, start }) => [start, term]));
  const choices = [...starts.keys()].map(
    (start) => start.replaceAll("+", "\\+") + (start.length < 3 ? "(?![a-z])" : ""),
  );
  const pattern = new RegExp(`(?<![a-z])(?:${choices.join("|")})`, "g");
  return (row, text) => {
    const places = new Map<string | undefined, number[]>(terms.map((term) => [term, []]));
    for (const { 0: start, index } of text.matchAll(pattern)) places.get(starts.get(start))?.push(index);
    let total = 0;
    for (let at = 1; at < terms.length; at++) {
      const one = terms[at - 1] as string;
      const other = terms[at] as string;
      const others = one === other ? [] : (places.get(other) ?? []);
      const near = places.get(one)?.filter((place) => others.some((next) => Math.abs(next - place) <= NEAR)).length;
      if (near) total += (saturated(near / bm25.dilution(row)) * (bm25.rarity(one) + bm25.rarity(other))) / 2;
    }
    return NEARNESS * total;
  };
}

function exactness({ identifiers }: Query, text: string): number {
  if (identifiers.length === 0) return 1;
  const bare = text.replaceAll("\\_", "_");
  return 1 + (EXACTNESS * identifiers.filter((identifier) => bare.includes(identifier)).length) / identifiers.length;
}

export function rankByWords(index: PassageIndex, query: Query, limit: number, accepts?: Accepts): Scored[] {
  const candidates =
    query.phrases.length > 0
      ? withPhrases(index, query, limit, accepts)
      : index.bm25.rank(query.weights, limit, { accepts });
  const nearness = nearnessTo(index, query);
  return candidates
    .map(({ row, score }) => {
      const text = index.textOf(row).toLowerCase();
      return { row, score: (score + nearness(row, text)) * exactness(query, text) };
    })
    .sort((a, b) => b.score - a.score);
}
