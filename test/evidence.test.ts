import { expect, test } from "vitest";
import { research } from "./support/research.ts";
import { startSearch } from "./support/search.ts";
import { workspace } from "./support/workspace.ts";

async function sectionsFor(outline, files) {
  const brief = `## Outline\n\n${outline}\n\n## Sources\n\n- notes/\n`;
  const notes = Object.entries(files).map(([name, text]) => [`tea/notes/${name}.md`, text]);
  const { sections } = await research(workspace({ "tea/article_guideline.md": brief, ...Object.fromEntries(notes) }));
  return sections.map(({ quotes, gaps }) => ({ quotes: quotes.map(({ text }) => text), gaps }));
}

test("one rare word in passing is no evidence", async () => {
  const files = { a: "The samovar stood by the door. Nobody had ever used the samovar for anything at all." };
  expect(await sectionsFor("- Samovar prices", files)).toEqual([{ quotes: [], gaps: ["Samovar prices"] }]);
});

test("another language's function words are no evidence", async () => {
  const files = { a: "Die Lieferung der Geräte ist die Aufgabe der Firma, die in der Regel auch die Wartung macht." };
  const [section] = await sectionsFor("- Die Geschichte der Dampfmaschine", files);
  expect(section).toEqual({ quotes: [], gaps: ["Die Geschichte der Dampfmaschine"] });
});

test("a question of how much gets the figure first, and no sentence that only announces it", async () => {
  const files = {
    a: "# Kettle descaling saves\n\nDescaling a kettle saves power, and descaling saves the kettle too.",
    b: "A study of many homes over several years found that descaling a kettle saves 12% of its power.",
    c: "Let's explore what descaling a kettle saves.",
  };
  const [{ quotes }] = await sectionsFor("- How much descaling a kettle saves", files);
  expect(quotes).toEqual([files.b, files.a.split("\n\n")[1]]);
});

test("a conclusion with a subtitle is not filled with quotes", async () => {
  const files = {
    a: "A samovar keeps oolong warm for hours on end.",
    b: "Few would pour oolong from a samovar today.",
  };
  const [{ quotes }] = await sectionsFor("- Conclusion: oolong in a samovar", files);
  expect(quotes).toHaveLength(1);
});

test("an image is no quote", async () => {
  const files = { a: "[![Copper samovar](https://x.test/a.png)](https://x.test/shop)" };
  expect(await sectionsFor("- Copper samovar", files)).toEqual([{ quotes: [], gaps: ["Copper samovar"] }]);
});

test("a source that a point cites need not have the section's words, but must have the point's", async () => {
  const files = {
    "tea/cuts.md": "To get an ear, hold the blade at a shallow angle and score once along the loaf.",
    "tea/flour.md": "Bread flour has more protein than plain flour, which gives the dough its strength.",
  };
  const gapsWith = async (points) => {
    const brief = `## Shaping and baking\n\n${points}\n\n## Sources\n\n- cuts.md\n- flour.md\n`;
    return (await research(workspace({ ...files, "tea/article_guideline.md": brief }))).sections[0].gaps;
  };
  expect(await gapsWith("- scoring for an ear (cuts.md)")).toEqual([]);
  expect(await gapsWith("- scoring for an ear\n  - see ./cuts.md")).toEqual([]);
  expect(await gapsWith("- scoring for an ear (flour.md)")).toContain("scoring for an ear");
  expect(await gapsWith("- why protein matters, see flour.md and cuts.md")).toEqual([]);
  expect(await gapsWith("- steam injection. See also cuts.md.")).toContain("steam injection");
});

test("a run with no source, whose searches all failed, says why they did", async () => {
  const tavily = await startSearch("tavily", () => ({ status: 400, json: {} }));
  const work = workspace(
    { "tea/article_guideline.md": "## Samovar prices\n" },
    { services: { tavily: { url: tavily.url } } },
  );
  const { error } = JSON.parse((await work.nova("research", "tea", "--search", "tavily", "--json")).stdout);
  expect(error).toMatch(/every search failed.*\n.*400/);
});
