// Chooses the element that holds the content.
import type { PageType } from "./declared.ts";
import { linkShare } from "./measure.ts";
import { type Element, lineage, type Node, walk } from "./tree.ts";

/** What a character that is not prose costs, where one of prose earns 1. */
const LINK_COST = 0.5;
const LABEL_COST = 0.1;
/** How much more an element is worth when it is marked as the content: as its body, or as the main part. */
const BODY_BONUS = 1.5;
const MAIN_BONUS = 1.1;
/** An element is preferred to the one around it if it has this share of its worth. */
const ARTICLE_SHARE = 0.85;
const OTHER_SHARE = 0.95;
const LITTLE_PROSE = 600;

const BODY_NAME =
  /(?:article|post|entry|story|blog|markdown|docs?)[-_]{0,2}(?:body|content|text)(?![a-z])|(?:^|\s)(?:prose|markdown)(?:\s|$)/i;

export function selectContent(page: Element, type: PageType, listed: Element[] | undefined): Element {
  const enoughShare = type === "article" ? ARTICLE_SHARE : OTHER_SHARE;
  let best = page;
  let bestWorth = Math.max(0, worthOf(page));
  walk(page, (element) => {
    if (element.prose < page.prose * 0.15) return false;
    if (/^(?:p|pre|ul|ol|li|dl|dd|blockquote|tbody|tr)$/.test(element.tag)) return true;
    const worth = worthOf(element) * bonusFor(element);
    if (worth > bestWorth * enoughShare && !isOneOfSeveral(element)) {
      if (worth > bestWorth || lineage(element).includes(best)) best = element;
      bestWorth = Math.max(worth, bestWorth);
    }
    return true;
  });
  return widen(page, withOwnParagraphs(best), listed);
}

function worthOf({ prose, linked, size }: Element): number {
  return prose - linked * LINK_COST - (size - prose - linked) * LABEL_COST;
}

function bonusFor({ tag, attributes }: Element): number {
  if (attributes.itemprop?.includes("articleBody") || BODY_NAME.test(`${attributes.class} ${attributes.id}`))
    return BODY_BONUS;
  return tag === "main" || tag === "article" || attributes.role === "main" ? MAIN_BONUS : 1;
}

/** A table, a section among sections or a block among like blocks is only a part, however large. */
function isOneOfSeveral(element: Element): boolean {
  const isDataTable = element.tag === "table" || element.tag === "td";
  if (isDataTable) return element.tag === "table";
  if (element.tag === "article" || (element.tag !== "section" && !element.attributes.class)) return false;
  return (element.parent?.children ?? []).some(
    (other) =>
      typeof other !== "string" &&
      other !== element &&
      other.tag === element.tag &&
      other.attributes.class === element.attributes.class &&
      other.prose > 0 &&
      other.linked < other.size / 2,
  );
}

/** Paragraphs, sections, code and tables beside the chosen element are the same text, unless it is marked as the whole. */
function withOwnParagraphs(best: Element): Element {
  let chosen = best;
  for (const inner of lineage(best)) {
    const { parent } = inner;
    if (bonusFor(inner) > 1 || !parent) break;
    const isShortPage = best.prose < LITTLE_PROSE && parent.linked - best.linked < (parent.size - best.size) * 0.3;
    const position = parent.children.indexOf(inner);
    const continues = parent.children.some((node, index) => index !== position && isText(node, index < position));
    if (isShortPage || (continues && worthOf(parent) >= worthOf(best) * 0.8)) chosen = parent;
  }
  return chosen;
}

function isText(node: Node, comesBefore: boolean): boolean {
  if (typeof node === "string") return comesBefore && node.trim().length > 40;
  if (node.tag === "p") return comesBefore && node.prose > 0;
  return /^(?:section|pre|table|h2)$/.test(node.tag) && node.size > 0 && linkShare(node) < 0.3;
}

/** The smallest element around the prose that also holds a listing's cards, or else the links of a page with little prose. */
function widen(page: Element, best: Element, listed: Element[] | undefined): Element {
  const around = lineage(best);
  if (listed) {
    const aroundCards = new Set(lineage(listed[0]));
    return around.find((outer) => aroundCards.has(outer)) ?? page;
  }
  const main = around.find(({ tag, attributes }) => tag === "main" || attributes.role === "main") ?? page;
  return best.prose < LITTLE_PROSE && best.size < main.size * 0.3 ? main : best;
}
