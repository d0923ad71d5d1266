// A brief as a tree. Writers mark structure with headings, list items or a bare "Sources:", so all are one kind of node.
import MarkdownIt, { type Token } from "markdown-it";
import { withMarkdownLists } from "./lists.ts";

/** A run of text, and how the writer set it. */
export interface Span {
  kind: "text" | "bold" | "code" | "link";
  text: string;
  /** A link's target. */
  href?: string;
}

export interface Node {
  /** A label is a line that leads what follows it: one wholly in bold, or a short one that ends in a colon. */
  kind: "heading" | "label" | "item" | "line" | "code";
  spans: Span[];
  text: string;
  /** A heading's depth. */
  level?: number;
  children: Node[];
}

/** Text that an editor wrapped has longer lines than this, so a break after a shorter one was meant. */
const WRAPPED_LINE = 55;
/** Chinese and Japanese go straight on after an address. One that has such words in its path has a slash before them. */
const ADDRESS_IN_UNSPACED_TEXT = /https?:\/\/[!-~]*?(?:\w(?=\p{sc=Hiragana})|[!-~](?=[、。，）」]))/gu;
const FRONT_MATTER = /^---\n(?=[\w-]+:)[\s\S]*?\n---\n/;
const COMMENT = /(?<!`)<!--(?:(?!<!--)[\s\S])*?-->/g;
/** "H2: Oolong", as briefs for the web name their headings. It lies one level down, beneath an "Outline". */
const NAMED_LEVEL = /^[ \t]*H([2-4]): +/gm;
const OPENS_WITH_LABEL = /^\p{Lu}[\p{L} ]{1,24}:(\s|$)/u;

// Indented text in a brief is a list that was pasted in, not code. Addresses stay as they were written.
const parser = new MarkdownIt({ html: true, linkify: true }).disable(["code", "html_block"]);
parser.validateLink = () => true;
parser.normalizeLink = (url) => url;
parser.normalizeLinkText = (text) => text;

function titleIn(frontMatter: string): string {
  const title = /^title: *["']?(.*?)["']?$/m.exec(frontMatter)?.[1];
  return title ? `# ${title}\n` : "\n";
}

/** Mends what word processors and quick typing leave, and drops what was commented out. */
function tidied(markdown: string): string {
  return markdown
    .replace(/\r\n?/g, "\n")
    .replace(/[\u00a0\u202f]/g, " ")
    .replace(/[\u200b\ufeff]/g, "")
    .replace(FRONT_MATTER, titleIn)
    .replace(COMMENT, "")
    .replace(ADDRESS_IN_UNSPACED_TEXT, "$& ")
    .replace(NAMED_LEVEL, (_, level) => `${"#".repeat(Number(level) + 1)} `)
    .replace(/^(#{2,6})(?=\p{L})/gmu, "$1 ");
}

function linesOf(inline: Token): Span[][] {
  const lines: Span[][] = [[]];
  let link: Span | undefined;
  let bold = false;
  for (const token of inline.children ?? []) {
    const href =
      token.type === "link_open"
        ? String(token.attrGet("href"))
        : /^<a\s[^>]*href=["']([^"']+)/i.exec(token.content)?.[1];
    if (href !== undefined && token.type !== "code_inline") {
      link = { kind: "link", text: "", href };
      lines.at(-1)?.push(link);
    } else if (token.type === "link_close" || /^<\/a>$/i.test(token.content)) link = undefined;
    else if (token.tag === "strong") bold = token.nesting === 1;
    else if (token.tag === "br" || /^<br\s*\/?>$/i.test(token.content)) {
      if (link) link.text += " ";
      else lines.push([]);
    } else if (token.type === "text" || token.type === "code_inline") {
      if (link) link.text += token.content;
      else if (token.content)
        lines.at(-1)?.push({ kind: token.tag === "code" ? "code" : bold ? "bold" : "text", text: token.content });
    }
  }
  return lines;
}

const textOf = (spans: Span[]): string =>
  spans
    .map((span) => span.text)
    .join("")
    .replace(/\s+/g, " ")
    .trim();

function nodeOf(kind: Node["kind"], spans: Span[]): Node {
  return { kind, spans, text: textOf(spans), children: [] };
}

/** A paragraph's lines, with those that were only wrapped joined again. */
function unwrapped(lines: Span[][]): Span[][] {
  const joined: Span[][] = [];
  lines.forEach((line, at) => {
    const before = textOf(lines[at - 1] ?? []);
    const text = textOf(line);
    const goesOn = /^\p{Ll}/u.test(text)
      ? line[0]?.kind !== "link" && /\s/.test(before) && !before.endsWith(":")
      : before.length > WRAPPED_LINE;
    if (at > 0 && goesOn && !OPENS_WITH_LABEL.test(text)) joined.at(-1)?.push({ kind: "text", text: " " }, ...line);
    else joined.push([...line]);
  });
  return joined;
}

function isLabel({ spans, text }: Node): boolean {
  const isBold = spans.every((span) => span.kind === "bold" || /^[\s:]*$/.test(span.text));
  return text.length > 0 && text.length <= 80 && (isBold || /[:：]$/.test(text));
}

export function treeOf(markdown: string): Node {
  const root = nodeOf("heading", []);
  root.level = 0;
  const headings = [root];
  const items: Node[] = [];
  let label: Node | undefined;
  const parent = (): Node => items.at(-1) ?? label ?? headings.at(-1) ?? root;

  function addHeading(level: number, spans: Span[]): void {
    while ((headings.at(-1)?.level ?? 0) >= level) headings.pop();
    const heading = { ...nodeOf("heading", spans), level };
    headings.at(-1)?.children.push(heading);
    headings.push(heading);
    label = undefined;
  }

  function addLine(spans: Span[]): void {
    const line = nodeOf("line", spans);
    const item = items.at(-1);
    if (item && item.spans.length === 0) Object.assign(item, { spans, text: line.text });
    else if (!item && isLabel(line)) {
      label = { ...line, kind: "label" };
      headings.at(-1)?.children.push(label);
    } else {
      // A label that has had its list is over.
      if (!item && label?.children.some((child) => child.kind === "item")) label = undefined;
      parent().children.push(line);
    }
  }

  const tokens = parser.parse(withMarkdownLists(tidied(markdown)), {});
  let inTableBody = false;
  tokens.forEach((token, at) => {
    const opener = tokens[at - 1];
    if (token.tag === "tbody") inTableBody = token.nesting === 1;
    else if (token.tag === "li" || (token.tag === "tr" && inTableBody)) {
      const item = nodeOf("item", []);
      if (token.nesting === 1) parent().children.push(item);
      if (token.nesting === 1) items.push(item);
      else items.pop();
    } else if (token.type === "fence") parent().children.push(nodeOf("code", [{ kind: "text", text: token.content }]));
    else if (
      token.type !== "inline" ||
      opener?.tag === "th" ||
      (opener?.tag === "td" && /^\d*\.?$/.test(token.content))
    )
      return;
    else if (opener?.type === "heading_open" && items.length === 0)
      addHeading(Number(opener.tag.slice(1)), linesOf(token).flat());
    else unwrapped(linesOf(token)).forEach(addLine);
  });
  return root;
}
