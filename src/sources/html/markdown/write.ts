// Writes a tree as Markdown blocks. Text gathers as runs until the edge of a block makes a paragraph of them.
import { oneLine } from "../../../core/text.ts";
import { fence } from "../../readers/markup.ts";
import { printable } from "../parse.ts";
import { BLOCKS, collapse, type Element, find, HEADINGS, type Node, rawText, setOf } from "../tree.ts";
import { destination, imageSource } from "./address.ts";
import { escapeLineStart, escapeText, UNKNOWN_SURROUNDINGS } from "./escape.ts";
import { type Run, type Style, writeInline } from "./inline.ts";
import { areSetApart, scriptText } from "./layout.ts";
import { isDataTable, writeTable } from "./table.ts";

/** Lists and quotes nested deeper than this are written at this depth. */
const MAX_NESTING = 9;
const CODE = setOf("code kbd samp tt pre");
const STYLES = new Map<string, Style>([
  ["b", { bold: true }],
  ["strong", { bold: true }],
  ["i", { italic: true }],
  ["em", { italic: true }],
  ["del", { struck: true }],
  ["s", { struck: true }],
  ["strike", { struck: true }],
]);

interface Writer {
  base: string | undefined;
  blocks: string[];
  runs: Run[];
  nesting: number;
  /** Set in a heading or a table's cell, where everything goes on one line. */
  within?: "heading" | "cell";
}

/** Links and images are resolved against `base`, and stay as written without one. */
export function writeMarkdown(content: Element, base: string | undefined): string {
  return blocksOf([content], {}, { base, blocks: [], runs: [], nesting: -1 }).join("\n\n");
}

function blocksOf(nodes: Node[], style: Style, outer: Writer): string[] {
  const writer: Writer = { base: outer.base, blocks: [], runs: [], nesting: outer.nesting + 1 };
  writeAll(nodes, style, writer);
  endParagraph(writer);
  return writer.blocks;
}

function lineOf(element: Element, style: Style, outer: Writer, within: Writer["within"]): string {
  const writer: Writer = { ...outer, runs: [], within };
  writeAll(element.children, style, writer);
  return writeInline(writer.runs);
}

function endParagraph(writer: Writer): void {
  if (writer.runs.length === 0) return;
  const text = writeInline(writer.runs);
  writer.runs = [];
  if (!text) return;
  for (const paragraph of text.split(/\n\s*\n/)) {
    writer.blocks.push(paragraph.includes("\n") ? paragraph.split("\n").map(asLine).join("  \n") : asLine(paragraph));
  }
}

function asLine(text: string): string {
  const line = text.trim();
  return /^\[\^\d+\]$/.test(line) ? line : escapeLineStart(line);
}

function add(writer: Writer, kind: Run["kind"], text: string, style: Style): void {
  if (text === " " && writer.runs.length === 0) return;
  writer.runs.push({ kind, text, style });
}

/** Most text is either the indentation between tags, or needs no change. */
function spaced(text: string): string {
  if (/^[ \t\n]+$/.test(text)) return " ";
  return /[^ -~]| {2}/.test(text) ? collapse(printable(text)) : text;
}

function writeAll(nodes: Node[], style: Style, writer: Writer): void {
  let last: Node | undefined;
  for (const node of nodes) {
    if (areSetApart(last, node)) add(writer, "text", " ", style);
    write(node, style, writer);
    last = node;
  }
}

function write(node: Node, style: Style, writer: Writer): void {
  if (typeof node === "string") {
    add(writer, "text", spaced(node), style);
  } else if (!BLOCKS.has(node.tag)) {
    writeInlineElement(node, style, writer);
  } else if (writer.within) {
    add(writer, "text", " ", style);
    writeInlineElement(node, style, writer);
    add(writer, "text", " ", style);
  } else {
    endParagraph(writer);
    const block = writeBlock(node, style, writer);
    if (block) writer.blocks.push(block);
    else if (block === undefined) writeAll(node.children, style, writer);
    endParagraph(writer);
  }
}

/** The Markdown of a block that has a form of its own, or undefined for one that only holds others. */
function writeBlock(element: Element, style: Style, writer: Writer): string | undefined {
  const { tag, attributes, children } = element;
  if (HEADINGS.has(tag)) {
    // A heading that was never closed holds what follows it.
    if (element.size > 400 && find(element, (inner) => BLOCKS.has(inner.tag))) return undefined;
    const text = lineOf(element, { link: style.link }, writer, "heading").replace(/(?<= |^)#+$/, "\\$&");
    return text && `${"#".repeat(Number(tag[1]))} ${text}`;
  }
  if (tag === "pre") {
    const code = printable(children.map(rawText).join(""));
    return code.trim() && fence(code, attributes.language);
  }
  if (tag === "hr")
    return writer.nesting === 0 && writer.blocks.length > 0 && writer.blocks.at(-1) !== "---" ? "---" : "";
  if (tag === "table" && isDataTable(element)) {
    const caption = find(element, (inner) => inner.tag === "caption");
    if (caption) write(caption, style, writer);
    return writeTable(element, (cell) => lineOf(cell, {}, writer, "cell"));
  }
  if (writer.nesting >= MAX_NESTING) return undefined;
  if (tag === "ul" || tag === "ol") return writeList(element, style, writer);
  if (tag === "blockquote") {
    const quoted = blocksOf(children, style, writer).join("\n\n");
    return quoted && indent(quoted, "> ", "> ");
  }
  if (tag === "aside" && attributes.footnote) {
    const note = blocksOf(children, style, writer).join("\n\n");
    return indent(note, `[^${attributes.footnote}]: `, "    ");
  }
  return undefined;
}

function indent(text: string, first: string, rest: string): string {
  return text
    .split("\n")
    .map((line, index) => (index === 0 ? first : line ? rest : rest.trimEnd()) + line)
    .join("\n");
}

function writeList(list: Element, style: Style, writer: Writer): string {
  // Whatever stands between items, such as a nested list, belongs to the item before it.
  const items: Node[][] = [];
  for (const child of list.children) {
    const last = items.at(-1);
    const isItem =
      typeof child !== "string" && (child.tag === "li" || child.children.some(isListItem) !== isList(child));
    if (last && !isItem) last.push(child);
    else items.push([child]);
  }
  let number = /^\d{1,8}$/.test(list.attributes.start ?? "") ? Number(list.attributes.start) : 1;
  const written: string[] = [];
  for (const item of items) {
    const blocks = blocksOf(item, style, writer);
    if (blocks.length === 0) continue;
    const marker = list.tag === "ol" ? `${number++}. ` : "- ";
    const text = blocks.map((block, index) => (index === 0 ? "" : /^(?:-|1\.) /.test(block) ? "\n" : "\n\n") + block);
    written.push(indent(text.join(""), marker, " ".repeat(marker.length)));
  }
  return written.join("\n");
}

const isListItem = (node: Node): boolean => typeof node !== "string" && node.tag === "li";
const isList = ({ tag }: Element): boolean => tag === "ul" || tag === "ol";

function writeInlineElement(element: Element, style: Style, writer: Writer): void {
  const { tag, attributes } = element;
  const script = tag === "sup" || tag === "sub" ? scriptText(element, tag) : undefined;
  if (tag === "br") add(writer, "text", writer.within ? " " : "\n", style);
  else if (tag === "img") writeImage(element, style, writer);
  else if (tag === "math") writeMaths(element, style, writer);
  else if (tag === "sup" && attributes.footnote) add(writer, "markup", `[^${attributes.footnote}]`, {});
  else if (script) add(writer, "text", script, style);
  else if (CODE.has(tag) && !find(element, (inner) => inner.tag === "pre" && !writer.within)) {
    add(writer, "code", spaced(rawText(element)), style);
  } else {
    const inner = styleInside(element, style, writer);
    writeAll(element.children, inner, writer);
  }
}

function styleInside({ tag, attributes }: Element, outer: Style, { within, base }: Writer): Style {
  const emphasis = STYLES.get(tag);
  if (emphasis) return within === "heading" && emphasis.bold ? outer : { ...outer, ...emphasis };
  if (tag !== "a" || (within === "heading" && attributes.href?.startsWith("#"))) return outer;
  const address = destination(attributes.href, base);
  return address ? { ...outer, link: { address } } : outer;
}

function writeImage(image: Element, style: Style, writer: Writer): void {
  const alt = oneLine(printable(image.attributes.alt ?? ""));
  const address = destination(imageSource(image), writer.base);
  const isEmoji = /^\p{Extended_Pictographic}\W{0,10}$/u.test(alt);
  if (isEmoji) add(writer, "text", alt, style);
  else if (address) add(writer, "markup", `![${escapeText(alt, UNKNOWN_SURROUNDINGS, true)}](${address})`, style);
}

function writeMaths(maths: Element, style: Style, writer: Writer): void {
  // TeX ignores the space that keeps `a<b` from reading as a tag, and `](` as a link.
  const tex = oneLine(printable(rawText(maths)))
    .replace(/<(?=[a-z/!?])|\](?=\()/gi, "$& ")
    .replaceAll("`", "\\grave{}");
  if (!tex) return;
  if (maths.attributes.display === "block" && !writer.within) {
    endParagraph(writer);
    writer.blocks.push(`$$${tex}$$`);
  } else add(writer, "markup", `$${tex}$`, { link: style.link });
}
