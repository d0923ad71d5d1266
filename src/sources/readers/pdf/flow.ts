import type { Block } from "./blocks.ts";
import { commonest, type Line, widthOf } from "./geometry.ts";
import { CAPTION } from "./headings.ts";
import { type Body, endsEarly, LIST_MARKER, SENTENCE_END } from "./paragraphs.ts";

/** A block, with the pieces that carry it on in later columns or on the next page. */
export type Passage = [Block, ...Block[]];

/**
 * Rejoins paragraphs that the end of a column cut. The footnotes, captions and tables that stood between the pieces move
 * out of the way, and stay with their own page.
 */
export function passagesOf(blocks: Block[], body: Body): Passage[] {
  const passages: Passage[] = [];
  let open: Passage | undefined;
  let asides: Passage[] = [];
  const close = () => {
    const lastPage = open?.at(-1)?.page ?? 0;
    for (const aside of asides) if (aside[0].page < lastPage) passages.push(aside);
    if (open) passages.push(open);
    for (const aside of asides) if (aside[0].page >= lastPage) passages.push(aside);
    [open, asides] = [undefined, []];
  };

  for (const block of blocks) {
    const last = open?.at(-1);
    if (open && last && block.page <= open[0].page + 1 && carriesOn(last, block, asides.length > 0)) open.push(block);
    else if (last && isAside(block, last, body)) asides.push([block]);
    else {
      close();
      if (block.kind === "paragraph" && !isAside(block, undefined, body)) open = [block];
      else passages.push([block]);
    }
  }
  close();
  return passages;
}

function isAside(block: Block, paragraph: Block | undefined, body: Body): boolean {
  const line = block.lines[0] as Line;
  if (block.kind === "paragraph" && CAPTION.test(line.text)) return true;
  if (!paragraph) return line.size < 0.6 * body.size;
  return block.kind === "table" || (block.kind !== "heading" && sizeOf(block) < 0.94 * sizeOf(paragraph));
}

function sizeOf({ lines }: Block): number {
  return commonest(lines, (line) => line.size, widthOf) ?? 0;
}

function carriesOn(before: Block, block: Block, isInterrupted: boolean): boolean {
  const [last, line] = [before.lines.at(-1) as Line, block.lines[0] as Line];
  if (block.kind !== "paragraph" || (block.column === before.column && !isInterrupted)) return false;
  if (
    Math.abs(sizeOf(block) - sizeOf(before)) > 0.05 * line.size ||
    CAPTION.test(line.text) ||
    LIST_MARKER.test(line.text)
  )
    return false;
  if (SENTENCE_END.test(last.text) || last.spans.length > 3 || /(?:\. ?){4}/.test(last.text)) return false;
  const right =
    before.lines.length > 2 ? before.lines.reduce((most, { right }) => Math.max(most, right), 0) : before.column.right;
  const isFull = !endsEarly(last, line, { left: before.column.left, right });
  return (
    isFull &&
    (/^\p{Ll}/u.test(line.text) ||
      before.lines.length > 1 ||
      (block.lines.length > 1 && widthOf(last) > 15 * last.size))
  );
}
