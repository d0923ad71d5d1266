// Scores a conversion against facts.json, whose `_format` key defines the comparisons.

export interface Facts {
  inOrder: { page: number; text: string }[];
  quotes: string[];
  headings: string[];
  rows: string[][];
}

const wordsOf = (text: string): string[] =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];
const squash = (text: string): string => wordsOf(text).join("");

export function countFacts({ inOrder, quotes, headings, rows }: Facts): number {
  return inOrder.length + quotes.length + headings.length + rows.length;
}

/** The facts that a conversion lacks, given its Markdown by page number. */
export function missedFacts(facts: Facts, pages: Map<number, string>): string[] {
  const markdown = [...pages.values()].join("");
  const lines = markdown.split("\n");
  const words = ` ${wordsOf(markdown).join(" ")} `;
  const headings = new Set(lines.filter((line) => /^#+ /.test(line)).map(squash));
  const rowOf = (cells: string[]) => cells.map(squash).filter(Boolean).join("|");
  const rows = new Set(lines.filter((line) => line.startsWith("|")).map((line) => rowOf(line.split("|"))));

  const reached = new Map<number, number>();
  const outOfOrder = facts.inOrder.filter(({ page, text }) => {
    const at = squash(pages.get(page) ?? "").indexOf(squash(text), reached.get(page));
    if (at >= 0) reached.set(page, at);
    return at < 0;
  });
  return [
    ...outOfOrder.map(({ page, text }) => `in order on page ${page}: ${text}`),
    ...facts.quotes
      .filter((quote) => !words.includes(` ${wordsOf(quote).join(" ")} `))
      .map((quote) => `quote: ${quote}`),
    ...facts.headings.filter((heading) => !headings.has(squash(heading))).map((heading) => `heading: ${heading}`),
    ...facts.rows.filter((row) => !rows.has(rowOf(row))).map((row) => `row: ${row.join(" | ")}`),
  ];
}
