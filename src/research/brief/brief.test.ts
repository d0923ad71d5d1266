import { describe, expect, test } from "vitest";
import { workspace } from "../../../test/support/workspace.ts";
import { parseBrief } from "./brief.ts";

const parse = (markdown) => parseBrief(markdown, import.meta.dirname);
const outline = (markdown) =>
  Object.fromEntries(
    parse(markdown)
      .sections.filter(({ topic }) => topic)
      .map(({ title, points }) => [title, points]),
  );
const targets = (markdown) => parse(markdown).references.map(({ target }) => target);

const COURSE = `## Global Context of the Lesson

### What We Are Planning to Share

A lesson on caching, with lots about latency.

### Who Is the Intended Audience

Junior engineers.

## Narrative Flow of the Lesson

- What problem are we learning to solve?

## Lesson Outline

1. Introduction
2. Why caches help
3. Evicting entries
4. Conclusion

## Section 1 - Introduction

- Quick reference to what we learned in the previous lessons.
- **Section length:** 100 words

## Section 2 - Why caches help (400 words)

- Explain locality of reference. Keep it short.
  - Temporal and spatial locality
- Add a Mermaid diagram of the memory hierarchy.
- Use a friendly tone, and avoid jargon.
- Do not cover distributed caches.
- Transition to eviction.

**Section length:** 400 words

## Section 3: Eviction policies

### LRU and its costs

Key points:
- Scan resistance, as in [this post](https://x.test/scan)
- See https://x.test/lru

Tone: technical

## Section 4 - Conclusion

Section length: 150 words

## Article Code

1. [Notebook](https://github.com/o/r/blob/main/n.ipynb)

## Golden Sources

- [Caches](https://x.test/gold)

## Other Sources

- https://x.test/other
`;

describe("the outline", () => {
  test("of a long course brief holds its topics and none of its directions", () => {
    expect(outline(COURSE)).toEqual({
      "Section 2 - Why caches help": ["Explain locality of reference.", "Temporal and spatial locality"],
      "Section 3: Eviction policies": ["LRU and its costs", "Scan resistance, as in this post"],
    });
    const marked = parse(COURSE).references.filter(({ marked }) => marked);
    expect(marked.map(({ target }) => target)).toEqual([
      "https://github.com/o/r/blob/main/n.ipynb",
      "https://x.test/gold",
    ]);
  });

  test.each([
    [
      "headings",
      "# Tea\n\nFor beginners.\n\n## Introduction\n\n## Oolong\n\n- Rolling\n\n## Matcha\n\n## Conclusion\n\n## References\n\n- a book",
    ],
    ["headings of the first level", "# Audience\n\nCooks\n\n# Oolong\n\n- Rolling\n\n# Matcha\n\n# Sources"],
    [
      "headings under an outline",
      "# Tea\n\n## Why tea matters to us\n\nBlah.\n\n## Outline\n\n### Oolong\nRolling\n### Matcha\n\n## Style guide\n\n- Oxford commas",
    ],
    [
      "a numbered list",
      "# Tea\n\n## Outline\n\n1. Introduction\n2. Oolong\n   - Rolling\n   - Length: 300 words\n3. Matcha (200 words)\n\n## Notes for the writer\n\nMention us.",
    ],
    [
      "a bare list",
      "# Tea\n\nAudience: cooks\nTone: light\n\n- Oolong\n  - Rolling\n- Matcha\n\nSources:\n- https://x.test",
    ],
    ["bold leads", "Outline:\n\n1. **Oolong**: Rolling\n2. **Matcha**\n"],
    ["bold lines", "**Audience**\n\nCooks\n\n**Oolong**\n- Rolling\n\n**Matcha**\n\n**Sources**\n- https://x.test"],
    ["a list and then headings", "# Tea\n\n## Contents\n\n1. Oolong\n2. Matcha\n\n## Oolong\n\n- Rolling\n"],
    [
      "a table",
      "## Outline\n\n| # | Section | Points |\n|---|---|---|\n| 1 | Oolong | Rolling |\n| 2 | Matcha | 200 words |",
    ],
    [
      "a word processor's text",
      "\ufeff---\r\ntitle: Tea\r\n---\r\n##Outline\r\n\r\n•\u00a0Oolong\r\n  ◦ Rolling\r\n• Matcha\r\n<!-- • Coffee -->",
    ],
    ["numbers with bullets that are not indented", "## Outline\n1. Oolong\n- Rolling\n2. Matcha"],
    ["numbers with bullets that are indented too little", "## Outline\n1. Oolong\n  * Rolling\n2. Matcha"],
    ["decimal numbers", "Outline\n1. Oolong\n1.1 Rolling\n2. Matcha"],
    ["letters", "Outline\n\nA. Oolong\n\na) Rolling\n\nB. Matcha"],
    [
      "pasted with no formatting",
      "BRIEF\nAudience:\tcooks\nBackground\nPeople ask.\nOutline\nI.\tIntroduction\nII.\tOolong\n•\tRolling\nIII.\tMatcha\nSEO keywords: tea\nSources\n•\ta book",
    ],
    ["a list under a plain title", "Article brief\n\n- Oolong\n  - Rolling\n- Matcha"],
    ["a list that an export escaped", "Outline\n\n1\\. Oolong\n\n\\- Rolling\n\n2\\. Matcha"],
    ["a list of tasks", "## Outline\n- [ ] Oolong\n  - [x] Rolling\n- [ ] Matcha"],
    ["full-width markers", "## 目次\n１．はじめに\n２．Oolong\n・Rolling\n３．Matcha"],
    [
      "named levels, among notes for the web",
      "## Outline\nH2: Oolong\n- Rolling\n- Keep it upbeat.\nH2: Matcha\n## Things to avoid\n- Buzz\n## Call to action\nSign up\n## Competitor articles",
    ],
    ["a symbol font's bullets", "\uf0b7\tOolong\no\tRolling\n\uf0b7\tMatcha"],
    [
      "in German",
      "# Tee\n## Hintergrund\nFür das Magazin.\n## Gliederung\n1. Einleitung\n2. Oolong\n   - Rolling\n   - Länge: 300 Wörter\n3. Matcha\n4. Fazit",
    ],
  ])("can be %s", (_, markdown) => {
    expect(outline(markdown)).toEqual({ Oolong: ["Rolling"], Matcha: [] });
  });

  test.each([
    "Sources of error",
    "Tone mapping",
    "Context windows",
    "Style transfer",
    "Background radiation",
    "Introduction to Rust",
    "Conclusion: choosing a database",
    "Short-term memory",
    "Use of voice assistants",
    "Open source language models",
    "End-to-end technical debt",
    "E. coli in leaves",
    "Give concrete figures for language models",
    "Pros and cons",
    "Hooks",
  ])("keeps %s, which only sounds like a direction", (title) => {
    expect(Object.keys(outline(`# Notes\n\n## ${title}\n\n## Matcha`))).toEqual([title, "Matcha"]);
    expect(outline(`## Matcha\n\n- ${title}`).Matcha).toHaveLength(1);
  });

  test.each([
    "Start with a personal story about a kettle.",
    "Provide a Mermaid diagram illustrating the process.",
    "Give step-by-step examples from the notebook.",
    "The reader should walk away feeling confident.",
    "Highlight the key takeaway in a callout box.",
    "Wrap up by connecting the lesson to the bigger picture.",
    "Please keep this part under 300 words",
    "Use the same example as in Section 2.",
    "Pros and cons:",
  ])("leaves out the direction: %s", (direction) => {
    expect(outline(`## Oolong\n\n- Rolling\n- ${direction}\n\n## Matcha`).Oolong).toEqual(["Rolling"]);
  });

  test("keeps the point that follows a reference to another section", () => {
    const brief = "## Oolong\n\n- Building on the previous section, explain rolling.\n\n## Matcha";
    expect(outline(brief).Oolong).toEqual(["explain rolling."]);
  });

  test("keeps an item's paragraphs with it, and takes no item from its code", () => {
    const brief = "Outline:\n\n10. Oolong\n\n    Rolling\n    ```\n    - a.b\n    ```\n11. Matcha";
    expect(outline(brief)).toEqual({ Oolong: ["Rolling"], Matcha: [] });
  });

  test.each(["How does tea oxidise?", "What is context?"])("is the title alone in the brief for %s", (question) => {
    expect(outline(`# ${question}\n`)).toEqual({ [question]: [] });
  });
});

describe("references", () => {
  test("are whole, and each is taken once", () => {
    const markdown = `[a](https://x.test/A_(b)), see https://x.test/a. And [b][r], <https://x.test>, (https://x.test/c),
https://x.test/a#part, https://x.test/a?utm_source=x, www.x.test/w and \`https://x.test/code\`, <a href="https://x.test/h">h</a>.

[r]: https://x.test/r`;
    const paths = ["/A_(b)", "/a", "/r", "", "/c"].map((path) => `https://x.test${path}`);
    expect(targets(markdown)).toEqual([...paths, "https://www.x.test/w", "https://x.test/code", "https://x.test/h"]);
  });

  test("end where Japanese text goes on", () => {
    expect(targets("詳細はhttps://x.test/aを参照。次に https://x.test/b、そして https://x.test/wiki/茶")).toEqual([
      "https://x.test/a",
      "https://x.test/b",
      "https://x.test/wiki/茶",
    ]);
  });

  test("are not examples, images, comments, e-mail addresses or the names of products", () => {
    const markdown =
      'Node.js, `Vue.js`, "Next.js", `package.json`, `/api/users`, and/or me@x.test ![a](https://x.test/a.png)\n<!-- https://x.test/old -->\n```\ncurl https://x.test/api\n```\nWrite "research.md".';
    expect(targets(markdown)).toEqual([]);
  });

  test("are not the system's folders that a sentence speaks of", () => {
    const brief = parse("## Mounts\n\n- What /usr and `/etc/` hold");
    expect([brief.references, brief.sections[0].points]).toEqual([[], ["What /usr and /etc/ hold"]]);
  });

  test("include a missing file that is plainly meant as one, so that it is reported", () => {
    expect(
      targets('Read "gone.md", `src/gone.py` and [it](gone%20too.pdf#page=2).\n\n## Sources\n\n- lost.py\n- drafts/'),
    ).toEqual(["gone.md", "src/gone.py", "gone too.pdf", "lost.py", "drafts/"]);
  });
});

test("the same brief is read anew once a file that it names exists", () => {
  const work = workspace();
  const markdown = "# Tea\n\nCompare with notes.md in the text.\n";
  expect(parseBrief(markdown, work.cwd).references).toEqual([]);
  work.write({ "notes.md": "Tea." });
  expect(parseBrief(markdown, work.cwd).references).toMatchObject([{ target: "notes.md" }]);
});

test("a file whose name has spaces is found in the middle of a sentence", () => {
  const work = workspace({ "flour table.csv": "a", "table.csv": "a", "My Notes/call (Marta).txt": "a" });
  const { references, sections } = parseBrief(
    "# Bread\n\n## Flour\n\n- Protein, as in flour table.csv and elsewhere\n- Heat (My Notes/call (Marta).txt).\n",
    work.cwd,
  );
  expect(references.map(({ target }) => target)).toEqual(["flour table.csv", "My Notes/call (Marta).txt"]);
  expect(sections.at(-1).points.join()).not.toMatch(/csv|Marta/);
});
