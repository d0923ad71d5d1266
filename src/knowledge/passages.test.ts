import * as fc from "fast-check";
import { expect, test } from "vitest";
import { anchorsOf, trailOf } from "./anchors.ts";
import { passagesOf } from "./passages.ts";

const piece = fc.oneof(
  fc.constantFrom(
    "# A",
    "## Setup",
    "## Setup 2",
    "### A",
    "## 設定",
    "## !!",
    "```js",
    "```",
    "| a | b |\n| - | - |",
    "> quote",
    "- item",
    "",
    "===",
  ),
  fc.lorem({ maxCount: 40, mode: "sentences" }),
  fc.string({ unit: "grapheme" }).map((text) => text.replaceAll("\r", "")),
  fc.nat(6000).map((length) => "x".repeat(length)),
);
const markdown = fc.array(piece, { maxLength: 30 }).map((lines) => `Top\n\n${lines.join("\n")}`);
const namesIn = (text) => anchorsOf(passagesOf(text), "docs/My Notes.md");

test("the passages of any text are that text, and each has a name of its own", async () => {
  const property = fc.property(markdown, (text) => {
    const passages = passagesOf(text);
    expect(passages.map((passage) => passage.text).join("")).toBe(text);
    expect(new Set(namesIn(text)).size).toBe(passages.length);
    for (const name of namesIn(text)) expect(name).toMatch(/^[^\s#]+$/u);
  });
  await fc.assert(property, { seed: 5, numRuns: 200 });
});

test("a code block and a table stay whole, and a comment in code is no heading", () => {
  const code = `\`\`\`sh\n${"# a comment\nrun --now\n\n".repeat(70)}\`\`\``;
  const table = `| Plan | Price |\n| --- | --- |\n${"| Team | 49 dollars |\n".repeat(80)}`;
  const passages = passagesOf(`# Guide\n\n${"Some words. ".repeat(60)}\n\n${code}\n\n${table}`);
  expect(passages.filter(({ text }) => text.includes(code) || text.includes(table))).toHaveLength(2);
  expect(passages.map(({ headings }) => headings)).toEqual(passages.map(() => ["Guide"]));
});

test("names come from headings, parents and the file", () => {
  const long = `${"A sentence here. ".repeat(60)}\n\n`.repeat(2);
  const text = `Intro.\n\n# Linux\n\n## What's [new](x.md)\n\n${long}## Install\n\na\n\n# Mac\n\n## Install\n\nb\n\n## Install\n\nc\n\n## Other {#own-id}\n\nd`;
  expect(namesIn(text)).toEqual([
    "my-notes",
    "whats-new",
    "whats-new.2",
    "install",
    "mac-install",
    "mac-install~2",
    "own-id",
  ]);
});

test("a heading's HTML is in neither its name nor its trail", () => {
  const text = '# YAML <a href="https://example.com"><img src="b.svg" /></a>\n\na\n\n## `<img>` and Vec<T>\n\nb';
  expect(namesIn(text)).toEqual(["yaml", "img-and-vec-t"]);
  expect(trailOf(passagesOf(text)[1].headings)).toBe("YAML > `<img>` and Vec<T>");
});
