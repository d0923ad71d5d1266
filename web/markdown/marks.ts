// Finds a passage, which is a stretch of Markdown, in the text that is shown of that Markdown.
import { type Leaf, leavesOf, type Piece, parse } from "./parse.ts";

export interface Passage {
  text: string;
  /** It begins on this line, or soon after. */
  line?: number;
}

/** The part of each leaf that is marked. */
export type Marks = Map<Leaf, [start: number, end: number]>;

const LETTER = /[\p{L}\p{N}]/gu;
const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "");

/** Where in `text` the letters that `lettersOf` has from `from` to `to` stand. */
function stretchOf(text: string, from: number, to: number): [number, number] {
  const places = [...text.matchAll(LETTER)].flatMap(({ 0: letter, index }) =>
    letter.length > 1 ? [index, index + 1] : index,
  );
  const [start, end] = [places[from] ?? 0, (places[to - 1] ?? text.length) + 1];
  // Punctuation that touches either end belongs to the passage.
  const before = /[\p{Ps}\p{Pi}"'$]*$/u.exec(text.slice(Math.max(0, start - 4), start))?.[0] ?? "";
  const after = /^[^\s\p{L}\p{N}]*/u.exec(text.slice(end))?.[0] ?? "";
  return [start - before.length, Math.min(end + after.length, text.length)];
}

/** Only letters and digits are compared, since a passage cut from a table, a list or code parses otherwise alone. */
export function marksFor(blocks: Piece[], { text, line }: Passage): Marks {
  const leaves = blocks.flatMap(leavesOf).filter((leaf) => leaf.line >= (line ?? 0));
  const letters = leaves.map((leaf) => lettersOf(leaf.text));
  const all = letters.join("");
  const shown = parse(text).flatMap(leavesOf);
  const [found] = [shown.map((leaf) => leaf.text).join(""), text]
    .map(lettersOf)
    .map((wanted) => ({ start: all.indexOf(wanted), length: wanted.length }))
    .filter(({ start, length }) => start >= 0 && length > 0)
    .sort((a, b) => a.start - b.start);

  if (!found) {
    const end = line === undefined ? 0 : line + text.split("\n").length;
    return new Map(leaves.filter((leaf) => leaf.line < end).map((leaf) => [leaf, [0, leaf.text.length]]));
  }
  const marks: Marks = new Map();
  let from = found.start;
  for (const [at, leaf] of leaves.entries()) {
    const [length, to] = [letters[at]?.length ?? 0, from + found.length];
    if (to <= 0) break;
    if (from < length) marks.set(leaf, stretchOf(leaf.text, from, to));
    from -= length;
  }
  return marks;
}
