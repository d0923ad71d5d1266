// Where a passage mentions each of its terms.
import { sentencesOf } from "./sentences.ts";
import { textTerms } from "./terms.ts";

/** For each term, some bits: `STRESSED`, and above it one for each sentence that holds the term. */
export type Reading = ReadonlyMap<string, number>;

/** The term is in a heading, or is mentioned more than once. */
export const STRESSED = 1;
/** As many as a small integer has room for. Later sentences share the bits of earlier ones. */
export const SENTENCE_BITS = 29;

export function readingOf(text: string, heading: string): Reading {
  const reading = new Map(textTerms(heading).map((term) => [term, STRESSED]));
  let sentences = 0;
  for (const block of text.split("\n\n")) {
    for (const { start, end } of sentencesOf(block)) {
      const bit = 2 << (sentences++ % SENTENCE_BITS);
      for (const term of textTerms(block.slice(start, end))) {
        const before = reading.get(term);
        reading.set(term, before ? before | bit | STRESSED : bit);
      }
    }
  }
  return reading;
}
