import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { readHtml } from "../read.ts";

const markdownOf = (html, url = "https://site.test/a/b") => readHtml(html, url).markdown;
const encode = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

test.each([
  [
    "<p>One\n  paragraph,\nwrapped.</p><h2><b>Next</b> <a href='#next'>¶</a></h2><p>Two.</p>",
    "One paragraph, wrapped.\n\n## Next\n\nTwo.",
  ],
  ["<p>a<b> bold </b>b <i>it</i><i>alic</i> <del>gone</del></p>", "a **bold** b *italic* ~~gone~~"],
  ["<p>One<br>two<br><br>three</p>", "One  \ntwo\n\nthree"],
  ["<ol start=3><li>a<ul><li>b<li>c</ul><li><p>d<p>e</ol>", "3. a\n   - b\n   - c\n4. d\n\n   e"],
  ["<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"],
  ["<blockquote><p>a<p>b</blockquote>", "> a\n>\n> b"],
  ["<p>10<sup>6</sup> of H<sub>2</sub>O on the 2<sup>nd</sup>, x<sup>n+1</sup></p>", "10⁶ of H₂O on the 2nd, x^(n+1)"],
  ["<p>Use <code>a`b</code> and <kbd>Ctrl</kbd>.</p>", "Use ``a`b`` and `Ctrl`."],
  [
    "<p>See <a href='../c d'>this</a>, <a href='javascript:go()'>that</a>.</p>",
    "See [this](https://site.test/c%20d), that.",
  ],
  ["<base href='/x/'><p>See <a href='A_(b)'>[1]</a> too.</p>", "See [[1]](https://site.test/x/A_(b)) too."],
  [
    "<p>A <img alt=cat src='data:image/gif;base64,AA' data-src=/cat.png><img src='data:,x'></p>",
    "A ![cat](https://site.test/cat.png)",
  ],
  [
    "<table><caption>Sizes</caption><tr><th>a<th colspan=2>b<tr><td rowspan=2>x|y<td>1<td>2<tr><td>3<td><p>4<p>5</table>",
    "Sizes\n\n| a | b |  |\n| --- | --- | --- |\n| x\\|y | 1 | 2 |\n|  | 3 | 4 5 |",
  ],
  ["<table><tr><td><p>Only layout.</p><p>Two.</p></table>", "Only layout.\n\nTwo."],
])("%s", (html, expected) => {
  expect(markdownOf(html)).toBe(expected);
});

test("relative links stay as written in a file", () => {
  expect(readHtml("<p>See <a href='docs/a.html'>this</a> page.</p>").markdown).toBe("See [this](docs/a.html) page.");
});

test.each([
  "snake_case and 2 * 3 * 4",
  "a < b > c & d",
  "C:\\Users\\me",
  "[sic] (really)",
  "#1 costs $5, or $6*",
  "1.5 - 2",
])("%s needs no backslash", (text) => expect(markdownOf(`<p>${encode(text)}</p>`)).toBe(text));

test("any text, in any inline markup, is parsed back as that text and never as HTML", async () => {
  const parser = new MarkdownIt({ html: true });
  const piece = fc.constantFrom(..."ab1 *_`~[]()<>!#-+.\\&|=:", " ", "amp;", "<b>", "```", "](x)", "1. ");
  const text = fc.array(piece, { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(""));
  const span = fc.tuple(fc.constantFrom("span", "span", "b", "i", "del", "code", "a"), text);
  await fc.assert(
    fc.property(fc.array(span, { minLength: 1, maxLength: 4 }), (spans) => {
      const expected = spans
        .map(([, words]) => words)
        .join("")
        .replace(/\s/g, "");
      fc.pre(expected !== "");
      const html = spans.map(([tag, words]) => `<${tag} href="/x">${encode(words)}</${tag}>`).join("");
      const markdown = markdownOf(`<p>${html}</p>`);
      const tokens = parser.parse(markdown, {});
      expect(
        tokens.map(({ type }) => type),
        markdown,
      ).toEqual(["paragraph_open", "inline", "paragraph_close"]);
      const inline = tokens[1].children;
      expect(
        inline.filter(({ type }) => type === "html_inline" || type === "image"),
        markdown,
      ).toEqual([]);
      expect(
        inline
          .map(({ content }) => content)
          .join("")
          .replace(/\s/g, ""),
        markdown,
      ).toBe(expected);
    }),
    { seed: 4, numRuns: Number(process.env.RUNS ?? 3000) },
  );
});
