// Finds the quotations and links in a document.
import MarkdownIt, { type Token } from "markdown-it";
import { wordsOf } from "../../knowledge/terms.ts";
import { withoutLinks } from "../../knowledge/wording.ts";
import { REPORT_MARK } from "../names.ts";

/** Fewer words in quotation marks are a term or a title more often than a quotation. */
const FEWEST_WORDS = 4;
/** A link that begins this soon after a quotation is its citation. */
const NEAR = 40;
const IN_QUOTES =
  /"([^"]+)"|“([^“”]+)”|„([^“”]+)[“”]|«([^»]+)»|(?<![\p{L}\p{N}])['‘](\S(?:[^'‘’]|['’](?=\p{L}))*)['’](?![\p{L}\p{N}])/gu;
const NOT_PROSE = /`[^`]*`|<[^<>]*>|(?<=\]\()(?:[^()]|\([^()]*\))*(?=\))/g;
const ATTRIBUTION = /^(?:[—–―]|--|\(?source:)/i;

export interface Quotation {
  line: number;
  /** As Markdown, or as it stands if it is code. */
  text: string;
  isCode?: boolean;
  /** The link that says where it is from. */
  cites?: string;
}

export interface Link {
  line: number;
  href: string;
  /** It stands inside a block quote, so it may be the source's own. */
  isQuoted: boolean;
}

const parser = new MarkdownIt({ html: true, linkify: true });
parser.normalizeLink = (url) => url;

function hrefsIn(tokens: Token[]): string[] {
  return tokens.flatMap(({ type, attrs, content }) => {
    if (type === "link_open") return String(attrs?.[0]?.[1]);
    return type.startsWith("html")
      ? Array.from(content.matchAll(/<a\s[^>]*href=["']([^"']+)/gi), ([, href = ""]) => href)
      : [];
  });
}

/** Of research.md, only the evidence and the source list claim anything. The lines keep their numbers. */
function claimsOfReport(markdown: string): string {
  let isClaim = true;
  let inFullTexts = false;
  const lines = markdown.split("\n").map((line) => {
    inFullTexts ||= line === "## Research Results";
    if (/^#{2,3} /.test(line)) isClaim = line !== "## Overview";
    if (/^\*\*(Gap\.|Questions)/.test(line)) return "";
    if (inFullTexts || !isClaim || /^#|^- |^Its evidence is/.test(line)) return "";
    // Titles, questions and the brief's points may have quotation marks of their own.
    return /^(— \[\d+\]|\d+\.) /.test(line)
      ? line.replace(/["“”„«»'‘’]/g, (mark, at) => (/\]\([^)]*$|<[^>]*$/.test(line.slice(0, at)) ? mark : ""))
      : line;
  });
  return lines.join("\n");
}

export function claimsIn(document: string): { quotations: Quotation[]; links: Link[] } {
  const markdown = document.includes(REPORT_MARK) ? claimsOfReport(document) : document;
  const env = {};
  // Front matter is no claim. A footnote's text is, where the parser would take it for the target of a link.
  const source = markdown
    .replace(/^---\n[\s\S]*?\n---\n/, (all) => all.replace(/[^\n]/g, ""))
    .replace(/^\[(\^[^\]]+)\]:/gm, "($1)");
  const tokens = parser.parse(source, env);
  const firstLink = (text: string): string | undefined => hrefsIn(parser.parseInline(text, env)[0]?.children ?? [])[0];
  const quotations: Quotation[] = [];
  const links: Link[] = [];
  let depth = 0;
  let line = 1;
  /** The pieces of the block quote that is open, or has just closed. */
  let block: Quotation[] = [];
  let isCallout = false;

  function addInline(text: string): void {
    const masked = text.replace(NOT_PROSE, (part) => part.replace(/["“”„«»'‘’]/g, " "));
    for (const { 0: all, index } of masked.matchAll(IN_QUOTES)) {
      const quoted = text.slice(index + 1, index + all.length - 1);
      if (wordsOf(quoted).length < FEWEST_WORDS && !/[\p{sc=Han}\p{sc=Hiragana}]{6}/u.test(quoted)) continue;
      const after = text.slice(index + all.length);
      const isLinkText = after.startsWith("](") && text[index - 1] === "[";
      const isNear = new RegExp(`^[^.!?"“]{0,${NEAR}}?(\\[|<?https?:)`).test(after);
      const cites = isLinkText ? firstLink(`[a${after}`) : isNear ? firstLink(after.slice(0, 2000)) : undefined;
      quotations.push({ line: line + text.slice(0, index).split("\n").length - 1, text: quoted, cites });
    }
  }

  function addLinks({ content, children }: Token, isQuoted: boolean): void {
    let from = 0;
    for (const href of hrefsIn(children ?? [])) {
      from = Math.max(from, content.indexOf(href, from));
      links.push({ line: line + content.slice(0, from).split("\n").length - 1, href, isQuoted });
    }
  }

  function addBlockText(token: Token): void {
    isCallout ||= block.length === 0 && /^(\[!\w+\]|\*\*(note|tip|warning)\b)/i.test(token.content);
    const lines = token.content.split("\n");
    const signed = lines.findIndex((one, at) => ATTRIBUTION.test(one) && (at > 0 || block.length > 0));
    const text = (depth > 0 && !isCallout ? lines.slice(0, signed < 0 ? undefined : signed) : []).join("\n");
    // `> "Words." (Author)` is a quotation with its credit on the same line.
    const [, inMarks, credit = ""] = /^[*_]*["“]([^"“”]+)["”][*_]*(\s*(?:[—–([]|--).*)?$/s.exec(text) ?? [];
    if (wordsOf(withoutLinks(text)).length > 0) block.push({ line, text: inMarks ?? text });
    if (text) quotations.push(...block.slice(-1).filter((piece) => !quotations.includes(piece)));
    else if (signed < 0) addInline(token.content);
    const cites = firstLink(signed < 0 ? credit : lines.slice(signed).join(" "));
    if (cites) for (const piece of block) piece.cites ??= cites;
    addLinks(token, Boolean(text) && !cites);
  }

  /** The header and the rows need not be neighbours in the source, but the cells of each must be. */
  function addTablePart(from: number): void {
    const end = tokens.findIndex(({ tag, nesting }, at) => at > from && tag === tokens[from]?.tag && nesting === -1);
    const cells = tokens.splice(from + 1, end - from).filter(({ type }) => type === "inline");
    const piece = { line, text: cells.map(({ content }) => content).join(" | ") };
    if (wordsOf(piece.text).length === 0) return;
    block.push(piece);
    quotations.push(piece);
  }

  for (const [at, token] of tokens.entries()) {
    if (token.map) line = token.map[0] + 1;
    if (token.tag === "blockquote") {
      depth += token.nesting;
      if (depth === 1 && token.nesting === 1) block = [];
      if (depth === 0) isCallout = false;
    } else if (depth > 0 && !isCallout && (token.type === "thead_open" || token.type === "tbody_open")) {
      addTablePart(at);
    } else if (token.type === "inline") {
      addBlockText(token);
      if (depth === 0) block = [];
    } else if (token.type === "html_block") {
      for (const href of hrefsIn([token])) links.push({ line, href, isQuoted: false });
      addInline(token.content.replace(/<!--[\s\S]*?-->/g, ""));
    } else if (token.tag === "code" && depth > 0 && !isCallout) {
      const piece = { line, text: token.content, isCode: true };
      block.push(piece);
      quotations.push(piece);
    }
  }
  return { quotations, links };
}
