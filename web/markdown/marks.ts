// Finds a passage, which is a stretch of Markdown, in the text that is shown of that Markdown.
import { type Leaf, leavesOf, type Piece, parse } from "./parse.ts";

export interface Passage {
  text: string;
  /** It begins on this line, or after. */
  line?: number;
  /** The fence or the table's header that it needs above it. */
  opener?: string;
}

/** The part of each leaf that is marked. */
export type Marks = Map<Leaf, [start: number, end: number]>;

/** Spacing, and the marks that are left over when a passage is cut short, or from a table, a link or emphasis. */
const MARKUP = /[\s|*_`[\]\\>…]/g;
/** A draft may write its quotation marks and dashes otherwise than the source does. */
const PUNCTUATION = /[\s|`>\p{P}]/gu;
const REFERENCE_LABEL = /(?<=\])\[[^\]]*\]/g;

/** How the passage may be shown: as code, which is as it stands, as prose, or as code that runs on into prose. */
function spellingsOf({ text, opener }: Passage): string[] {
  const shown = (markdown: string): string =>
    parse(markdown)
      .flatMap(leavesOf)
      .map((leaf) => leaf.text)
      .join("");
  const fenced = opener && !opener.includes("|") ? [shown(`${opener}\n${text}`)] : [];
  return [text, shown(text), shown(text.replace(REFERENCE_LABEL, "")), ...fenced];
}

/** Marks the first place where any of the spellings stands, with the `ignored` characters left out of both. */
function find(leaves: Leaf[], spellings: string[], ignored: RegExp): Marks | undefined {
  const essenceOf = (text: string): string => text.replace(ignored, "");
  const essences = leaves.map((leaf) => essenceOf(leaf.text));
  const all = essences.join("");
  const [found] = spellings
    .map(essenceOf)
    .map((wanted) => ({ start: all.indexOf(wanted), length: wanted.length }))
    .filter(({ start, length }) => start >= 0 && length > 0)
    .sort((a, b) => a.start - b.start);
  if (!found) return undefined;

  const marks: Marks = new Map();
  let from = found.start;
  for (const [at, leaf] of leaves.entries()) {
    const [length, to] = [essences[at]?.length ?? 0, from + found.length];
    if (to <= 0) break;
    if (from < length) {
      const places = leaf.text.split("").flatMap((unit, place) => (essenceOf(unit) ? place : []));
      marks.set(leaf, [places[from] ?? 0, (places[to - 1] ?? leaf.text.length - 1) + 1]);
    }
    from -= length;
  }
  return marks;
}

/** Gives nothing if its words are not there: a mark on other words would pass for proof. */
export function marksFor(blocks: Piece[], passage: Passage): Marks | undefined {
  const leaves = blocks.flatMap(leavesOf).filter((leaf) => leaf.line >= (passage.line ?? 0));
  const spellings = spellingsOf(passage);
  return find(leaves, spellings, MARKUP) ?? find(leaves, spellings, PUNCTUATION);
}
