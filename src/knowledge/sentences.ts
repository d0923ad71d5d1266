import { LINK } from "../core/links.ts";

export interface Span {
  start: number;
  end: number;
}

const STOP = /[.!?।؟]{1,4}["'”’)\]*_]{0,4}(?:\[\^?\w{1,4}\]){0,9}(?=\s+[^\p{Ll}\s])|[。！？][」』）”]?/u;
// Links and code spans come first, so that a full stop inside one is passed over with it.
const SKIP_OR_STOP = new RegExp(`${LINK.source}|\`[^\`\\n]*\`|(${STOP.source})`, "gu");
const ABBREVIATION =
  /(?:^|[^\p{L}\p{N}'’-])(?:\p{Lu}|(?:\p{L}\.)+\p{L}|al|approx|ca|cf|Dr|[Ee]qs?|[Ff]igs?|Inc|Jr|Ltd|Mrs?|Ms|Nos?|pp?|Prof|[Rr]efs?|[Ss]ec|St|[Vv]ol|vs|Abb|Abs|bzw|ggf|inkl|Nr|sog|[Vv]gl|Mme|Sra?)$/u;
/** German and its neighbours write an ordinal with a full stop: `am 1. Januar`, `im 19. Jahrhundert`. */
const NUMBER = /(?:^|[\s(])\d{1,3}$/;
const AFTER_ARTICLE =
  /(?<!\p{L})(?:[AIai]m|[Vv]om|[Zz]u[mr]|[Bb]eim|[Dd](?:e[mnrs]|ie|as)|(?:sein|ihr|jed)e[mnrs]?)\s\d+$/u;
const BEFORE_MONTH =
  /^\s+(?:Januar|Jänner|Februar|März|Mai|Ju[nl]i|Oktober|Dezember|Jahrhunderts?|(?:April|August|September|November)(?= \d{4}|[.,]))(?!\p{L})/u;

/** Whether the full stop at `index` belongs to the word before it. */
function endsOnlyAWord(paragraph: string, index: number): boolean {
  const before = paragraph.slice(Math.max(0, index - 12), index);
  if (!NUMBER.test(before)) return ABBREVIATION.test(before);
  return AFTER_ARTICLE.test(before) || BEFORE_MONTH.test(paragraph.slice(index + 1, index + 24));
}

/**
 * The sentences of a paragraph of Markdown. Intl.Segmenter does not do here: it ends a sentence at each line break of
 * wrapped text, after "et al." and inside links.
 */
export function sentencesOf(paragraph: string): Span[] {
  const ends: number[] = [];
  for (const { 2: stop, index } of paragraph.matchAll(SKIP_OR_STOP)) {
    if (!stop || (stop === "." && endsOnlyAWord(paragraph, index))) continue;
    ends.push(index + stop.length);
  }
  return [...ends, paragraph.length].flatMap((end, at) => {
    const from = ends[at - 1] ?? 0;
    // A wrapped block quote has its marker at the start of each line.
    const text = paragraph.slice(from, end).replace(/^(?:[^\S\n]*\n[>\s]*|\s+)/, "");
    return text.trim() ? { start: end - text.length, end: end - text.length + text.trimEnd().length } : [];
  });
}

export function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}
