import * as fc from "fast-check";
import { expect, test } from "vitest";
import { bareSettings } from "../../test/support/sources.ts";
import { workspace } from "../../test/support/workspace.ts";
import { placesFor } from "../core/places.ts";
import { Gate } from "../host/gate.ts";
import { storedSources } from "./verify/stored.ts";
import { verify } from "./verify/verify.ts";
import { workflow } from "./workflow.ts";

const WORDS = [
  "oolong",
  "matcha",
  "samovar",
  "kettle",
  "the",
  "and",
  "Dr. Leaf",
  "3.5",
  "**bold**",
  "`a<b>`",
  "[a link](https://x.test/a_(b))",
  "<b>",
  "“so”",
  "naïve",
  "お茶",
  "🍵",
  "a_b",
  "[1]",
  "\\*",
  "&amp;",
  "…",
];
const words = (most) =>
  fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: most }).map((all) => all.join(" "));
const sentences = (most) =>
  fc.array(
    words(14).map((text) => `Then ${text}.`),
    { minLength: 1, maxLength: most },
  );
const block = fc.oneof(
  sentences(5).map((all) => all.join(" ")),
  sentences(60).map((all) => all.join("\n")),
  sentences(4).map((all) => all.map((text) => `- ${text}\n  - ${text}`).join("\n")),
  sentences(3).map((all) => `> ${all.join("\n> ")}`),
  sentences(70).map((all) => `\`\`\`py\n${all.join("\n")}\n\`\`\``),
  sentences(12).map((all) => `| kettle | b |\n|---|---|\n${all.map((text, at) => `| ${at} | ${text} |`).join("\n")}`),
  words(3).map((text) => `## ${text}`),
);
const source = fc
  .tuple(fc.array(block, { minLength: 1, maxLength: 6 }), fc.constantFrom("\n", "\r\n"))
  .map(([blocks, end]) => blocks.join("\n\n").replaceAll("\n", end));

test("every quote is in its stored source at its line, is given once, and passes verification", async () => {
  const brief = "## Oolong\n\n- Matcha kettle\n\n## Samovar\n\n## Kettle\n\n## Sources\n\n- notes/";
  let seen = 0;
  const property = fc.property(fc.array(source, { minLength: 1, maxLength: 3 }), async (texts) => {
    const work = workspace({
      "article_guideline.md": brief,
      ...Object.fromEntries(texts.map((text, at) => [`notes/${at}.md`, text])),
    });
    const settings = bareSettings({ places: placesFor(work.env) });
    const gate = new Gate([workflow({ settings, root: work.cwd, maxTokens: 3000 })], settings, { module: "test" });
    const { output } = await gate.call("research", { research_directory: "." });
    gate.close();

    const quotes = output.sections.flatMap((section) => section.quotes);
    for (const { text, source, line } of quotes) {
      const stored = work.read(output.sources.find(({ id }) => id === source).file);
      expect(
        stored
          .split("\n")
          .slice(line - 1, line - 1 + text.split("\n").length)
          .join("\n"),
      ).toContain(text);
    }
    expect(new Set(quotes.map(({ text }) => text)).size).toBe(quotes.length);
    const checked = verify(work.read("research.md"), output.file, work.cwd, storedSources(work.cwd));
    expect(
      [...checked.quotes, ...checked.links].filter(({ status }) => status !== "exact" && status !== "read"),
    ).toEqual([]);
    // A table is checked as its header and its rows.
    expect(checked.quotes).toHaveLength(quotes.length + quotes.filter(({ text }) => text.startsWith("|")).length);
    seen += quotes.length;
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
  expect(seen).toBeGreaterThan(200);
});
