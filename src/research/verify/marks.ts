// Finds what stands in quotation marks in a paragraph of Markdown.
import { LINK_TARGET } from "../../core/links.ts";
import type { Span } from "../../knowledge/sentences.ts";
import { wordsOf } from "../../knowledge/terms.ts";

/** Fewer words in quotation marks are a term or a title more often than a quotation. */
const FEWEST_WORDS = 4;
const UNSPACED_PHRASE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]{6}/u;

export const QUOTATION_MARKS = /["“”„«»'‘’「」]/g;
const PAIRS = [
  // After a digit, the mark stands for inches.
  /(?<!\d)"[^"]+"/u,
  /“[^“”]+”/u,
  /„[^“”]+[“”]/u,
  /«[^»]+»/u,
  /「[^」]+」/u,
  // A single mark before a letter is an apostrophe.
  /(?<![\p{L}\p{N}])['‘]\S(?:[^'‘’]|['’](?=\p{L}))*['’](?![\p{L}\p{N}])/u,
];
const IN_MARKS = new RegExp(PAIRS.map(({ source }) => source).join("|"), "gu");
/** A code span, an HTML tag, or a link's target. */
const NOT_PROSE = new RegExp(`\`[^\`]*\`|<[^<>]*>|${LINK_TARGET.source}`, "g");

/** Each span includes its marks. */
export function spansInMarks(text: string): Span[] {
  const masked = text.replace(NOT_PROSE, (part) => part.replace(QUOTATION_MARKS, " "));
  return [...masked.matchAll(IN_MARKS)]
    .filter(([quoted]) => wordsOf(quoted).length >= FEWEST_WORDS || UNSPACED_PHRASE.test(quoted))
    .map(({ 0: quoted, index }) => ({ start: index, end: index + quoted.length }));
}
