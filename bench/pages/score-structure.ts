// Counts the structure that survives in Markdown, against the HTML. It shares no code with Nova's reader.
import { parseHTML } from "linkedom";
import MarkdownIt from "markdown-it";
import type { Page } from "./sets.ts";

export const STRUCTURES = ["code", "language", "tables", "headings"] as const;
export type Structure = (typeof STRUCTURES)[number];

interface Expected {
  code: { text: string; language?: string }[];
  tables: string[][];
  headings: string[];
}

const markdown = new MarkdownIt({ html: true });
const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
const ALIASES: Record<string, string> = {
  js: "javascript",
  ts: "typescript",
  py: "python",
  sh: "bash",
  shell: "bash",
  yml: "yaml",
};
const canonical = (language: string) => ALIASES[language.toLowerCase()] ?? language.toLowerCase();

/** The code blocks, tables and headings of the HTML whose text is in the labelled content. */
export function expectedOf(page: Page): Expected {
  const { document } = parseHTML(page.html);
  const truth = letters(page.text);
  const truthLines = new Set(page.text.split("\n").map(letters));
  const all = (selector: string, root: ParentNode = document) => [...root.querySelectorAll(selector)];
  const textOf = (element: Element) => letters(element.textContent ?? "");
  const code = all("pre").map((pre) => ({ text: textOf(pre), language: declaredLanguage(pre) }));
  const tables = all("table")
    .filter((table) => !table.querySelector("table, pre") && all("tr", table).length > 1)
    .map((table) => all("td, th", table).map(textOf).filter(Boolean));
  const headings = all("h2, h3, h4, h5, h6").map(textOf);
  return {
    code: code.filter(({ text }) => text.length >= 10 && truth.includes(text)),
    tables: tables.filter((cells) => cells.length >= 4 && shareIn(truth, cells) >= 0.8),
    headings: [...new Set(headings)].filter((text) => text && truthLines.has(text)),
  };
}

function declaredLanguage(pre: Element): string | undefined {
  for (const element of [pre.querySelector("code"), pre, pre.parentElement, pre.parentElement?.parentElement]) {
    const name =
      element?.getAttribute("data-language") ??
      element?.getAttribute("data-lang") ??
      /(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush: ?)([\w+#-]+)/.exec(
        element?.getAttribute("class") ?? "",
      )?.[1];
    if (name && !/^(?:none|default|text|txt|plain|plaintext)$/i.test(name)) return canonical(name);
  }
  return undefined;
}

const shareIn = (text: string, parts: string[]) => parts.filter((part) => text.includes(part)).length / parts.length;

/** For each expected item, whether the Markdown has it as that kind of block. */
export function keptOf(expected: Expected, output: string): Record<Structure, boolean[]> {
  const { document } = parseHTML(`<html><body>${markdown.render(output)}</body></html>`);
  const texts = (selector: string) =>
    [...document.querySelectorAll(selector)].map((block) => letters(block.textContent ?? ""));
  const [code, tables, headings] = [texts("pre > code"), texts("table"), texts("h1, h2, h3, h4, h5, h6")];
  const languages = [...document.querySelectorAll("pre > code")].map((block) =>
    canonical(block.className.slice("language-".length)),
  );
  return {
    code: expected.code.map(({ text }) => code.some((block) => block.includes(text))),
    language: expected.code
      .filter(({ language }) => language)
      .map(({ text, language }) => code.some((block, index) => block.includes(text) && languages[index] === language)),
    tables: expected.tables.map((cells) => tables.some((table) => shareIn(table, cells) >= 0.8)),
    headings: expected.headings.map((text) => headings.includes(text)),
  };
}
