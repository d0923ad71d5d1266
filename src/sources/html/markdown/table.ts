import { childElements, type Element, find, findAll, HEADINGS, rawText } from "../tree.ts";

/** Spans are followed this far to the right, which bounds the empty cells that a few bytes can ask for. */
const MAX_SPANNED_COLUMNS = 40;
const MAX_PLAIN_CELL = 1000;

const rowsOf = (table: Element): Element[] => findAll(table, ({ tag }) => tag === "tr");
const cellsOf = (row: Element): Element[] => findAll(row, ({ tag }) => tag === "td" || tag === "th");

/** Whether a table holds data, rather than laying out a page. Only that kind fits in a Markdown table. */
export function isDataTable(table: Element): boolean {
  if (/^(?:presentation|none)$/.test(table.attributes.role ?? "")) return false;
  if (find(table, (inner) => inner.tag === "table" || (inner.tag === "pre" && rawText(inner).trim().includes("\n")))) {
    return false;
  }
  const rows = rowsOf(table).map(cellsOf);
  const cells = rows.flat();
  const outsideCells = childElements(table).some((child) => child.size > 0 && !/^(?:t[rhbf]|caption)/.test(child.tag));
  if (cells.length < 2 || outsideCells) return false;
  if (cells.some(({ tag }) => tag === "th")) return true;
  if (!rows.some((row) => row.filter((cell) => cell.size > 0).length > 1)) return false;
  const hasSections = rows.length < 3 && find(table, ({ tag }) => HEADINGS.has(tag));
  return !hasSections && cells.every((cell) => cell.size <= MAX_PLAIN_CELL);
}

/** A pipe table, whose first row is its header. A cell that spans others is written in the first of them. */
export function writeTable(table: Element, writeCell: (cell: Element) => string): string {
  const coveredUntil: number[] = [];
  const grid = rowsOf(table).map((row, index) => {
    const line: string[] = [];
    for (const cell of cellsOf(row)) {
      while ((coveredUntil[line.length] ?? 0) > index) line.push("");
      const start = line.length;
      const end = Math.min(start + (Number(cell.attributes.colspan) || 1), MAX_SPANNED_COLUMNS);
      line.push(writeCell(cell).replaceAll("|", "\\|"));
      while (line.length < end) line.push("");
      for (let column = start; column < end; column++)
        coveredUntil[column] = index + Number(cell.attributes.rowspan ?? 1);
    }
    return line;
  });
  const [header, ...body] = grid.filter((line) => line.some(Boolean));
  if (!header) return "";
  const width = body.reduce((widest, line) => Math.max(widest, line.length), header.length);
  const padded = (line: string[], length: number) => line.concat(Array(Math.max(0, length - line.length)).fill(""));
  const lines = [
    padded(header, width),
    Array<string>(width).fill("---"),
    ...body.map((line) => padded(line, Math.min(width, MAX_SPANNED_COLUMNS))),
  ];
  return lines.map((line) => `| ${line.join(" | ")} |`).join("\n");
}
