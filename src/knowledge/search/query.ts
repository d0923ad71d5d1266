// What a user typed, taken apart. There is no syntax to get wrong: a quotation mark without its partner is ignored.
import { saturated } from "../index/bm25.ts";
import { querySpellings, queryTerms, unhyphened, withoutSyntax, wordsOf } from "../terms.ts";

/** A pasted page is searched by its beginning. */
const LONGEST = 2000;
/** The weight of `maxresults` where `max_results` was typed, or of `max` and `results` for `maxResults`. */
const OTHER_SPELLING = 0.5;
const QUOTED = /["“„«「]([^"“”„«»「」]+)["”“»」]/g;
const IDENTIFIER = /(?:--?)?[\p{L}\p{N}]+(?:(?:[_./]|::)[\p{L}\p{N}]+)+|--[\w-]+|(?<!\w)\w*[a-z]{2}[A-Z]\w*/gu;

export interface Query {
  text: string;
  /** In order. */
  terms: string[];
  weights: Map<string, number>;
  /** What stands in quotation marks. A hit must hold each. */
  phrases: string[];
  /** In lower case. A passage that holds one just as it was typed ranks higher. */
  identifiers: string[];
}

export function parseQuery(typed: string): Query {
  const text = typed.slice(0, LONGEST).trim();
  const terms = queryTerms(text);
  const weights = new Map(querySpellings(text).map((term) => [term, OTHER_SPELLING]));
  for (const term of new Set(terms)) weights.set(term, saturated(terms.filter((other) => other === term).length));
  const phrases = [...text.matchAll(QUOTED)].map(([, phrase = ""]) => phrase.trim()).filter(Boolean);
  // `to be or not to be`, `WHO` and `&&` have no terms, and can only be meant as they stand. A lone `the` means nothing.
  if (terms.length + phrases.length === 0 && !/^(?:\p{Lu}?\p{Ll}*\P{L}?|.)$/u.test(text)) phrases.push(text);
  const identifiers = (text.match(IDENTIFIER) ?? []).map((identifier) => identifier.toLowerCase());
  return { text, terms, weights, phrases, identifiers };
}

function plain(text: string): string {
  const bare = withoutSyntax(text)
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "");
  // Scripts without spaces have no edges to their words.
  return ` ${wordsOf(unhyphened(bare, " ")).join(" ")} `
    .toLowerCase()
    .replace(/ ?([\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]) ?/g, " $1 ");
}

/** Tells whether a text holds a phrase, whatever its case, accents, markup and line breaks. */
export function phraseTest(phrase: string): (text: string) => boolean {
  const words = plain(phrase);
  return words.trim() ? (text) => plain(text).includes(words) : (text) => text.includes(phrase);
}
