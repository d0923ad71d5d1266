// Cuts Markdown into passages: never across a heading, and through a block only where it is too long for one.
import { type Block, blocksOf } from "./blocks.ts";
import { lineStarts, type Span, sentencesOf } from "./sentences.ts";

/** Blocks are gathered up to this many characters. */
const USUAL = 1200;
/** A block stays whole up to this many. */
const LONGEST = 2400;

/** The passages of a text follow one another without a break, so together they are the whole text. */
export interface Passage extends Span {
  /** The headings above it, outermost first. */
  headings: string[];
  text: string;
  /** With offsets into the whole text. The first may go on from the passage before; its `from` is then its `start`. */
  blocks: Block[];
}

/** The smallest pieces that a block may be cut into or quoted by: sentences of prose, lines of the rest. */
export function unitsOf(block: Block, content: string): Span[] {
  const spans =
    block.kind === "prose"
      ? sentencesOf(content)
      : lineStarts(content).map((start, at, starts) => ({ start, end: (starts[at + 1] ?? content.length + 1) - 1 }));
  return spans.map(({ start, end }) => ({ start: block.start + start, end: block.start + end }));
}

/** Where to begin the pieces of a unit that is itself too long, such as text with no full stops: at spaces. */
function forcedCuts(markdown: string, { start, end }: Span): number[] {
  const cuts: number[] = [];
  for (let at = start; end - at > LONGEST; cuts.push(at)) {
    const window = markdown.slice(at + USUAL, at + LONGEST);
    const space = window.search(/(?<=\s)\S/);
    at += USUAL + (space >= 0 ? space : Number(/^[\uDC00-\uDFFF]/.test(window)));
  }
  return cuts;
}

function pieces(markdown: string, block: Block): Block[] {
  if (block.end - block.start <= LONGEST) return [block];
  const starts = [block.start];
  for (const unit of unitsOf(block, markdown.slice(block.start, block.end))) {
    const start = starts.at(-1) ?? block.start;
    // Code reads best when it is cut where a definition begins.
    const isSeam = block.kind !== "code" || /^\n\n\S/.test(markdown.slice(unit.start - 2, unit.start + 1));
    if (unit.start > start && unit.end - start > (isSeam ? USUAL : LONGEST)) starts.push(unit.start);
    for (const cut of forcedCuts(markdown, unit)) starts.push(cut);
  }
  return starts.map((start, at) => ({
    ...block,
    from: at === 0 ? block.from : start,
    start,
    end: start + markdown.slice(start, starts[at + 1] ?? block.end).trimEnd().length,
  }));
}

export function passagesOf(markdown: string): Passage[] {
  const groups: Pick<Passage, "start" | "headings" | "blocks">[] = [];
  let trail: { level: number; title: string }[] = [];
  let headings: string[] = [];
  for (const block of blocksOf(markdown).flatMap((whole) => pieces(markdown, whole))) {
    const open = groups.at(-1);
    const hasBody = open?.blocks.at(-1)?.kind !== "heading";
    const { level } = block;
    if (level) {
      const title = markdown.slice(block.start, Math.min(block.end, block.start + 200));
      trail = [...trail.filter((above) => above.level < level), { level, title }];
      headings = trail.map((above) => above.title);
    }
    const size = block.end - (open?.start ?? 0);
    if (open && (hasBody ? !level && size <= USUAL : block.from - open.start <= USUAL)) {
      open.blocks.push(block);
      open.headings = headings;
    } else {
      groups.push({ start: open ? block.from : 0, headings, blocks: [block] });
    }
  }
  return groups.map(({ start, headings, blocks }, at) => {
    const end = groups[at + 1]?.start ?? markdown.length;
    return { start, end, headings, blocks, text: markdown.slice(start, end) };
  });
}
