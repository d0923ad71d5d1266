// Whether a quotation stands in a text, and if it nearly does, how the two differ.
import { type ChangeObject, diffArrays } from "diff";

/** How much an ellipsis may stand for, and a bracketed insertion may replace, in characters. */
const ELLIPSIS_SPAN = 2000;
const INSERTION_SPAN = 60;
/** With a smaller share of its words in place, a quotation is not found rather than altered. */
const RECOGNISABLE = 0.5;

/** An ellipsis, bare or in brackets of either kind, or an insertion in square brackets. */
const BREAK = /(\[ ?\. ?\. ?\. ?\]|\( ?\. ?\. ?\. ?\)|\.(?: ?\.){2,3}|\[[^[\]]*\])/;
const ELLIPSIS = /[[(]? ?\.(?: ?\.){2,3} ?[\])]?/;
/** Punctuation at either end. */
const ENDS = /^[\s,;:.!?'-]+|(?<![\s,;:.!?'-])[\s,;:.!?'-]+$/g;
const SPACED_WORD = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{N}]/u;

interface Piece {
  text: string;
  /** The most that may stand between the piece before and this one. */
  gap: number;
  /** A bracket touches that end, as in `[T]he` or `run[s]`, so it need not be the end of a word. */
  openStart: boolean;
  openEnd: boolean;
}

function piecesOf(parts: string[]): Piece[] {
  let gap = 0;
  return parts.flatMap((part, at) => {
    if (at % 2 === 1) gap += /\. ?\./.test(part) ? ELLIPSIS_SPAN : INSERTION_SPAN;
    const text = at % 2 === 1 ? "" : part.replace(ENDS, "");
    if (!text) return [];
    const piece = {
      text,
      gap,
      openStart: parts[at - 1]?.endsWith("]") === true && part.startsWith(text),
      openEnd: parts[at + 1]?.startsWith("[") === true && part.endsWith(text),
    };
    gap = 0;
    return piece;
  });
}

/** Where a piece stands within a range. Its first letter may have been made a capital, or the reverse. */
function* placesOf({ text, openStart, openEnd }: Piece, source: string, from: number, to: number): Generator<number> {
  const range = source.slice(from, to + text.length);
  const inWord = (at: number): boolean => SPACED_WORD.test(source[at - 1] ?? "") && SPACED_WORD.test(source[at] ?? "");
  // "3" is not a quotation of "3.5", "3,000" or "3-5".
  const inNumber = (at: number): boolean =>
    /\d[.,-]\d/.test(source.slice(Math.max(0, at - 2), at + 2)) &&
    /\d/.test(source[at - 1] ?? "") !== /\d/.test(source[at] ?? "");
  const isCut = (at: number): boolean => inWord(at) || inNumber(at);
  for (const first of new Set([text.charAt(0), text.charAt(0).toLowerCase(), text.charAt(0).toUpperCase()])) {
    const wanted = first + text.slice(1);
    for (let at = range.indexOf(wanted); at >= 0; at = range.indexOf(wanted, at + 1)) {
      if ((openStart || !isCut(from + at)) && (openEnd || !isCut(from + at + wanted.length)))
        yield from + at + wanted.length;
    }
  }
}

function follows(pieces: Piece[], source: string): boolean {
  let ends: number[] | undefined;
  for (const piece of pieces) {
    const ranges = ends?.map((end) => [end, end + piece.gap + 4] as const) ?? [[0, source.length] as const];
    ends = [...new Set(ranges.flatMap(([from, to]) => [...placesOf(piece, source, from, to)]))];
  }
  return Boolean(ends?.length);
}

/**
 * A test of whether a quotation stands in a source. Both are wordings. Brackets and dots are tried first as the source's
 * own, then as the quoter's.
 */
export function finderOf(quotation: string): (source: string) => boolean {
  const parts = quotation.split(BREAK);
  const [whole, broken] = [piecesOf([quotation]), piecesOf(parts)];
  // Either reading holds this, whatever its first letter's case, and nearly every source lacks it.
  const longest = broken.reduce((most, { text }) => (text.length > most.length ? text : most), "").slice(1);
  return (source) =>
    source.includes(longest) && (follows(whole, source) || (parts.length > 1 && follows(broken, source)));
}

export interface Nearest {
  /** The share of the quotation's words that stand there in order. */
  likeness: number;
  original: string;
  /** As git writes it: `[-the source's words-]{+the quotation's+}`. */
  difference: string;
}

const tokensOf = (wording: string): string[] =>
  wording.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu) ?? [];
const bare = (token: string): string => token.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

const sharedIn = (changes: ChangeObject<string[]>[]): number =>
  changes.reduce((same, { added, removed, count }) => same + (added || removed ? 0 : count), 0);

/** What in a passage is most like the quotation, if anything is like it. Both are wordings. */
export function nearestIn(quotation: string, passage: string): Nearest | undefined {
  // The parts around an ellipsis may lie far apart, so each is looked for by itself.
  const parts = quotation.split(ELLIPSIS).filter(bare);
  const found = parts.length > 1 ? parts.flatMap((part) => nearestStretch(part, passage) ?? []) : [];
  const explains = found.length === parts.length && found.some(({ difference }) => /\[-|\{\+/.test(difference));
  if (!explains) return nearestStretch(quotation, passage);
  return {
    likeness: found.reduce((total, { likeness }) => total + likeness, 0) / found.length,
    original: found.map(({ original }) => original).join(" ... "),
    difference: found.map(({ difference }) => difference).join(" ... "),
  };
}

function nearestStretch(quotation: string, passage: string): Nearest | undefined {
  const wanted = tokensOf(quotation.replace(ENDS, ""));
  const tokens = tokensOf(passage);
  const known = new Set(wanted.map(bare));
  const pairs = new Set(wanted.map((token, at) => `${bare(wanted[at - 1] ?? "")} ${bare(token)}`));
  const scores = tokens.map(
    (token, at) =>
      Number(known.has(bare(token))) + 2 * Number(pairs.has(`${bare(tokens[at - 1] ?? "")} ${bare(token)}`)),
  );
  const scoreAt = (start: number): number =>
    scores.slice(start, start + wanted.length).reduce((total, score) => total + score, 0);
  const best = tokens.reduce((leader, _, start) => (scoreAt(start) > scoreAt(leader) ? start : leader), 0);

  const slack = 2 + Math.ceil(wanted.length / 3);
  const around = tokens.slice(Math.max(0, best - slack), best + wanted.length + slack);
  const changesFrom = (start: number): ChangeObject<string[]>[] =>
    diffArrays(around.slice(start).map(bare), wanted.map(bare));
  const shared = sharedIn(changesFrom(0));
  const likeness = shared / wanted.length;
  if (!(likeness >= RECOGNISABLE)) return undefined;

  // The first word may stand there twice, as it does in a heading and in the sentence beneath.
  const opening = bare(wanted[0] ?? "");
  const start = Math.max(
    0,
    around
      .slice(0, around.length - shared + 1)
      .findLastIndex((token, at) => bare(token) === opening && sharedIn(changesFrom(at)) === shared),
  );
  const window = around.slice(start);
  const changes = changesFrom(start);

  // What lies around the quotation in the source is no difference, but for as many words as it has in their place.
  const surplus = (two: typeof changes): number => {
    const run = two.slice(
      0,
      two.findIndex(({ added, removed }) => !added && !removed),
    );
    return Math.max(
      0,
      run.reduce((total, { removed, count }) => total + (removed ? count : -count), 0),
    );
  };
  const original = window
    .slice(surplus(changes), window.length - surplus(changes.toReversed()))
    .join(" ")
    .replace(ENDS, "");
  // The case of the first letter is the quoter's to choose.
  const [initial = ""] = wanted[0] ?? "";
  const cased = original.replace(/^./u, (own) => (own.toLowerCase() === initial.toLowerCase() ? initial : own));
  const marked = diffArrays(tokensOf(cased), wanted).map(({ added, removed, value }) => {
    const words = value.join(" ");
    if (added) return `{+${words}+}`;
    return removed ? `[-${words}-]` : words;
  });
  return { likeness, original, difference: marked.join(" ").replaceAll("-] {+", "-]{+") };
}
