// Takes footnotes out of the page before the content is chosen, and puts back those that the content refers to.
import { isHidden } from "./hidden.ts";
import {
  closest,
  createElement,
  type Element,
  find,
  hasClass,
  lineage,
  remove,
  rewrite,
  textOf,
  walk,
} from "./tree.ts";

/** Each note, by the `sup` that refers to it. */
export type Footnotes = Map<Element, Element>;

const LABEL = /^[[(]?(?:(?:note )?\d{1,4}|[a-z]|[*†‡§]{1,3})[\])]?[.:]?$/i;
const NOTE_NAME = /foot-?note|end-?note|noteref|cite[_-]note|(?:^|[\s#_-])(?:fn|ftn)/i;
/** Notes that are written where they are referred to, by LaTeXML and in the Tufte style. */
const INLINE_NOTE = /(?:^|\s)(?:ltx_note|sidenote)(?:\s|$)/;
const BACKLINK =
  /back-?(?:link|ref)|reversefootnote|footnote-(?:back|return)|ltx_note_mark|ltx_tag_note|ltx_note_type/i;

export function takeFootnotes(page: Element): Footnotes {
  const footnotes: Footnotes = new Map();
  const anchors: Element[] = [];
  const links: Element[] = [];
  walk(page, (element) => {
    const { id, name, href } = element.attributes;
    if (element.tag === "span" && hasClass(element, INLINE_NOTE) && !isHidden(element)) {
      footnotes.set(element, detach(element));
      rewrite(element, "sup", {}, []);
      return false;
    }
    if (element.tag === "a" && href?.startsWith("#")) links.push(element);
    if (id ?? (element.tag === "a" && name)) anchors.push(element);
    return element.tag !== "svg";
  });

  const notes = new Map<Element, Element>();
  const marks = new Set(links.filter(isReference));
  if (marks.size === 0) return footnotes;
  // The first element with a name has it.
  const targets = new Map(anchors.reverse().map((anchor) => [anchor.attributes.id ?? anchor.attributes.name, anchor]));
  for (const link of marks) {
    const target = targets.get(link.attributes.href?.slice(1) ?? "");
    // A link inside a note that was taken already leads back to the text.
    if (!target || target.tag === "sup" || closest(link, (outer) => notes.has(outer))) continue;
    const holder = noteAt(target);
    if (!holder || isHidden(holder) || lineage(link).includes(holder)) continue;
    const note = notes.get(holder) ?? detach(holder);
    notes.set(holder, note).set(note, note);
    const mark = link.parent?.tag === "sup" && link.parent.children.length === 1 ? link.parent : link;
    rewrite(mark, "sup", {}, []);
    footnotes.set(mark, note);
  }
  return footnotes;
}

function isReference(link: Element): boolean {
  const { href, class: names, role } = link.attributes;
  const isRaised = link.parent?.tag === "sup" || find(link, ({ tag }) => tag === "sup");
  if (hasClass(link, BACKLINK) || /^#(?:fnref|cite_ref|_ftnref)/.test(href ?? "")) return false;
  return Boolean(isRaised || NOTE_NAME.test(`${href} ${names} ${role}`)) && LABEL.test(textOf(link));
}

/** The note that a link leads to: its target, or the block that the target begins. */
function noteAt(target: Element): Element | undefined {
  const isHolder = ({ tag }: Element) => /^(?:li|p|div|aside|table|dd)$/.test(tag);
  if (isHolder(target)) return find(target, ({ tag }) => /^h[1-6]$/.test(tag)) ? undefined : target;
  const holder = closest(target, isHolder);
  const first = holder?.children.find((child) => typeof child !== "string" || child.trim());
  if (!holder || holder.children.length > 30 || typeof first !== "object") return undefined;
  return lineage(target).includes(first) ? holder : undefined;
}

/** Moves an element's content into a note of its own, without its number and its link back. */
function detach(holder: Element): Element {
  const note = createElement("aside", {});
  rewrite(note, "aside", {}, holder.children);
  holder.children = [];
  let isFirst = true;
  remove(note, (element) => {
    if (hasClass(element, BACKLINK) || element.attributes.role === "doc-backlink") return true;
    const isAnchor = element.tag === "a" && element.attributes.href?.startsWith("#");
    if (!isAnchor && element.tag !== "sup" && !hasClass(element, /label/)) return false;
    const text = textOf(element);
    const isOwnLabel = isFirst && LABEL.test(text) && textOf(note).startsWith(text);
    isFirst = false;
    return isOwnLabel || /^[↩↑^⤴]/.test(text);
  });
  return note;
}

/** Numbers the references that are left in the content, and ends it with their notes. */
export function appendFootnotes(content: Element, footnotes: Footnotes): void {
  if (footnotes.size === 0) return;
  let count = 0;
  // The walk reaches the notes that it appends, so a note may refer to another.
  walk(content, (element) => {
    const note = footnotes.get(element);
    if (!note) return;
    if (!note.attributes.footnote) {
      if (!textOf(note)) return;
      note.attributes.footnote = String(++count);
      content.children.push(note);
    }
    element.attributes.footnote = note.attributes.footnote;
  });
}
