import MarkdownIt, { type Token } from "markdown-it";
import { lineStarts } from "./sentences.ts";

/** A leaf of a Markdown text. Offsets are indexes into that text. */
export interface Block {
  /** `markup` is raw HTML, which can be searched but is no prose. */
  kind: "heading" | "prose" | "code" | "table" | "markup";
  /** Where its first line begins, with any list marker, opening fence or table header. */
  from: number;
  /** Its content: a paragraph's words, the lines between the fences, or a table's rows below the header. */
  start: number;
  end: number;
  /** A heading's depth. */
  level?: number;
  /** The lines that the content needs above it in order to stand alone: the opening fence, or the table header. */
  opener?: string;
}

const parser = new MarkdownIt({ html: true }).disable(["inline", "text_join"]);

export function blocksOf(markdown: string): Block[] {
  const starts = lineStarts(markdown);
  const startOf = (line: number): number => starts[line] ?? markdown.length;
  const endOf = (line: number): number => (starts[line + 1] ?? markdown.length + 1) - 1;

  function blockFrom(token: Token, next: Token | undefined, [first, after]: [number, number]): Block | undefined {
    const from = startOf(first);
    const end = endOf(after - 1);
    switch (token.type) {
      case "heading_open":
      case "paragraph_open": {
        const content = next?.content ?? "";
        const lines = markdown.slice(from, end);
        const start = lines === content ? from : from + Math.max(0, lines.indexOf(content.split("\n", 1)[0] ?? ""));
        if (token.type === "paragraph_open") return { kind: "prose", from, start, end: from + lines.trimEnd().length };
        return { kind: "heading", from, start, end: start + content.length, level: Number(token.tag.slice(1)) };
      }
      case "fence": {
        const lines = lineStarts(token.content.replace(/\n$/, "")).length;
        const opener = token.markup + token.info;
        return token.content
          ? { kind: "code", from, start: startOf(first + 1), end: endOf(first + lines), opener }
          : undefined;
      }
      case "code_block":
        return { kind: "code", from, start: from, end };
      case "table_open":
        if (after - first <= 2) return { kind: "prose", from, start: from, end: endOf(first) };
        return { kind: "table", from, start: startOf(first + 2), end, opener: markdown.slice(from, endOf(first + 1)) };
      case "html_block":
        return { kind: "markup", from, start: from, end };
    }
    return undefined;
  }

  const tokens = parser.parse(markdown, {});
  const blocks: Block[] = [];
  tokens.forEach((token, at) => {
    const block = token.map && blockFrom(token, tokens[at + 1], token.map);
    if (block) blocks.push(block);
  });
  return blocks;
}

/** Its opener without the marks of any list or quotation around it. Indented code is given a fence. */
export function bareOpener({ kind, opener }: Block): string | undefined {
  if (kind === "code") return /`{3,}|~{3,}/.exec(opener ?? "")?.[0] ?? "`````";
  return opener?.replace(/^[>\s]+/gm, "");
}
