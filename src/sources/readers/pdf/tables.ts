import { type Box, boxAround, type Line, middleOf, runsOf, type Span, widthOf } from "./geometry.ts";
import { LIST_MARKER, SECTION_NUMBER } from "./paragraphs.ts";

/** Rows of cells, where a cell is its lines of text. The first row is the header. */
export type Table = string[][][];

const NUMBER = /^[-+−(<>~$€£]*\d[\d.,: ]*[%)kKMB*]*$/;
const LEADER = /(?:\. ?){5}/;

interface Row {
  line: Line;
  cells: string[];
}

/** Finds a table with no vertical rules that opens at `lines[start]`, by the white channels between its columns. */
export function tableAt(lines: Line[], start: number, column: Box, rules: Box[]): { table?: Table; length: number } {
  const run = runFrom(lines, start);
  const rows = run.filter(hasCells);
  const edges = rows.length >= 2 ? channelsOf(rows) : [];
  const fitting = rows.filter((line) => !line.spans.some((span) => edges.some((x) => span.left < x && span.right > x)));
  const isRegular = fitting.length >= (edges.length > 1 ? 2 : 3) && fitting.length >= 0.6 * rows.length;
  const isListing = rows.filter((line) => line.isMonospace).length > 0.7 * rows.length;
  const isProse = rows.length <= 4 && rows.filter((line) => isStretched(line, column)).length >= rows.length / 2;
  if (edges.length === 0 || !isRegular || isListing || isProse) {
    return { length: run.length };
  }

  const box = boxAround(run);
  const ys = rules
    .filter(
      (rule) =>
        rule.bottom - rule.top < 1 &&
        Math.min(rule.right, box.right) - Math.max(rule.left, box.left) > 0.8 * widthOf(box),
    )
    .map(middleOf);
  return { table: rowsOf(run, edges, ys), length: run.length };
}

function hasCells({ spans: [first, second, third], text, isBold, size }: Line): boolean {
  if (!first || !second || LEADER.test(text)) return false;
  const isHeading = isBold && SECTION_NUMBER.test(text) && second.left - first.right < 2 * size;
  return third !== undefined || !(isHeading || LIST_MARKER.exec(`${first.text} `)?.[0] === `${first.text} `);
}

/** Justifying a line of long words can open gaps as wide as a table's. */
function isStretched({ spans, left, right, size }: Line, column: Box): boolean {
  const isFull = left < column.left + 2 * size && Math.abs(right - column.right) < 0.5 * size;
  const hasNarrowGaps = spans.every((span, index) => span.left - (spans[index - 1]?.right ?? left) < 2 * size);
  return isFull && hasNarrowGaps && spans.filter((span) => NUMBER.test(span.text)).length < spans.length / 2;
}

/** The lines from `start` that have several cells, with the wrapped cells and the subheadings between them. */
function runFrom(lines: Line[], start: number): Line[] {
  const first = lines[start];
  // A header's tallest cell starts above the others, and overlaps their line.
  const opening = [first, lines[start + 1]].find(
    (line) => line && first && line.top < first.bottom - 0.2 * first.size && hasCells(line),
  );
  if (!opening) return [];
  let end = start + 1;
  let lastRow = opening;
  for (let index = start + 1; index < lines.length; index++) {
    const [above, line] = [lines[index - 1] as Line, lines[index] as Line];
    const gap = line.top - above.bottom;
    if (gap > 1.8 * line.size || !line.text || Math.abs(line.size - lastRow.size) > 0.25 * line.size) break;
    if (hasCells(line)) {
      [lastRow, end] = [line, index + 1];
      continue;
    }
    const under = lastRow.spans.filter((span) => span.left < line.right && span.right > line.left);
    const isWrapped = under.length <= 1 && gap < 0.5 * line.size;
    if (isWrapped && end === index && under[0] !== lastRow.spans[0]) end = index + 1;
    else if (index - end >= 2 || (under.length > 1 && widthOf(line) > 0.6 * widthOf(lastRow))) break;
  }
  return lines.slice(start, end);
}

/** The middles of the upright strips that nearly every row leaves white. Headers that span columns may cross them. */
function channelsOf(rows: Line[]): number[] {
  const steps = rows
    .flatMap((line) =>
      line.spans.flatMap((span) => [
        { x: span.left, by: 1 },
        { x: span.right, by: -1 },
      ]),
    )
    .sort((a, b) => a.x - b.x);
  const allowed = Math.floor(rows.length / 4);
  const size = rows[0]?.size ?? 0;
  const channels: number[] = [];
  let depth = 0;
  let valley: { from: number; depth: number; x: number; width: number } | undefined;
  for (const [index, { x, by }] of steps.entries()) {
    depth += by;
    if (depth > allowed) {
      if (valley && x - valley.from > 0.5 * size) channels.push(valley.x);
      valley = undefined;
      continue;
    }
    const width = (steps[index + 1]?.x ?? x) - x;
    if (by < 0 && depth === allowed) valley ??= { from: x, depth, x, width: 0 };
    if (valley && (depth < valley.depth || (depth === valley.depth && width > valley.width))) {
      valley = { from: valley.from, depth, x: x + width / 2, width };
    }
  }
  return channels;
}

/** Sorts lines into cells, given the `edges` between columns and the heights `ys` of the horizontal rules. */
export function rowsOf(lines: Line[], edges: number[], ys: number[]): Table {
  const rows = lines.map((line) => ({ line, cells: cellsOf(line.spans, edges) }));
  const ruled = runsOf(rows, (row, last) => !ys.some((y) => y > middleOf(last.line) && y < middleOf(row.line)));
  // Where no rules part the rows, extra space may.
  const gaps = lines.slice(1).map((line, index) => line.top - (lines[index] as Line).bottom);
  const tightest = gaps.reduce((least, gap) => (gap >= 0 ? Math.min(least, gap) : least), 0.4 * (lines[0]?.size ?? 0));
  const isTight = ({ line }: Row, last: Row) => line.top - last.line.bottom < tightest + 0.2 * line.size;
  const bands = ruled.length > 3 ? ruled : ruled.flatMap((band) => runsOf(band, isTight));
  const groups = bands.flatMap((band, index) => {
    const isHeader = index === 0 && bands.length > 1 && band.length <= 5 && band.length <= rows.length / 2;
    const whole = band.filter((row, at) => isWhole(row, band[at - 1]));
    const isOneRow =
      (isHeader || (bands.length > 2 && whole.length <= Math.max(1, band.length / 2))) && !stacksNumbers(band);
    return isOneRow ? [band] : runsOf(band, continuesRow);
  });
  const table = groups.map((group) =>
    [0, ...edges].map((_, column) => group.map(({ cells }) => cells[column] ?? "").filter(Boolean)),
  );
  const isUsed = [0, ...edges].map((_, column) => table.some((row) => row[column]?.length));
  return table.map((row) => row.filter((_, column) => isUsed[column]));
}

function cellsOf(spans: Span[], edges: number[]): string[] {
  const cells: string[] = Array(edges.length + 1).fill("");
  const put = (text: string, x: number) => {
    const next = edges.findIndex((edge) => edge > x);
    const column = next < 0 ? edges.length : next;
    cells[column] = cells[column] ? `${cells[column]} ${text}` : text;
  };
  for (const span of spans) {
    const words = span.text.split(" ");
    // Numbers in narrow columns come as one span. Digits are of one width, so each one's place can be told.
    if (words.length === 1 || !words.every((word) => NUMBER.test(word))) {
      put(span.text, span.left + Math.min(span.size, widthOf(span) / 2));
      continue;
    }
    let offset = 0;
    for (const word of words) {
      put(word, span.left + (widthOf(span) * (offset + word.length / 2)) / span.text.length);
      offset += word.length + 1;
    }
  }
  return cells;
}

/** Whether a line fills every cell, each as a row would open it rather than as text wraps. */
function isWhole({ cells }: Row, above?: Row): boolean {
  return cells.every(
    (cell, column) => cell && !(/^[\p{Ll}(]/u.test(cell) && /\S \S+ |-$/.test(above?.cells[column] ?? "")),
  );
}

/** One cell does not hold a number above a number, so these are several rows. */
function stacksNumbers([first, ...rest]: Row[]): boolean {
  return rest.some(({ cells }) =>
    cells.some((cell, column) => NUMBER.test(cell) && NUMBER.test(first?.cells[column] ?? "")),
  );
}

/** Whether a line holds the wrapped ends of the cells above it. */
function continuesRow(row: Row, last: Row, group: Row[]): boolean {
  if (row.line.top - last.line.bottom > 0.5 * row.line.size || stacksNumbers([...group.slice(0, 1), row])) return false;
  if (row.line.top < last.line.bottom - 0.2 * row.line.size) return true;
  const filled = row.cells.filter(Boolean);
  if (!row.cells[0]) return filled.length <= row.cells.length / 2 || filled.every((cell) => /^\p{Ll}/u.test(cell));
  return /^\p{Lu}/u.test(group[0]?.cells[0] ?? "") && filled.every((cell) => /^[\p{Ll}(]/u.test(cell));
}
