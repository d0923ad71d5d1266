import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { NovaError } from "../../core/errors.ts";
import { readHtml } from "./read.ts";

const TAGS =
  "p div span a b i ul ol li table tr td th pre code h1 h2 blockquote sup math mi svg article main br img hr".split(
    " ",
  );
const ATTRIBUTES = [
  "",
  "",
  ' href="#n"',
  ' id="n"',
  ' href="/x" src="/y"',
  ' class="post-body"',
  " colspan=99999 rowspan=-1",
  ' footnote="x"',
  ' language="`"',
];
const tag = fc.constantFrom(...TAGS);
const soup = fc.array(
  fc.oneof(
    fc.tuple(tag, fc.constantFrom(...ATTRIBUTES)).map(([name, attributes]) => `<${name}${attributes}>`),
    tag.map((name) => `</${name}>`),
    fc.constantFrom(
      "1",
      "word ",
      "\n",
      "\r",
      "```",
      "~~~",
      "&lt;script&gt;",
      "&#27;",
      "\0",
      "<",
      "|",
      "A sentence that is long enough to count as prose. ",
    ),
  ),
  { maxLength: 60, size: "max" },
);

test("tag soup gives sound Markdown or a reason", async () => {
  const parser = new MarkdownIt({ html: true });
  await fc.assert(
    fc.property(soup, (pieces) => {
      let markdown = "";
      try {
        markdown = readHtml(pieces.join(""), "https://site.test/").markdown;
      } catch (error) {
        return void expect(error).toBeInstanceOf(NovaError);
      }
      expect(markdown.trim()).not.toBe("");
      expect(markdown).not.toMatch(/[^\P{Cc}\n\t]/u);
      const tokens = parser.parse(`${markdown}\n\n# end`, {});
      expect(tokens.at(-2).content, markdown).toBe("end");
      const types = tokens.flatMap((token) => [token, ...(token.children ?? [])]).map(({ type }) => type);
      expect(
        types.filter((type) => type.startsWith("html")),
        markdown,
      ).toEqual([]);
    }),
    { seed: 4, numRuns: Number(process.env.RUNS ?? 2000) },
  );
});

test("text survives any nesting, in order", async () => {
  const opener = fc.constantFrom("<div>", "<b>", "<span>", "<blockquote>", "<ul><li>", "<table><tr><td>", "<font>");
  await fc.assert(
    fc.property(fc.array(opener, { minLength: 1, maxLength: 3 }), (openers) => {
      const { markdown } = readHtml(
        `<p>first</p>${openers.join("").repeat(10_000)}middle${"</x></div>".repeat(10_000)}<p>last</p>`,
      );
      expect(markdown.match(/[a-z]+/g)).toEqual(["first", "middle", "last"]);
      expect(markdown.length).toBeLessThan(200);
    }),
    { seed: 4, numRuns: 12 },
  );
});

test("a page past the limit on elements is refused", () => {
  expect(() => readHtml("<br>".repeat(2_000_001))).toThrow("2 million elements");
});

test("paragraphs in elements that are never closed are all kept", () => {
  const lines = Array.from(
    { length: 2000 },
    (_, index) => `Paragraph ${index} is one of very many, each inside the last.`,
  );
  expect(readHtml(lines.map((line) => `<div>${line}`).join("")).markdown).toBe(lines.join("\n\n"));
});
