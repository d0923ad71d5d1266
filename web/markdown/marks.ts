// Finds a passage, which is a stretch of Markdown, in the text that is shown of that Markdown.
import { type Leaf, leavesOf, type Piece, parse } from "./parse.ts";

export interface Passage {
  text: string;
  /** It begins on this line, or after. */
  line?: number;
}

/** The part of each leaf that is marked. */
export type Marks = Map<Leaf, [start: number, end: number]>;

/** Spacing, and the marks that are left over when a passage is cut short, or from a table, a link or emphasis. */
const IGNORED = /[\s|*_`[\]\\>…]/g;
const REFERENCE_LABEL = /(?<=\])\[[^\]]*\]/g;

const essenceOf = (text: string): string => text.replace(IGNORED, "");

/** Where the characters that its essence has from `from` to `to` stand in `text`. */
function stretchOf(text: string, from: number, to: number): [number, number] {
  const places = text.split("").flatMap((unit, at) => (essenceOf(unit) ? at : []));
  return [places[from] ?? 0, (places[to - 1] ?? text.length - 1) + 1];
}

/** How the passage may be shown: as code, which is as it stands, or as prose. */
function spellingsOf(text: string): string[] {
  const shown = (markdown: string): string =>
    parse(markdown)
      .flatMap(leavesOf)
      .map((leaf) => leaf.text)
      .join("");
  return [text, shown(text), shown(text.replace(REFERENCE_LABEL, ""))].map(essenceOf).filter(Boolean);
}

/** If its words are not found, its lines are marked whole. */
export function marksFor(blocks: Piece[], { text, line }: Passage): Marks {
  const leaves = blocks.flatMap(leavesOf).filter((leaf) => leaf.line >= (line ?? 0));
  const essences = leaves.map((leaf) => essenceOf(leaf.text));
  const all = essences.join("");
  const [found] = spellingsOf(text)
    .map((wanted) => ({ start: all.indexOf(wanted), length: wanted.length }))
    .filter(({ start }) => start >= 0)
    .sort((a, b) => a.start - b.start);

  if (!found) {
    const end = line === undefined ? 0 : line + text.split("\n").length;
    return new Map(leaves.filter((leaf) => leaf.line < end).map((leaf) => [leaf, [0, leaf.text.length]]));
  }
  const marks: Marks = new Map();
  let from = found.start;
  for (const [at, leaf] of leaves.entries()) {
    const [length, to] = [essences[at]?.length ?? 0, from + found.length];
    if (to <= 0) break;
    if (from < length) marks.set(leaf, stretchOf(leaf.text, from, to));
    from -= length;
  }
  return marks;
}
