import fc from "fast-check";
import { expect, test } from "vitest";
import { TermLines } from "./index/term-line.ts";
import { syncIndex } from "./indexing.ts";
import { PassageIndex } from "./passage-index.ts";
import { queryTerms, textTerms } from "./terms.ts";

const WORDS = [
  "tea",
  "kettle",
  "leaves",
  "water",
  "the",
  "max_results",
  "抹茶",
  "\n\n## Pot\n\n",
  "\n\n# Cup\n\n",
  "?",
];
const text = fc.array(fc.constantFrom(...WORDS), { maxLength: 25, size: "max" }).map((words) => words.join(" "));
const state = fc.dictionary(fc.constantFrom("a", "b", "c", "d"), text);

function sync(index, texts) {
  syncIndex(
    index,
    Object.entries(texts).map(([id, markdown]) => ({ id, version: markdown, markdown })),
  );
  const hits = (word) =>
    index
      .search(queryTerms(word), 1000)
      .map(({ document, start, score, text }) => [document, start, score, text].join());
  return WORDS.map((word) => hits(word).sort());
}

test("after any edits, the index answers as a fresh one does", () => {
  const property = fc.property(fc.array(state, { minLength: 2, maxLength: 6 }), (states) => {
    const [edited, fresh] = [new PassageIndex(":memory:"), new PassageIndex(":memory:")];
    expect(states.map((one) => sync(edited, one)).at(-1)).toEqual(sync(fresh, states.at(-1)));
    edited.close();
    fresh.close();
  });
  fc.assert(property, { seed: 5, numRuns: 100 });
});

test("the index is given the very terms that a query looks for", () => {
  const lines = new TermLines();
  const part = fc.oneof(
    fc.constantFrom(
      "C++",
      "C#",
      "a.b",
      "::",
      "-",
      "Größe",
      "getURL",
      "](x)",
      "ภาษาไทย",
      "漢字",
      " ",
      "ﬁ",
      "x".repeat(300),
    ),
    fc.string(),
    fc.string({ unit: "grapheme" }),
  );
  const property = fc.property(fc.array(part), (parts) => {
    const markdown = parts.join("");
    const { line, words } = lines.of("", markdown);
    expect(String(line).split(" ").slice(1)).toEqual(textTerms(markdown));
    expect(words).toBe(queryTerms(markdown).length);
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});
