import * as fc from "fast-check";
import { expect, test } from "vitest";
import { TermIds } from "./index/term-ids.ts";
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

test("after any edits, the index answers as a fresh one does", async () => {
  const property = fc.property(fc.array(state, { minLength: 2, maxLength: 6 }), (states) => {
    const [edited, fresh] = [new PassageIndex(":memory:"), new PassageIndex(":memory:")];
    expect(states.map((one) => sync(edited, one)).at(-1)).toEqual(sync(fresh, states.at(-1)));
    edited.close();
    fresh.close();
  });
  await fc.assert(property, { seed: 5, numRuns: 100 });
});

test("many small edits leave few segments, which are mostly up to date", () => {
  const index = new PassageIndex(":memory:");
  const texts = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [at, `tea ${at}`]));
  sync(index, texts);
  for (const id of Object.keys(texts)) {
    texts[id] = `kettle ${id}`;
    syncIndex(
      index,
      Object.entries(texts).map(([id, markdown]) => ({ id, version: markdown, markdown })),
    );
  }
  const { segments, passages } = index.file
    .sql("SELECT count(*) AS segments, sum(passages) AS passages FROM segments")
    .get();
  expect([index.count("tea"), index.count("kettl")]).toEqual([0, 200]);
  expect(passages).toBeLessThan(2 * 200);
  expect(segments).toBeLessThan(8);
});

test("the index is given the very terms that a query looks for", async () => {
  const ids = new TermIds();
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
    const terms = [];
    const words = ids.walk(markdown, (id) => terms.push(ids.terms[id]));
    expect(terms).toEqual(textTerms(markdown));
    expect(words).toBe(queryTerms(markdown).length);
  });
  await fc.assert(property, { seed: 5, numRuns: 1000 });
});
