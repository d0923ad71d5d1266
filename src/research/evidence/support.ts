// Retrieval adds up the weights of words, so one rare word can carry a text that is about something else.
import type { Question } from "../../knowledge/relevance.ts";
import { queryTerms, textTerms } from "../../knowledge/terms.ts";

/**
 * Whether a text has more in common with a question than one word in passing. One will do where the question has no
 * more, or where the text's own heading has it too.
 */
export function isMoreThanAMention(question: Question, text: string, headings: string[], title = ""): boolean {
  const own = new Set(question.terms);
  const inHeading = textTerms(headings.at(-1) ?? "");
  if (own.size > 1 && inHeading.some((term) => own.has(term))) return true;
  const present = new Set(textTerms([title, ...headings, text].join(" ")));
  // A point of a word or two leans on its section's title, so that counts with it.
  const wanted = own.size > 2 ? [...own] : [...question.weights.keys()];
  return wanted.filter((term) => present.has(term)).length >= Math.min(2, own.size);
}

/** More than any one everyday word weighs, so that a heading such as "Limitations" answers nothing by itself. */
const SPECIFIC = 0.21;

/** Whether a heading is, give or take a word, the question itself. What stands under it is then the best place to look. */
export function isHeadedBy({ terms, weights }: Question, heading: string): boolean {
  const inHeading = new Set(queryTerms(heading));
  const own = [...new Set(terms)];
  const weight = own.reduce((total, term) => total + (weights.get(term) ?? 0), 0);
  return weight >= SPECIFIC && own.every((term) => inHeading.has(term)) && inHeading.size <= own.length + 1;
}
