import type { Content, Locator } from "../../document.ts";
import { escapeInline, escapeParagraph, fence, table } from "../markup.ts";
import type { Block } from "./blocks.ts";
import type { Passage } from "./flow.ts";
import { boxAround, type Line, widthOf } from "./geometry.ts";
import type { LineEnd } from "./hyphens.ts";
import { BULLET } from "./paragraphs.ts";

/** Writes passages as Markdown, with a locator where each page's text begins. */
export function write(passages: Passage[], lineEnd: LineEnd): Pick<Content, "markdown" | "locators"> {
  const locators: Locator[] = [];
  let markdown = "";
  for (const passage of passages) {
    if (markdown) markdown += "\n\n";
    for (const [index, block] of passage.entries()) {
      if (block.page > (locators.at(-1)?.page ?? 0)) locators.push({ offset: markdown.length, page: block.page });
      const next = passage[index + 1]?.lines[0]?.text;
      const text = index > 0 ? escapeInline(textOf(block, lineEnd)) : markdownOf(block, lineEnd);
      markdown += next === undefined ? text : lineEnd(text, next);
    }
  }
  return { markdown, locators };
}

/** A block's plain text on one line. The dots that lead to a page number shrink to an ellipsis. */
export function textOf({ lines }: Block, lineEnd: LineEnd): string {
  return join(
    lines.map((line) => line.text),
    lineEnd,
  ).replace(/ ?(?:\. ?){5,}/g, " … ");
}

function join(lines: string[], lineEnd: LineEnd): string {
  return lines.map((line, index) => (index + 1 < lines.length ? lineEnd(line, lines[index + 1] ?? "") : line)).join("");
}

function markdownOf(block: Block, lineEnd: LineEnd): string {
  if (block.table) return table(block.table.map((row) => row.map((cell) => join(cell, lineEnd))));
  if (block.kind === "code") return fence(listingOf(block.lines));
  const text = textOf(block, lineEnd);
  if (block.kind === "heading") return `${"#".repeat(block.level ?? 1)} ${escapeInline(text)}`;
  return BULLET.test(text) ? `- ${escapeParagraph(text.replace(BULLET, "").trim())}` : escapeParagraph(text);
}

/** Code with its indentation and blank lines, which a PDF holds only as distances. */
function listingOf(lines: Line[]): string {
  const { left } = boxAround(lines);
  const longest = lines.flatMap((line) => line.spans).reduce((a, b) => (b.text.length > a.text.length ? b : a));
  const advance = Math.max(widthOf(longest) / longest.text.length, 0.4 * longest.size);
  return lines
    .map((line, index) => {
      let text = "";
      for (const span of line.spans) {
        const column = Math.min(Math.round((span.left - left) / advance), 200);
        text = `${text && `${text} `}`.padEnd(column) + span.text;
      }
      return line.top - (lines[index - 1]?.bottom ?? line.top) > 0.9 * line.size ? `\n${text}` : text;
    })
    .join("\n");
}
