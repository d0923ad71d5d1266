// Builds the tree from htmlparser2's tokens. Its own Parser is not used, as that takes quadratic time on deep nesting.
import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import type { TokenizerCallbacks } from "htmlparser2";
import { NovaError } from "../../core/errors.ts";
import { ATTRIBUTE_NAMES, type AttributeName, type Attributes, noAttributes } from "./attributes.ts";
import { lookupOf, SkippingTokenizer } from "./tokens.ts";
import { BLOCKS, createElement, type Element, HEADINGS, setOf } from "./tree.ts";

/** Deeper elements are attached further up, so every later pass may recurse. */
const MAX_DEPTH = 160;
const MAX_ELEMENTS = 2_000_000;
const TOO_MANY = "the page has over 2 million elements. Split it into parts";

const VOID = setOf("area base basefont br col embed frame hr img input keygen link meta param source track wbr");
const RAW_TEXT = setOf("script style xmp iframe noembed noframes plaintext");
const FOREIGN = setOf("svg math");
const SHAPES = setOf("path circle rect line polygon polyline ellipse stop use");
const TABLE_PARTS = setOf("table caption thead tbody tfoot tr td th");
/** A tag inside one of these closes nothing outside it. */
const SCOPES = setOf("table td th caption template");
const LIST_SCOPES = new Set([...SCOPES, "ul", "ol", "dl", "menu"]);
const PARAGRAPH_SCOPES = new Set([...BLOCKS, "button", "template", "object"]);
const TABLE_SCOPE = setOf("table template");

/** For a start tag: the open elements that it ends, and those at which the search for them stops. */
const IMPLIED_ENDS = new Map<string, [ends: Set<string>, stops: Set<string>]>();
for (const [tags, ends, stops] of [
  ["li", "li", LIST_SCOPES],
  ["dd dt", "dd dt", LIST_SCOPES],
  ["td th", "td th", TABLE_SCOPE],
  ["tr", "tr td th caption", TABLE_SCOPE],
  ["thead tbody tfoot", "thead tbody tfoot tr td th caption colgroup", TABLE_SCOPE],
  ["a", "a", BLOCKS],
  ["button", "button", SCOPES],
  ["option", "option", BLOCKS],
  ["rt rp", "rt rp", setOf("ruby")],
  ["h1 h2 h3 h4 h5 h6", "h1 h2 h3 h4 h5 h6", BLOCKS],
] as const) {
  for (const tag of setOf(tags)) IMPLIED_ENDS.set(tag, [setOf(ends), stops]);
}
/** One shared string for each common tag, which the passes can then compare without reading it. */
const commonTagAt = lookupOf([...BLOCKS, ...VOID, ...setOf("a b i em strong span code button script style svg path")]);
const attributeAt = lookupOf(ATTRIBUTE_NAMES);
const PARAGRAPH = setOf("p");
const EMBEDDED_HTML = setOf("foreignobject mtext annotation-xml");

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const UNPRINTABLE = /[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\u00ad\u200b\ufeff]/g;

/** Text with `\n` line ends, and without control characters, soft hyphens and spaces of no width. */
export const printable = (text: string): string => text.replace(/\r\n?|\f/g, "\n").replace(UNPRINTABLE, "");

export interface Parsed {
  /** The whole page as one `body`, which also holds the head's elements. */
  page: Element;
  /** All of its elements, in order. Looking through them for a few is several times quicker than a walk. */
  elements: Element[];
}

export function parse(html: string): Parsed {
  // Counting the tags first spares the gigabyte that their tree would take.
  let tags = 0;
  for (const opening = /<[a-z]/gi; html.length > 3 * MAX_ELEMENTS && opening.test(html);) {
    if (++tags > MAX_ELEMENTS) throw new NovaError(TOO_MANY);
  }
  const builder = new TreeBuilder(html);
  // Entities are decoded afterwards, in the few strings that have any, which lets the tokenizer skip ahead.
  const tokenizer = new SkippingTokenizer({ decodeEntities: false }, builder);
  tokenizer.write(html);
  tokenizer.end();
  return { page: builder.root, elements: builder.elements };
}

class TreeBuilder implements TokenizerCallbacks {
  readonly root = createElement("body", {});
  readonly elements: Element[] = [];
  private current = this.root;
  private depth = 0;
  private foreignDepth = 0;
  private tag = "";
  private attributes = noAttributes();
  private name: AttributeName | undefined;
  private value = "";
  readonly #html: string;

  constructor(html: string) {
    this.#html = html;
  }

  ontext(start: number, end: number): void {
    const text = this.#html.slice(start, end);
    const isEncoded = !RAW_TEXT.has(this.current.tag) && text.includes("&");
    this.current.children.push(isEncoded ? decodeHTML(text) : text);
  }

  onopentagname(start: number, end: number): void {
    this.tag = this.tagAt(start, end);
    this.attributes = noAttributes();
  }

  onattribname(start: number, end: number): void {
    this.name = attributeAt(this.#html, start, end);
    this.value = "";
  }

  onattribdata(start: number, end: number): void {
    if (this.name) this.value += this.#html.slice(start, end);
  }

  onattribend(): void {
    if (!this.name) return;
    this.attributes[this.name] ??= this.value.includes("&") ? decodeHTMLAttribute(this.value) : this.value;
  }

  onopentagend(): void {
    this.open(VOID.has(this.tag));
  }

  onselfclosingtag(): void {
    this.open(VOID.has(this.tag) || FOREIGN.has(this.tag) || this.isInForeignContext());
  }

  onclosetag(start: number, end: number): void {
    const tag = this.tagAt(start, end);
    if (tag === "body") return;
    const stops = TABLE_PARTS.has(tag) ? TABLE_SCOPE : tag === "li" ? LIST_SCOPES : SCOPES;
    const isHeading = HEADINGS.has(tag);
    for (let open = this.current; open.parent; open = open.parent) {
      if (open.tag === tag || (isHeading && HEADINGS.has(open.tag))) {
        this.close(open);
        return;
      }
      if (stops.has(open.tag) && tag !== "template") break;
      // A stray </span> does not end the block that it is in.
      if (tag === "span" && BLOCKS.has(open.tag)) break;
    }
    if (tag === "p" || tag === "br") this.append(tag, noAttributes());
  }

  isInForeignContext(): boolean {
    return this.foreignDepth > 0;
  }

  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onattribentity(): void {}
  ontextentity(): void {}
  onend(): void {}

  private tagAt(start: number, end: number): string {
    return commonTagAt(this.#html, start, end) ?? this.#html.slice(start, end).toLowerCase();
  }

  private open(isEmpty: boolean): void {
    const { tag, attributes } = this;
    if (tag === "html" || tag === "head" || tag === "body") return;
    if (BLOCKS.has(tag) && tag !== "noscript" && !this.isInForeignContext()) this.end(PARAGRAPH, PARAGRAPH_SCOPES);
    if (tag === "p") this.leaveUnclosedDrawing();
    const implied = IMPLIED_ENDS.get(tag);
    if (implied) this.end(...implied);
    if (this.depth >= MAX_DEPTH) while (this.depth > MAX_DEPTH / 2) this.close(this.current);

    if (isEmpty && this.isInForeignContext() && SHAPES.has(tag)) return;

    const element = this.append(tag, attributes);
    if (isEmpty) return;
    this.current = element;
    this.depth++;
    if (FOREIGN.has(tag)) this.foreignDepth++;
  }

  private append(tag: string, attributes: Attributes): Element {
    if (this.elements.length >= MAX_ELEMENTS) throw new NovaError(TOO_MANY);
    const element = createElement(tag, attributes, this.current);
    this.current.children.push(element);
    this.elements.push(element);
    return element;
  }

  private leaveUnclosedDrawing(): void {
    if (this.isInForeignContext()) this.end(FOREIGN, EMBEDDED_HTML);
  }

  private end(tags: Set<string>, stops: Set<string>): void {
    let outermost: Element | undefined;
    for (let open = this.current; open.parent; open = open.parent) {
      if (tags.has(open.tag)) outermost = open;
      else if (stops.has(open.tag)) break;
    }
    if (outermost) this.close(outermost);
  }

  /** Closes an open element, and all that is open inside it. */
  private close(element: Element): void {
    while (this.current !== element.parent && this.current.parent) {
      if (FOREIGN.has(this.current.tag)) this.foreignDepth--;
      this.current = this.current.parent;
      this.depth--;
    }
  }
}
