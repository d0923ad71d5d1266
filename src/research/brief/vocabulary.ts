// What the rules for titles and for sentences share: lists of words, and the marks of a length.
import { queryTerms, wordsOf } from "../../knowledge/terms.ts";

export type Words = Set<string>;

export const words = (list: string): Words => new Set(list.split(/\s+/));

/** A plural counts as its singular. */
export const has = (known: Words, word: string): boolean => known.has(word) || known.has(word.replace(/s$/, ""));

/** A pattern that matches any of the given ones, in either case. */
export const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), "iu");

/** The index passes over English function words. These are other languages', less any that mean something in English. */
const FOREIGN_FUNCTION_WORDS = words(`der das dem ein eine einer eines einem einen und oder für von vom mit im zu zum
  zur auf aus bei ist sind wie warum welche wird werden nicht sich über
  le la les un une des du de et ou au aux dans sur avec est sont qui que quel quelle pourquoi en
  el los las una del y para por qué cómo cuál es se
  il lo gli della delle di che nel uma da os em não het een voor zijn`);
/** These are English words too, so they are passed over only in the company of the others. */
const FOREIGN_IN_COMPANY = words("die den hat war pour par comment con son come com van met");

/** Without the function words of languages other than English. A capital marks a name, as in "Los Angeles". */
export function withoutForeignFunctionWords(all: string[]): string[] {
  const isForeign = all.some((word) => FOREIGN_FUNCTION_WORDS.has(word));
  if (!isForeign) return all;
  const isFunctionWord = (word: string): boolean => FOREIGN_FUNCTION_WORDS.has(word) || FOREIGN_IN_COMPANY.has(word);
  return all.filter((word, at) => !isFunctionWord(at === 0 ? word.toLowerCase() : word));
}

/** In lower case, and without function words. */
export function contentWords(text: string): string[] {
  return withoutForeignFunctionWords(wordsOf(text))
    .filter((word) => queryTerms(word).length > 0)
    .map((word) => word.toLowerCase());
}

const NUMBER_OR_RANGE = String.raw`[~≈]?\b\d[\d,.]*k?(?:\s*(?:-|–|to)\s*\d[\d,.]*)?\+?`;
const WORD_COUNT = new RegExp(
  String.raw`${NUMBER_OR_RANGE}[\s-]*(?:words?|wörter|mots|palabras|palavras|parole)\b`,
  "gi",
);
const IN_BRACKETS = / ?[([][^()[\]]{0,60}[)\]]/g;
const AFTER_A_DASH = / [–—-] (?:\w+ )?[~≈\d][^—]{1,20}$/;

export const hasWordCount = (text: string): boolean => text.search(WORD_COUNT) >= 0;

export const withoutWordCount = (text: string): string => text.replace(WORD_COUNT, " ");

/** Without an aside that gives a length: "(300 words)", or "- about 300 words". */
export function withoutLength(text: string): string {
  const unlessLength = (aside: string): string => (hasWordCount(aside) ? "" : aside);
  return text.replace(IN_BRACKETS, unlessLength).replace(AFTER_A_DASH, unlessLength);
}
