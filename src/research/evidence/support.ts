// Retrieval adds up the weights of words, so one rare word can carry a text that is about something else.
import type { Reading } from "../../knowledge/reading.ts";
import type { Match, Question } from "../../knowledge/relevance.ts";
import { queryTerms, textTerms } from "../../knowledge/terms.ts";

/**
 * Whether a text has more in common with a question than one word in passing. One will do where the question has no
 * more, or where the text's own heading has it too.
 */
export function isMoreThanAMention({ terms, weights }: Question, reading: Reading, headings: string[]): boolean {
  // A point of a word or two leans on its section's title, so that counts with it.
  const wanted = terms.length > 2 ? terms : [...weights.keys()];
  if (wanted.filter((term) => reading.has(term)).length >= Math.min(2, terms.length)) return true;
  return terms.length > 1 && textTerms(headings.at(-1) ?? "").some((term) => terms.includes(term));
}

/** More than any one everyday word weighs, so that a heading such as "Limitations" answers nothing by itself. */
const SPECIFIC = 0.21;

/** Whether a heading is, give or take a word, the question itself. What stands under it is then the best place to look. */
export function isHeadedBy({ terms, weights }: Question, { passage, reading }: Match): boolean {
  if (!terms.every((term) => reading.has(term))) return false;
  const inHeading = new Set(queryTerms(passage.headings.at(-1) ?? ""));
  const weight = terms.reduce((total, term) => total + (weights.get(term) ?? 0), 0);
  return weight >= SPECIFIC && terms.every((term) => inHeading.has(term)) && inHeading.size <= terms.length + 1;
}
