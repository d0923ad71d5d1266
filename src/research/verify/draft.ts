// Finds the quotations and links in a document.
import MarkdownIt, { type Token } from "markdown-it";
import { withoutLinks } from "../../core/links.ts";
import type { Span } from "../../knowledge/sentences.ts";
import { wordsOf } from "../../knowledge/terms.ts";
import { REPORT_MARK } from "../names.ts";
import { spansInMarks } from "./marks.ts";
import { claimsOfReport } from "./report.ts";

/** A link or a footnote mark that begins this soon after a quotation, in the same sentence, is its citation. */
const CITATION_FOLLOWS = /^[^.!?"“]{0,40}?(?=\[|<?https?:|[.!?]\[\^)[.!?]?/;
const LONGEST_LINK = 2000;
const ATTRIBUTION = /^(?:[—–―]|--|\(?source:)/i;
/** `"Words." (Author)`: a block quote with its credit on the same line. */
const WITH_CREDIT = /^[*_]*["“]([^"“”]+)["”][*_]*(\s*(?:[—–([]|--).*)?$/s;
const CALLOUT = /^(\[!\w+\]|\*\*(note|tip|warning)\b)/i;
const FRONT_MATTER = /^---\n[\s\S]*?\n---\n/;
const FOOTNOTE = /^\[(\^[^\]]+)\]:(.*)/gm;
const FOOTNOTE_MARK = /\[(\^[^\]]+)\]/;
const FINAL_FOOTNOTE_MARK = /\s*\[\^[^\]]+\]$/;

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

const linesBefore = (text: string, at: number): number => text.slice(0, at).split("\n").length - 1;

/** Whether a block quote's later paragraph, such as "Ann Leaf, 2020", only says who is quoted. */
function isCredit(text: string): boolean {
  const [name = ""] = withoutLinks(text).split(/[,(]/);
  const isAName = wordsOf(name).length <= 4 && wordsOf(name).every((word) => /^\p{Lu}/u.test(word));
  return isAName && wordsOf(name).length > 0 && !/[.!?:]$/.test(text.trim()) && wordsOf(text).length <= 10;
}

export function claimsIn(document: string): { quotations: Quotation[]; links: Link[] } {
  const markdown = document.includes(REPORT_MARK) ? claimsOfReport(document) : document;
  const env = {};
  const footnotes = new Map(Array.from(markdown.matchAll(FOOTNOTE), ([, name, text]) => [name, text]));
  // The parser knows no footnotes, and would take one's text for the target of a link. As a heading it stays one line.
  const source = markdown.replace(FRONT_MATTER, (all) => all.replace(/[^\n]/g, "")).replace(FOOTNOTE, "# $2");
  const tokens = parser.parse(source, env);
  const quotations: Quotation[] = [];
  const links: Link[] = [];
  let depth = 0;
  let line = 1;
  /** The pieces of the block quote that is open, or has just closed. */
  let block: Quotation[] = [];
  let isCallout = false;
  let inList = false;

  /** A footnote mark stands for the links in its footnote. */
  function firstLink(text: string): string | undefined {
    const expanded = text.replace(FOOTNOTE_MARK, (_, name) => ` ${footnotes.get(name) ?? ""} `);
    return hrefsIn(parser.parseInline(expanded, env)[0]?.children ?? [])[0];
  }

  function citationOf(text: string, { start, end }: Span): string | undefined {
    const after = text.slice(end, end + LONGEST_LINK);
    const isLinkText = text[start - 1] === "[" && after.startsWith("](");
    if (isLinkText) return firstLink(`[a${after}`);
    const lead = CITATION_FOLLOWS.exec(after)?.[0];
    if (lead === undefined) return undefined;
    const citation = after.slice(lead.length);
    return firstLink(citation.startsWith("[^") ? citation.slice(0, citation.indexOf("]") + 1) : citation);
  }

  function addInline(text: string): void {
    for (const span of spansInMarks(text)) {
      const quoted = text.slice(span.start + 1, span.end - 1);
      quotations.push({ line: line + linesBefore(text, span.start), text: quoted, cites: citationOf(text, span) });
    }
  }

  function addPiece(piece: Quotation): void {
    block.push(piece);
    quotations.push(piece);
  }

  function addLinks({ content, children }: Token, isQuoted: boolean): void {
    let from = 0;
    for (const href of hrefsIn(children ?? [])) {
      from = Math.max(from, content.indexOf(href, from));
      links.push({ line: line + linesBefore(content, from), href, isQuoted });
    }
  }

  /** Where the lines that say who is quoted begin, if there are any. */
  function creditAt(lines: string[]): number | undefined {
    const followsQuote = block.length > 0;
    if (followsQuote && depth > 0 && !inList && isCredit(lines.join(" "))) return 0;
    const at = lines.findIndex((one, at) => ATTRIBUTION.test(one) && (at > 0 || followsQuote));
    return at < 0 ? undefined : at;
  }

  function addParagraph(token: Token): void {
    isCallout ||= depth > 0 && block.length === 0 && CALLOUT.test(token.content);
    const lines = token.content.split("\n");
    const signed = creditAt(lines);
    const text = depth > 0 && !isCallout ? lines.slice(0, signed).join("\n") : "";
    const [, inMarks, sameLine] = WITH_CREDIT.exec(text) ?? [];
    if (wordsOf(withoutLinks(text)).length > 0) addPiece({ line, text: inMarks ?? text });
    if (!text && signed === undefined) addInline(token.content);

    const credit =
      signed === undefined ? (sameLine ?? FINAL_FOOTNOTE_MARK.exec(text)?.[0]) : lines.slice(signed).join(" ");
    const cites = firstLink(credit ?? "");
    for (const piece of block) piece.cites ??= cites;
    addLinks(token, Boolean(text) && !cites);
  }

  /** The header and the rows need not be neighbours in the source, but the cells of each must be. */
  function addTablePart(from: number): void {
    const end = tokens.findIndex(({ tag, nesting }, at) => at > from && tag === tokens[from]?.tag && nesting === -1);
    const cells = tokens.splice(from + 1, end - from).filter(({ type }) => type === "inline");
    const piece = { line, text: cells.map(({ content }) => content).join(" | ") };
    if (wordsOf(piece.text).length > 0) addPiece(piece);
  }

  for (const [at, token] of tokens.entries()) {
    if (token.map) line = token.map[0] + 1;
    if (token.tag === "li") inList = token.nesting === 1;
    if (token.tag === "blockquote") {
      depth += token.nesting;
      if (depth === 1 && token.nesting === 1) block = [];
      if (depth === 0) isCallout = false;
    } else if (depth > 0 && !isCallout && (token.type === "thead_open" || token.type === "tbody_open")) {
      addTablePart(at);
    } else if (token.type === "inline") {
      addParagraph(token);
      if (depth === 0) block = [];
    } else if (token.type === "html_block") {
      for (const href of hrefsIn([token])) links.push({ line, href, isQuoted: false });
      addInline(token.content.replace(/<!--[\s\S]*?-->/g, ""));
    } else if (token.tag === "code" && depth > 0 && !isCallout) {
      addPiece({ line, text: token.content, isCode: true });
    }
  }
  return { quotations, links };
}
