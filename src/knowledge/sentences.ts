export interface Span {
  start: number;
  end: number;
}

// Links and code spans come first, so that a full stop inside one is passed over with it.
const SKIP_OR_STOP =
  /\[[^[\]\n]{0,300}\]\([^\s)]*\)|`[^`\n]*`|([.!?।؟]{1,4}["'”’)\]*_]{0,4}(?:\[\^?\w{1,4}\]){0,9}(?=\s+[^\p{Ll}\s])|[。！？][」』）”]?)/gu;
const ABBREVIATION =
  /(?:^|[^\p{L}\p{N}'’-])(?:\p{Lu}|(?:\p{L}\.)+\p{L}|al|approx|ca|cf|Dr|[Ee]qs?|[Ff]igs?|Inc|Jr|Ltd|Mrs?|Ms|Nos?|pp?|Prof|[Rr]efs?|[Ss]ec|St|[Vv]ol|vs)$/u;

/**
 * The sentences of a paragraph of Markdown. Intl.Segmenter does not do here: it ends a sentence at each line break of
 * wrapped text, after "et al." and inside links.
 */
export function sentencesOf(paragraph: string): Span[] {
  const ends: number[] = [];
  for (const { 1: stop, index } of paragraph.matchAll(SKIP_OR_STOP)) {
    if (!stop || (stop === "." && ABBREVIATION.test(paragraph.slice(Math.max(0, index - 12), index)))) continue;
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
