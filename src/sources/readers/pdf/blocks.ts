import { columnsOf } from "./columns.ts";
import { type Box, boxAround, type Line, type Page, type Span, widthOf } from "./geometry.ts";
import { takeGrids } from "./grids.ts";
import { lineOf } from "./lines.ts";
import { type Body, continuesParagraph, endsEarly, SENTENCE_END } from "./paragraphs.ts";
import { type Table, tableAt } from "./tables.ts";

export interface Block {
  kind: "paragraph" | "heading" | "code" | "table";
  page: number;
  /** The edges of the column that it stands in. Blocks of one column share the object. */
  column: Box;
  lines: Line[];
  /** A heading's, from 1. */
  level?: number;
  table?: Table;
}

/** A page's paragraphs, listings and tables, in reading order. */
export function blocksOf(page: Page, body: Body): Block[] {
  const { lines, grids } = takeGrids(page);
  return [...columnsOf(lines, page.rules), page.sideways].flatMap((column) =>
    blocksIn(setApart(column, grids), page, body, grids),
  );
}

/** Gives each ruled table a line of its own. */
function setApart(lines: Line[], grids: Map<Span, Table>): Line[] {
  if (grids.size === 0) return lines;
  return lines.flatMap((line) => {
    const text = line.spans.filter((span) => !grids.has(span));
    const standIns = line.spans.filter((span) => grids.has(span)).map((span) => lineOf([span]));
    return text.length > 0 ? [lineOf(text), ...standIns] : standIns;
  });
}

function blocksIn(lines: Line[], page: Page, body: Body, grids: Map<Span, Table>): Block[] {
  const column = columnAround(lines);
  const blocks: Block[] = [];
  const add = (kind: Block["kind"], members: Line[], table?: Table) =>
    blocks.push({ kind, page: page.number, column, lines: members, table });
  let searchedTo = 0;

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line;
    const open = blocks.at(-1);
    const grid = grids.get(line.spans[0] as Span);
    if (grid) {
      add("table", [line], grid);
      continue;
    }
    const isCode = line.isMonospace && !body.isMonospace && line.size < 1.1 * body.size;
    if (open?.kind === "code" && continuesCode(open.lines, line, isCode, lines[index + 1])) {
      open.lines.push(line);
      continue;
    }
    const continues =
      open?.kind === "paragraph" && continuesParagraph(open.lines, line, lines[index + 1], column, body);
    const above = open?.lines.at(-1);
    const isWrapped = continues && above && !endsEarly(above, line, column) && !SENTENCE_END.test(above.text);
    if (index >= searchedTo && !(isWrapped && line.right > column.right - line.size)) {
      const { table, length } = tableAt(lines, index, column, page.rules);
      if (table) {
        add("table", lines.slice(index, index + length), table);
        index += length - 1;
        continue;
      }
      // Trying again from every line of a long run would take quadratic time.
      searchedTo = index + Math.floor(length / 4);
    }
    if (
      isCode &&
      !(continues && above && !endsEarly(above, line, column)) &&
      !opensProse(line, lines[index + 1], column)
    )
      add("code", [line]);
    else if (continues) open.lines.push(line);
    else add("paragraph", [line]);
  }
  return blocks;
}

/** The edges of a column's text. A stray line that sticks out does not move the right one. */
function columnAround(lines: Line[]): Box {
  const rights = lines.map((line) => line.right).sort((a, b) => b - a);
  return { ...boxAround(lines), right: rights[Math.floor(rights.length / 12)] ?? 0 };
}

/** A line number, or a comment in another face, stays in its listing. */
function continuesCode(code: Line[], line: Line, isCode: boolean, next?: Line): boolean {
  const last = code.at(-1) as Line;
  const gap = line.top - last.bottom;
  if (/^\d{1,3}$/.test(line.text)) return gap < last.size;
  if (isCode) return gap < 2 * line.size && Math.abs(line.size - last.size) < 0.15 * line.size + 1;
  return (
    gap < 0.4 * last.size &&
    line.size < 1.05 * last.size &&
    Boolean(next?.isMonospace) &&
    (next?.top ?? 0) - line.bottom < 0.4 * last.size
  );
}

/** Whether a line that opens with a name in typewriter face is the first of a paragraph. */
function opensProse(line: Line, next: Line | undefined, column: Box): boolean {
  if (!next || next.isMonospace || next.top - line.bottom > 0.5 * line.size) return false;
  return !endsEarly(line, next, column) && widthOf(line) > 0.8 * widthOf(column);
}
