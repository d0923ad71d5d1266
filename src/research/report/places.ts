// Links from a quote to its place: in the original, and in the stored text.
import MarkdownIt from "markdown-it";
import { IMAGE } from "../../core/links.ts";
import type { Locator } from "../../sources/document.ts";
import type { Quote } from "../evidence/quoted.ts";
import { type Source, storedFile } from "../folder/source.ts";

const FRAGMENT_WORDS = 5;
/** A footnote mark, a formula, an image, or the bar between cells. A sum of money is no formula. */
const NOT_SHOWN_AS_WRITTEN = new RegExp(String.raw`\[\^\w+\]|\$[^$]+\$(?!\d)|${IMAGE.source}|(?<!\\)\|`);
const parser = new MarkdownIt();

export interface Place {
  /** Such as `p. 3`, `line 40` or `12:05`; empty for a web page. */
  label: string;
  link: string;
  /** The line in the stored Markdown, from 1. */
  storedLine: number;
  storedLink: string;
}

function linesBetween(text: string, start: number, end: number): number {
  let lines = 0;
  for (let at = text.indexOf("\n", start); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) lines += 1;
  return lines;
}

const relative = (file: string): string => file.split("/").map(encodeURIComponent).join("/");

/** Where the whole source is: its address, or its path from research.md. */
export function addressOf(source: Source): string {
  if (source.path) return relative(source.path);
  return ((source.status === "read" && source.document.url) || source.origin).replace(/#.*/, "");
}

/** The runs of words that a browser shows unbroken. A footnote mark, a formula, a line of code or a cell ends one. */
function shownRuns({ text, block }: Quote): string[][] {
  const pieces =
    block.kind === "code"
      ? text.split("\n")
      : text.replace(/\n[>\s]*/g, block.kind === "table" ? "|" : " ").split(NOT_SHOWN_AS_WRITTEN);
  const shown = (piece: string): string =>
    block.kind === "code"
      ? piece
      : (parser.parseInline(piece, {})[0]?.children ?? []).map(({ content }) => content).join("");
  return pieces
    .map((piece) => shown(piece).split(/\s+/).filter(Boolean))
    .filter((words) => /[\p{L}\p{N}]/u.test(words.join("")));
}

/** See https://wicg.github.io/scroll-to-text-fragment/. A dash has a meaning there, so it is encoded too. */
function withTextFragment(address: string, quote: Quote): string {
  const runs = shownRuns(quote);
  const [first = [], last = first] = [runs[0], runs.at(-1)];
  const isShort = runs.length === 1 && first.length <= 2 * FRAGMENT_WORDS;
  const ends = isShort ? [first] : [first.slice(0, FRAGMENT_WORDS), last.slice(-FRAGMENT_WORDS)];
  const encode = (words: string[]): string =>
    encodeURIComponent(words.join(" ").replace(/\p{Cs}/gu, "")).replaceAll("-", "%2D");
  return runs.length === 0
    ? address
    : `${address}${address.includes("#") ? "" : "#"}:~:text=${ends.map(encode).join(",")}`;
}

function clock(seconds: number): string {
  return new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^00:0?|^0/, "");
}

function inOriginal(quote: Quote, locator: Locator | undefined): Pick<Place, "label" | "link"> {
  const { source, start, end } = quote;
  const { markdown, kind } = source.document;
  const address = locator?.url ?? addressOf(source);
  if (locator?.page)
    return { label: `p. ${locator.page}`, link: kind === "pdf" ? `${address}#page=${locator.page}` : address };
  if (locator?.second !== undefined) {
    const second = Math.floor(locator.second);
    const joint = source.group !== "video" ? "#" : address.includes("?") ? "&" : "?";
    return { label: clock(second), link: `${address}${joint}t=${second}${source.group === "video" ? "s" : ""}` };
  }
  if (!locator?.line) {
    const isShownInBrowser = kind === "page" || (!source.path && !locator?.file);
    return { label: locator?.file ?? "", link: isShownInBrowser ? withTextFragment(address, quote) : address };
  }
  const first = locator.line + linesBetween(markdown, locator.offset, start);
  const last = first + linesBetween(markdown, start, end);
  const label = `${locator.file ? `${locator.file}, ` : ""}${last > first ? `lines ${first}–${last}` : `line ${first}`}`;
  // Only editors and code hosts know line numbers.
  if (!source.path && !locator.url) return { label, link: withTextFragment(address, quote) };
  return { label, link: `${address}#L${first}${last > first ? `-L${last}` : ""}` };
}

export function placeOf(quote: Quote): Place {
  const { document, id } = quote.source;
  const storedLine = 1 + linesBetween(document.markdown, 0, quote.start);
  const locator = document.locators.findLast(({ offset }) => offset <= quote.start);
  return { ...inOriginal(quote, locator), storedLine, storedLink: `${storedFile(id)}#L${storedLine}` };
}
