// Rewrites lists as people type and paste them into lists that Markdown nests in the same way. A word processor's
// text has "II.", "b)" and "o" for markers, and often no indentation: only the kind of marker shows the depth.
import { labelled, type Role, roleOf } from "./roles.ts";

type Style = "number" | "decimal" | "roman" | "small roman" | "letter" | "small letter" | "bullet" | "sub-bullet";

interface Item {
  indent: number;
  style: Style;
  marker: string;
}

/** "o" is a bullet only before a tab, as it is a word too. Symbol fonts have their bullets in the private use area. */
const BULLET = /^(\\?[-*+•●·–\uf0b7](?=[ \t])|・)[ \t]*/;
const SUB_BULLET = /^([◦○▪■\uf0a7]|[o§](?=\t))[ \t]+/;
const DECIMAL = /^(\d{1,2}(?:\.\d{1,2})+)\.?[ \t]+/;
/** An export to Markdown may have escaped the stop, and the full-width one needs no space after it. */
const COUNTED = /^\(?(\p{Nd}{1,3}|[a-z]|[ivx]+)(?:\\?[.)][ \t]+|．(?!\p{Nd}))/iu;
const CHECK_BOX = /^\[[ xX]\] +/;
const RULE = /^([-*])(?:[ \t]*\1){2,}[ \t]*$/;
const FENCE = /^(`{3,}(?!.*`)|~{3,})/;
const LONGEST_TITLE = 40;
const DEEPEST = 8;

/** "C." and "V." are markers only where they go on with a count, so "E. coli" begins no item. */
function styleOfCount(marker: string, open: Item[]): Style | undefined {
  if (/^\p{Nd}/u.test(marker)) return "number";
  const isSmall = marker === marker.toLowerCase();
  const [letter, roman] = isSmall ? (["small letter", "small roman"] as const) : (["letter", "roman"] as const);
  const letterBefore = String.fromCharCode(marker.charCodeAt(0) - 1);
  const followsLetter = open.some((item) => item.style === letter && item.marker === letterBefore);
  if (/^a$/i.test(marker) || (marker.length === 1 && followsLetter)) return letter;
  const followsRoman = /^[ivx]+$/i.test(marker) && open.some(({ style }) => style === roman);
  return /^i+$/i.test(marker) || followsRoman ? roman : undefined;
}

function itemIn(text: string, indent: number, open: Item[]): (Item & { content: string }) | undefined {
  const match = RULE.test(text) ? undefined : [BULLET, SUB_BULLET, DECIMAL, COUNTED].find((one) => one.test(text));
  const [lead, marker] = match?.exec(text) ?? [];
  if (!lead || !marker) return undefined;
  const content = text.slice(lead.length).replace(CHECK_BOX, "");
  if (match !== COUNTED && match !== DECIMAL)
    return { indent, marker, content, style: match === BULLET ? "bullet" : "sub-bullet" };
  // "2.1" is an item under "2.", and otherwise a figure.
  const isUnderItsNumber = open.some((item) => marker.startsWith(`${item.marker}.`));
  const style = match === COUNTED ? styleOfCount(marker, open) : isUnderItsNumber && "decimal";
  return style ? { indent, marker, content, style } : undefined;
}

/** Indentation decides where it differs. Where it does not, a kind of marker that is new opens a deeper level. */
function parentsOf(item: Item, open: Item[]): Item[] {
  // One space more or less is a slip.
  const isLevel = ({ indent }: Item): boolean => Math.abs(indent - item.indent) <= 1;
  const above = open.filter(({ indent }) => indent <= item.indent + 1);
  const isSibling = (other: Item): boolean =>
    isLevel(other) && (other.style === item.style || (other.style === "bullet" && item.style === "number"));
  const sibling = above.findIndex(isSibling);
  return above.slice(0, sibling < 0 ? DEEPEST : sibling);
}

/** A heading that has lost its formatting, such as "Outline" or "Sources" on a line of its own. */
function roleAsPlainTitle(line: string): Role {
  return /^\p{Lu}[\p{L} ]*$/u.test(line) && line.length <= LONGEST_TITLE ? roleOf(line) : "topic";
}

export function withMarkdownLists(markdown: string): string {
  const lines = markdown.split("\n");
  const titles: Role[] = ["outline", "sources", "marked"];
  // With no "Outline" to end it, "Background" or "Brief" would take the list of topics for its own.
  if (lines.some((line) => roleAsPlainTitle(line.trimEnd()) === "outline")) titles.push("directions");
  let open: Item[] = [];
  let fence: { mark: string; margin: string } | undefined;
  const margin = (): string => "  ".repeat(open.length);

  function rewritten(line: string, at: number): string {
    const text = line.trim();
    if (fence) {
      const { mark, margin } = fence;
      if (text.startsWith(mark) && /^[`~]+$/.test(text)) fence = undefined;
      return margin + text;
    }
    if (!text) return "";
    const indent = line.slice(0, line.indexOf(text)).replaceAll("\t", "    ").length;
    const item = itemIn(text, indent, open);
    if (item) {
      open = parentsOf(item, open);
      const written = `${margin()}- ${item.content}`;
      open.push(item);
      const mark = FENCE.exec(item.content)?.[0];
      if (mark) fence = { mark, margin: margin() };
      return written;
    }

    const isUnderlined = /^(=+|-+)\s*$/.test(lines[at + 1] ?? "");
    const isTitle = !isUnderlined && titles.includes(roleAsPlainTitle(line.trimEnd()));
    const endsList = indent === 0 && open.length > 0 && labelled(text).role !== "topic";
    const mark = FENCE.exec(text)?.[0];
    const isWrapped = lines[at - 1]?.trim() && !(isTitle || endsList || mark || text.startsWith("#"));
    if (!isWrapped) open = open.filter((parent) => parent.indent < indent);
    if (mark) fence = { mark, margin: margin() };
    if (isTitle) return `\n${text}:`;
    return endsList ? `\n${text}` : margin() + text;
  }

  return lines.map(rewritten).join("\n");
}
