import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { destination, inert, literal } from "./inert.ts";

const viewer = new MarkdownIt({ html: true });
viewer.validateLink = () => true;
const PIECES = [
  "<script>",
  "</details>",
  "<!--",
  "<img src=x>",
  "![a](https://x.test/a.png)",
  "[a](javascript:b)",
  "[1]: https://x.test",
  "[a](https://x.test/`)",
  "<https://x.test>",
  "<vbscript:a>",
  "`",
  "``",
  "```",
  "~~~",
  "\\",
  "|",
  "|---|",
  "> ",
  "- ",
  "# ",
  "===",
  "\n",
  "\n\n",
  "    ",
  "!",
  "[",
  "]",
  "(",
  ")",
  ":",
  "&#106;",
  "*",
  "_",
  "word",
  " ",
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 25 }).map((pieces) => pieces.join(""));

test("a source's Markdown opens no tag, image or script link, and swallows nothing after it", async () => {
  const property = fc.property(hostile, (text) => {
    const html = viewer.render(`${inert(text)}\n\n## Ours [1]`);
    expect(html).not.toMatch(/<(script|img|\/details|!--|h[123]>(?!Ours))|href="(javascript|vbscript)/);
    expect(html).toMatch(/<h2>Ours \[1\]<\/h2>\n$/);
  });
  await fc.assert(property, { seed: 1, numRuns: 5000 });
});

test("code, links and emphasis are left as they are", () => {
  const markdown =
    "Use `<div>` and *see* [this](https://x.test/a_b) if 1 < 2.\n\n```html\n<script>![a](b)</script>\n```";
  expect(inert(markdown)).toBe(markdown);
  expect(inert("![A chart](https://x.test/c.png) <b>")).toBe("[A chart](https://x.test/c.png) \\<b>");
});

test("plain text is shown as it is, and an address stays within its link", async () => {
  const property = fc.property(hostile, (text) => {
    const shown = text.replace(/\s+/g, " ").trim();
    expect(viewer.render(literal(text))).toBe(shown && `<p>${viewer.utils.escapeHtml(shown)}</p>\n`);
    expect(viewer.renderInline(`[a](${destination(`https://x.test/${text}`)})`)).toMatch(/^<a href="[^"]*">a<\/a>$/);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});
