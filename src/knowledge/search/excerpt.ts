import { clip } from "../../core/text.ts";
import { lineStarts, sentencesOf } from "../sentences.ts";
import { querySpellings, textTerms } from "../terms.ts";

/** The stretch of a chunk, from the start of a line or sentence, that holds most of the query's terms. */
export function excerptOf(text: string, query: string, length: number): string {
  if (text.length <= length) return text;
  const wanted = new Set(querySpellings(query));
  const starts = [...new Set([...lineStarts(text), ...sentencesOf(text).map(({ start }) => start)])].sort(
    (a, b) => a - b,
  );
  const units = starts.map((start, at) => ({
    start,
    end: starts[at + 1] ?? text.length,
    terms: textTerms(text.slice(start, starts[at + 1])).filter((term) => wanted.has(term)),
  }));
  let best = { start: 0, worth: 0 };
  for (const first of units.filter(({ start, terms }) => start === 0 || terms.length > 0)) {
    const within = units.filter(
      (unit) => unit === first || (unit.start > first.start && unit.end <= first.start + length),
    );
    const worth = new Set(within.flatMap(({ terms }) => terms)).size;
    if (worth > best.worth) best = { start: first.start, worth };
  }
  const start = starts.find((one) => one >= Math.min(best.start, text.length - length + 1)) ?? 0;
  const shown = `${start > 0 ? "…" : ""}${text.slice(start)}`;
  if (shown.length <= length) return shown;
  // A cut within a word or a number would show another one.
  const space = shown.slice(0, length).search(/\s\S{0,40}$/);
  return clip(shown, space > 0 ? space + 1 : length);
}
