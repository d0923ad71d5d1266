// Removes what surrounds the content, going by names.
import { linkShare, measure } from "./measure.ts";
import { forgetNames, isClutter, objectionTo } from "./names.ts";
import {
  BLOCKS,
  childElements,
  type Element,
  find,
  HEADINGS,
  hasClass,
  lineage,
  type Node,
  remove,
  walk,
} from "./tree.ts";

/** An element with this share of the page's prose wraps the content, whatever its name says. */
const WRAPPER_SHARE = 0.5;
/** A doubtful element stays if it has this much prose, and few links. */
const ENOUGH_PROSE = 200;
const MAX_LINK_SHARE = 0.25;
/** These may well outweigh a short article. */
const AFTERTHOUGHT = /comment|disqus|cookie|consent|footer/i;
/** Where the rest of the page has less prose than this, its comments or its footer may be all there is to read. */
const LITTLE_PROSE = 200;

/** `cardRows` may turn out to be a listing, so a merely doubtful name does not remove what holds them. */
export function removeClutter(page: Element, headline: Element | undefined, cardRows: Element[][]): void {
  const aroundCards = new Set(cardRows.flatMap((row) => (row.length > 3 ? lineage(row[0]?.parent) : [])));
  const wrappers = new Set(lineage(headline));
  walk(page, (element) => {
    if (element.prose === 0) return false;
    const isContent = element.tag === "main" || element.attributes.itemprop === "articleBody";
    if (isContent) for (const outer of lineage(element)) wrappers.add(outer);
    return true;
  });
  const proseByWord = new Map<string, number>();
  countProse(page, proseByWord, []);
  remove(page, (element) => {
    if (element.tag === "button") return !isQuestion(element);
    const objection = objectionTo(element);
    if (!objection || wrappers.has(element) || isInSentence(element) || isSectionOfText(element)) return false;
    if (isClutter(element, objection)) {
      if (element.prose <= page.prose * WRAPPER_SHARE) return true;
      return AFTERTHOUGHT.test(objection) && page.prose - element.prose > LITTLE_PROSE;
    }
    if (isField(element) || (aroundCards.has(element) && objection !== "aside")) return false;
    // A page builder may call every block a widget.
    if ((proseByWord.get(objection) ?? 0) > page.prose * WRAPPER_SHARE && element.tag !== objection) return false;
    if (element.size > page.size * WRAPPER_SHARE || isIntroductionOrNote(element)) return false;
    const readsAsProse = element.prose >= ENOUGH_PROSE && linkShare(element) <= MAX_LINK_SHARE;
    return !readsAsProse && !find(element, ({ tag }) => tag === "pre");
  });
  forgetNames();
  measure(page);
}

/** Adds up the prose under each objection, counting text under nested elements once. */
function countProse(element: Element, totals: Map<string, number>, outer: string[]): void {
  for (const child of element.children) {
    if (typeof child === "string" || child.prose === 0) continue;
    const objection = objectionTo(child);
    const isNew = objection && !outer.includes(objection);
    if (isNew) totals.set(objection, (totals.get(objection) ?? 0) + child.prose);
    countProse(child, totals, isNew ? [...outer, objection] : outer);
  }
}

/** A heading and plain paragraphs, with more of the same after them, are a section whatever they are named. */
function isSectionOfText(element: Element): boolean {
  if (element.prose < 100 || linkShare(element) > 0.1 || !/^(?:div|section)$/.test(element.tag)) return false;
  const [first, second] = childElements(element);
  if (!HEADINGS.has(first?.tag ?? "") || second?.tag !== "p") return false;
  const siblings = element.parent?.children ?? [];
  const isText = (node: Node) =>
    typeof node !== "string" && node.prose > 0 && /^(?:p|section)$/.test(node.tag) && !objectionTo(node);
  return siblings.length < 500 && siblings.slice(siblings.indexOf(element) + 1).some(isText);
}

/** A date or an author in a table's cell or a bibliography's entry is data. */
function isField(element: Element): boolean {
  if (element.size > 200) return false;
  const [, parent, outer] = lineage(element);
  const isShortCell = (holder?: Element) =>
    holder !== undefined && /^(?:t[dh]|d[dt]|cite)$/.test(holder.tag) && holder.size < 400;
  return (
    isShortCell(parent) || isShortCell(outer) || (!BLOCKS.has(element.tag) && parent?.tag === "li" && parent.prose > 0)
  );
}

function isIntroductionOrNote(element: Element): boolean {
  const { tag, attributes } = element;
  if (tag === "aside") return /note|tip|warning|callout|admonition/.test(`${attributes.class} ${attributes.role}`);
  if (tag === "caption" || tag === "figcaption" || hasClass(element, /code|ltx_/)) return true;
  return (
    tag === "header" && linkShare(element) < 0.5 && find(element, (inner) => HEADINGS.has(inner.tag)) !== undefined
  );
}

/** The button that opens an accordion holds its heading. */
function isQuestion(button: Element): boolean {
  return (
    HEADINGS.has(button.parent?.tag ?? "") || (button.attributes["aria-expanded"] !== undefined && button.size > 25)
  );
}

/** Taking words out of a sentence would change what it says. */
function isInSentence(element: Element): boolean {
  const { parent } = element;
  if (!parent || BLOCKS.has(element.tag) || element.size > 80) return false;
  if (!BLOCKS.has(parent.tag) && parent.size === element.size) return isInSentence(parent);
  const last = parent.children.at(-1);
  return (
    HEADINGS.has(parent.tag) ||
    (parent.tag === "p" && typeof last === "string" && /\p{Ll}[.!?]\s*$/u.test(last.slice(-20))) ||
    (parent.tag !== "div" &&
      parent.size - element.size > 40 &&
      parent.children.slice(0, 9).some((child) => typeof child === "string" && child.trim().length > 10))
  );
}
