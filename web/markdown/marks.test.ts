import * as fc from "fast-check";
import { expect, test } from "vitest";
import { marksFor } from "./marks.ts";
import { parse } from "./parse.ts";

function marked(markdown, text, start = markdown.indexOf(text)) {
  const line = markdown.slice(0, start).split("\n").length;
  return [...marksFor(parse(markdown), { text, line })].map(([leaf, range]) => ({
    line: leaf.line,
    text: leaf.text.slice(...range),
  }));
}
const words = (...given) =>
  marked(...given)
    .map(({ text }) => text)
    .join("");

test.each([
  [
    "One. Two **is [bold](https://a.example/x)** &amp; more. Three.",
    "Two **is [bold](https://a.example/x)** &amp; more.",
    "Two is bold & more.",
  ],
  ["> - First one.\n>   Second (and\n>   last) one. No more.", "Second (and\n>   last) one.", "Second (and last) one."],
  ["```py\na = 1\ntools[name](**args)\nb = 2\n```", "tools[name](**args)", "tools[name](**args)"],
  ["| a | b |\n| - | - |\n| x | 1 |\n| y | 2% |", "| y | 2% |", "y2%"],
  ["It ended. 1986. That was “late”. Yes.", "1986. That was “late”.", "1986. That was “late”."],
  ["前の文。𠮷野家は店です。次の文。", "𠮷野家は店です。", "𠮷野家は店です。"],
  ["Run it. `--force` skips checks. Stop.", "`--force` skips checks.", "--force skips checks."],
  ["See [the guide][g] first. Then go.\n\n[g]: https://a.example", "See [the guide][g] first.", "See the guide first."],
])("in %j, %j is marked", (markdown, text, shown) => {
  expect(words(markdown, text)).toBe(shown);
});

test("a draft's plain punctuation finds the source's own", () => {
  expect(words("No. It’s “hot”—very hot. Yes.", `It's "hot"-very hot`, 0)).toBe("It’s “hot”—very hot");
});

test("of words that come twice, the quoted ones are marked", () => {
  expect(marked("Same words.\n\nOther.\n\nSame words.", "Same words.", 21)).toEqual([{ line: 5, text: "Same words." }]);
});

test("a passage that begins in code and runs on into prose is found", () => {
  const text = "b = 2\n```\n\nSee [the guide](https://a.example).";
  const marks = marksFor(parse(`\`\`\`py\na = 1\n${text}`), { text, line: 3, opener: "```py" });
  expect([...marks.keys()].map((leaf) => leaf.text).join("")).toBe("b = 2\nSee the guide.");
});

test("other words on a passage's line are not marked in its place", () => {
  expect(marksFor(parse("Brew it at 95 degrees."), { text: "Brew it at 80 degrees.", line: 1 })).toBeUndefined();
});

test("any run of sentences is marked whole, and nothing else is", async () => {
  const word = fc.stringMatching(/^[a-zé]{1,6}$/);
  const style = fc.constantFrom("$&", "**$&**", "`$&`", "[$&](https://a.example/b)");
  const sentence = fc.array(fc.tuple(word, style), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.property(
      fc.array(sentence, { minLength: 1, maxLength: 6 }),
      fc.nat(),
      fc.constantFrom(" ", "\n"),
      (all, pick, joint) => {
        const from = pick % all.length;
        const written = all.map(
          (one, at) => `S${at} ${one.map(([text, form]) => text.replace(/.+/, form)).join(joint)}.`,
        );
        const shown = all.map((one, at) => `S${at} ${one.map(([text]) => text).join(" ")}.`);
        expect(words(written.join(joint), written.slice(from, from + 2).join(joint))).toBe(
          shown.slice(from, from + 2).join(" "),
        );
      },
    ),
    { seed: 9 },
  );
});
