import type { Attributes } from "./attributes.ts";

export type Node = Element | string;

export interface Element {
  tag: string;
  attributes: Attributes;
  children: Node[];
  parent: Element | undefined;
  /** How much text is inside, how much of it is in links, and how much reads as prose. Set by `measure`. */
  size: number;
  linked: number;
  prose: number;
}

/** A set from a list written with spaces between its words. */
export const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

export const HEADINGS = setOf("h1 h2 h3 h4 h5 h6");

/** Elements that start a new line of text. */
export const BLOCKS = setOf(`
  address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer
  form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav noscript ol p pre section summary table tbody td
  tfoot th thead tr ul`);

export function createElement(tag: string, attributes: Attributes, parent?: Element): Element {
  return { tag, attributes, children: [], parent, size: 0, linked: 0, prose: 0 };
}

/** Turns an element into another in its place. */
export function rewrite(element: Element, tag: string, attributes: Attributes, children: Node[]): void {
  Object.assign(element, { tag, attributes, children });
  for (const child of children) if (typeof child !== "string") child.parent = element;
}

export function childElements(element: Element): Element[] {
  return element.children.filter((child) => typeof child !== "string");
}

/** Visits descendants in document order. A visit that returns false skips what is inside that element. */
export function walk(element: Element, visit: (element: Element) => unknown): void {
  for (const child of element.children) {
    if (typeof child !== "string" && visit(child) !== false) walk(child, visit);
  }
}

export function find(element: Element, test: (element: Element) => unknown): Element | undefined {
  for (const child of element.children) {
    if (typeof child === "string") continue;
    const found = test(child) ? child : find(child, test);
    if (found) return found;
  }
  return undefined;
}

/** The descendants that pass the test, without looking inside those that do. */
export function findAll(element: Element, test: (element: Element) => unknown): Element[] {
  const found: Element[] = [];
  walk(element, (child) => {
    if (!test(child)) return true;
    found.push(child);
    return false;
  });
  return found;
}

/** The element itself or its nearest ancestor that passes the test. */
export function closest(element: Element | undefined, test: (element: Element) => unknown): Element | undefined {
  let current = element;
  while (current && !test(current)) current = current.parent;
  return current;
}

/** An element and everything that it is inside, innermost first. */
export function lineage(element: Element | undefined): Element[] {
  const line: Element[] = [];
  for (let current = element; current; current = current.parent) line.push(current);
  return line;
}

/** Removes the descendants that pass the test. A block leaves its line break behind, so that words stay apart. */
export function remove(element: Element, test: (element: Element) => unknown): void {
  const { children } = element;
  for (let index = 0; index < children.length; index++) {
    const child = children[index];
    if (typeof child !== "object") continue;
    if (!test(child)) remove(child, test);
    else children[index] = BLOCKS.has(child.tag) ? " " : "";
  }
}

/** All the text inside, with its spacing as written. */
export function rawText(node: Node): string {
  if (typeof node === "string") return node;
  let text = "";
  for (const child of node.children) text += rawText(child);
  return node.tag === "br" || BLOCKS.has(node.tag) ? `${text}\n` : text;
}

/** Makes each run of white space one space. Single spaces do not match, so most text is not copied. */
export const collapse = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, " ");

export const textOf = (node: Node): string => collapse(rawText(node).trim());

export function hasClass(element: Element, pattern: RegExp): boolean {
  const names = element.attributes.class;
  return names !== undefined && pattern.test(names);
}
