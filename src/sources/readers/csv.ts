import { parse } from "csv-parse/sync";
import { messageOf, NovaError } from "../../core/errors.ts";
import type { Content } from "../document.ts";
import { clean, cleanLine, escapeParagraph, table } from "./markup.ts";

const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 50;

/** Delimited text as a table. Values stay as they were typed. */
export function readCsv(source: string): Content {
  // Excel reads and writes a first line that names the delimiter.
  const [hint = "", named] = /^"?sep=(.)"?\r?\n/i.exec(source) ?? [];
  const text = clean(source.slice(hint.length));
  const rows = rowsOf(text, named ?? delimiterOf(text));

  // Lines of one cell above a wider table are its title, not its header.
  const headerAt = rows.slice(0, 10).findIndex((row) => row.length > 1);
  const titles = rows.splice(0, Math.max(headerAt, 0)).map(([title = ""]) => escapeParagraph(title));
  return { kind: "document", markdown: rows.length > 0 ? [...titles, table(rows)].join("\n\n") : "", locators: [] };
}

function rowsOf(text: string, delimiter: string, count?: number): string[][] {
  try {
    return parse(text, { delimiter, to: count, relax_quotes: true, relax_column_count: true, ltrim: true })
      .map((row) => row.map(cleanLine))
      .map((row) => row.slice(0, row.findLastIndex(Boolean) + 1))
      .filter((row) => row.length > 0);
  } catch (error) {
    if (count) return [];
    throw new NovaError(`it is not valid CSV (${messageOf(error)}). Mend that line, or export it again.`);
  }
}

/** The delimiter that splits the most of the first rows alike. */
function delimiterOf(text: string): string {
  const scores = DELIMITERS.map((delimiter) => {
    const widths = rowsOf(text, delimiter, SAMPLE_ROWS).map((row) => row.length);
    return widths.filter((width) => width > 1).length;
  });
  const best = Math.max(...scores);
  return (best > 0 && DELIMITERS[scores.indexOf(best)]) || ",";
}
