// Chooses the element that holds the content.
import { type Element, lineage, walk } from "./tree.ts";

/** What a character that is not prose costs, where one of prose earns 1. */
const LINK_COST = 0.5;
const LABEL_COST = 0.1;
/** How much more an element is worth when it is marked as the content, and when it holds the headline. */
const BODY_BONUS = 1.3;
const MAIN_BONUS = 1.1;
/** An element is preferred to the one around it if it has this share of its worth. */
const ENOUGH_SHARE = 0.9;

const BODY_NAME =
  /(?:article|post|entry|story|blog|markdown|docs?)[-_]{0,2}(?:body|content|text)(?![a-z])|(?:^|\s)(?:prose|markdown)(?:\s|$)/i;

export function selectContent(page: Element, headline: Element | undefined): Element {
  let best = page;
  let bestWorth = Math.max(0, worthOf(page));
  walk(page, (element) => {
    if (element.prose < page.prose * 0.15) return false;
    if (/^(?:p|pre|ul|ol|li|dl|dd|blockquote|tbody|tr)$/.test(element.tag)) return true;
    const worth = worthOf(element) * bonusFor(element);
    if (worth > bestWorth * ENOUGH_SHARE && !isOneOfSeveral(element)) {
      if (worth > bestWorth || lineage(element).includes(best)) best = element;
      bestWorth = Math.max(worth, bestWorth);
    }
    return true;
  });
  return widen(page, best, headline);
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

/** Where prose is a small part of the page, the page is a listing, and its links are the content. */
function widen(page: Element, best: Element, _headline: Element | undefined): Element {
  const main = lineage(best).find(({ tag, attributes }) => tag === "main" || attributes.role === "main") ?? page;
  return best.prose < 600 && best.size < main.size * 0.3 ? main : best;
}
