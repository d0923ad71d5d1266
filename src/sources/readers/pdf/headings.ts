import type { Block } from "./blocks.ts";
import type { Line } from "./geometry.ts";
import { type Body, BULLET, SECTION_NUMBER } from "./paragraphs.ts";

export const CAPTION =
  /^(?:Fig(?:ure|\.)|Table|Listing|Algorithm|Chart|Exhibit) ?[A-Z]?[\dIVX]+(?:[.-]\d+)*(?:[.:|]| [-A-Z|]|$)/i;
const LONGEST = 200;

const textOf = (block: Block): string => block.lines.map((line) => line.text).join(" ");
const firstLine = (block: Block): Line => block.lines[0] as Line;

/** Turns the paragraphs that are headings into such, with their levels. Returns the document's title, if it shows one. */
export function markHeadings(blocks: Block[], body: Body): Block | undefined {
  const title = titleOf(blocks, body);
  const front = frontMatterOf(blocks, title);
  const headings = blocks.filter(
    (block, index) => block !== title && !front.has(block) && isHeading(block, blocks[index + 1], body),
  );

  // Numbers give the levels where there are any; other headings take the level of their style.
  const rankOf = (block: Block) => Math.round(firstLine(block).size * 2) + (firstLine(block).isBold ? 0.5 : 0);
  const depthOf = (block: Block) => SECTION_NUMBER.exec(textOf(block))?.[0].match(/\w+/g)?.length;
  const levels = new Map<number, number>();
  let level = title ? 1 : 0;
  for (const rank of [...new Set(headings.map(rankOf))].sort((a, b) => b - a)) {
    const alike = headings.filter((block) => rankOf(block) === rank);
    const depths = alike.map(depthOf).filter((depth) => depth !== undefined);
    const next =
      depths.length > alike.length / 3 ? Math.max(level, depths.reduce((a, b) => Math.min(a, b)) + 1) : level + 1;
    levels.set(rank, next);
    if (alike.length > 1) level = next;
  }
  for (const block of headings) {
    const depth = depthOf(block) ?? 0;
    block.kind = "heading";
    block.level = Math.min(6, depth > 1 ? depth + 1 : (levels.get(rankOf(block)) ?? 2));
  }
  if (title) Object.assign(title, { kind: "heading", level: 1 });
  return title;
}

/** The largest words on the first page. */
function titleOf(blocks: Block[], body: Body): Block | undefined {
  const opening = blocks.filter(
    (block) => block.page === blocks[0]?.page && block.kind === "paragraph" && /\p{L}{2}/u.test(textOf(block)),
  );
  const [largest] = opening.toSorted((a, b) => firstLine(b).size - firstLine(a).size);
  return largest && firstLine(largest).size > 1.15 * body.size && textOf(largest).length < 1.5 * LONGEST
    ? largest
    : undefined;
}

/** Authors and their addresses are set like headings. They stand between the title and the first real heading. */
function frontMatterOf(blocks: Block[], title: Block | undefined): Set<Block> {
  if (!title) return new Set();
  const below = blocks.slice(blocks.indexOf(title) + 1).filter((block) => block.page === title.page);
  const styleOf = (block: Block) => `${firstLine(block).size} ${firstLine(block).isBold}`;
  const laterStyles = new Set(blocks.filter((block) => block.page > title.page).map(styleOf));
  const text = below.findIndex(
    (block) => textOf(block).length > LONGEST || /^\d/.test(textOf(block)) || /\p{Ll}{2}[.!?]$/u.test(textOf(block)),
  );
  const isNumbered = below[text] && SECTION_NUMBER.test(textOf(below[text]));
  const front = text < 0 ? below : below.slice(0, isNumbered ? text : Math.max(0, text - 1));
  return new Set(front.filter((block) => !laterStyles.has(styleOf(block)) || /[,@†‡∗]/.test(textOf(block))));
}

function isHeading(block: Block, next: Block | undefined, body: Body): boolean {
  if (block.kind !== "paragraph" || block.lines.length > 3) return false;
  const text = textOf(block);
  const { size, spans } = firstLine(block);
  if (text.length > LONGEST || !/\p{L}{2}/u.test(text) || spans.length > 3 || size < 0.85 * body.size) return false;
  if (CAPTION.test(text) || BULLET.test(text) || /(?:\. ?){4}|[,;]$|\w@\w|[={]/.test(text)) return false;
  // An entry in a table of contents ends in a page number.
  if (spans.length > 1 && /^[\divx]+$/.test(spans.at(-1)?.text ?? "")) return false;

  const isNumbered = SECTION_NUMBER.test(text);
  const isSentence = /[.。]$/.test(text);
  if (size > 1.12 * body.size) return !isSentence || isNumbered || text.length < 60;
  if (isSentence || !next || /^\p{Ll}/u.test(text)) return false;
  if (block.lines.every((line) => line.isBold) || (firstLine(block).isBold && /^\d+\.\d/.test(text))) return true;
  // Some journals set headings in the text's own face, in capitals or italics, and only their numbers show them.
  const opensText = next.kind === "paragraph" && (next.lines.length > 1 || SECTION_NUMBER.test(textOf(next)));
  const isCapitals = text === text.toUpperCase() && /\p{Lu}{4}/u.test(text);
  const isSubsection = /^\d{1,2}(?:\.\d{1,2})+\.? \p{Lu}[^.:]*$/u.test(text);
  return (
    opensText &&
    block.lines.length === 1 &&
    text.length < 70 &&
    ((isCapitals && (isNumbered || next.lines.length > 1)) || isSubsection)
  );
}
