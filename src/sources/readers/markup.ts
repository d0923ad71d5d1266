// The pieces of Markdown that several readers write.
import { withoutImages, withoutLinks } from "../../core/links.ts";
import { oneLine } from "../../core/text.ts";
import type { Content, Locator } from "../document.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colour codes, then every control but tab and \n
const CONTROLS = /\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]/g;

/** Text with `\n` line ends and no control characters. It has the lines that it had. */
export function clean(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(CONTROLS, "");
}

/** On one line, and with no control characters. */
export function cleanLine(text: string): string {
  return clean(oneLine(text)).trim();
}

/** A code block, with a fence longer than any inside it. */
export function fence(code: string, language = ""): string {
  let longest = 2;
  for (const [run] of code.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const marks = "`".repeat(longest + 1);
  return `${marks}${language}\n${code}\n${marks}`;
}

/** Keeps plain text from being read as HTML, a link, code or emphasis, with as few backslashes as will do. */
export function escapeInline(text: string): string {
  return text.replace(
    /\\(?=[!-/:-@[-`{-~])|`|<(?=[a-z/!?])|\](?=\()|&(?=#?\w{1,32};)|(?<! )\*|\*(?! )|\b_|_\b/gi,
    "\\$&",
  );
}

/** As `escapeInline`, for a line that must not open a heading, a quote, a list or a fence either. */
export function escapeParagraph(text: string): string {
  return escapeInline(text).replace(/^(?:#{1,6} |>|[-+] |-{3}|~{3}|\[(?=[^\]]*\]:))/, "\\$&");
}

/** A table of plain-text cells, whose first row is its header. */
export function table(rows: string[][]): string {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const line = (cells: string[]) => `| ${cells.map((cell) => escapeInline(cell).replaceAll("|", "\\|")).join(" | ")} |`;
  const header = Array.from({ length: width }, (_, column) => rows[0]?.[column] ?? "");
  return [line(header), line(header.map(() => "---")), ...rows.slice(1).map(line)].join("\n");
}

/** Joins parts with blank lines, and notes where each begins. Blank parts are left out. */
export function joinLocated(parts: [string, Omit<Locator, "offset">][]): Pick<Content, "markdown" | "locators"> {
  const locators: Locator[] = [];
  let markdown = "";
  for (const [text, place] of parts) {
    if (!text) continue;
    if (markdown) markdown += "\n\n";
    locators.push({ offset: markdown.length, ...place });
    markdown += text;
  }
  return { markdown, locators };
}

/** The fields that have a value, each on one line. */
export function metadata(fields: Partial<Record<"title" | "author" | "date", string>>): typeof fields {
  const entries = Object.entries(fields).map(([name, value]) => [name, cleanLine(value ?? "")]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** The ISO 8601 date that a value opens with. */
export function isoDateOf(value: string | undefined): string | undefined {
  return /^[12]\d{3}(?:-(?:0[1-9]|1[0-2])(?:-[0-3]\d)?)?(?=$|[T\s])/.exec(value?.trim() ?? "")?.[0];
}

/** The plain text of the first heading outside code. */
export function firstHeading(markdown: string): string | undefined {
  const opening = markdown.slice(0, 20_000).replace(/^(```|~~~)[\s\S]*?^\1/gm, "");
  const found = /^#{1,6}[ \t]+(\S.{0,300})$|(?:^\n|(?<![\s\S]))(\S.{0,300})\n(?:={3,}|-{3,})[ \t]*$/m.exec(opening);
  const heading = found?.[1] ?? found?.[2];
  return (
    heading &&
    withoutLinks(withoutImages(heading))
      .replace(/(?<!\\)<\/?[a-z][^>]*>|\s#+\s*$|\{#[^}]*\}/g, "")
      .replace(/\\(\W|_)|[*`]/g, "$1")
  );
}
