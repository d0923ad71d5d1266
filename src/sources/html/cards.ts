// Finds rows of cards: like blocks that each lead to another page. They are a listing's content and an article's clutter.
import type { PageType } from "./declared.ts";
import { measure } from "./measure.ts";
import { childElements, closest, type Element, find, HEADINGS, lineage, rawText, remove, walk } from "./tree.ts";

const MIN_CARDS = 3;
const MAX_CARD_SIZE = 700;
/** A page whose longest run of paragraphs has this much prose is there to be read, rather than to lead elsewhere. */
const ARTICLE_PROSE = 1200;
const DECLARED_ARTICLE_PROSE = 300;
const PRICE = /[$€£¥₹]\s?\d|\d\s?(?:[€£]|USD|EUR|kr|zł)/;

export function findCardRows(page: Element): Element[][] {
  const rows: Element[][] = [];
  walk(page, (element) => {
    if (element.linked === 0 || /^(?:nav|footer|header|table|p)$/.test(element.tag)) return false;
    if (element.children.length < MIN_CARDS) return true;
    const children = childElements(element).filter(({ size }) => size > 0);
    const cards = children.filter(isCard);
    const isRow = cards.length >= MIN_CARDS && cards.length >= children.length * 0.6;
    if (isRow) rows.push(cards);
    return !isRow;
  });
  return rows;
}

function isCard(element: Element): boolean {
  if (element.size > MAX_CARD_SIZE || element.size < 15 || element.linked < 8) return false;
  if (!/^(?:div|li|article|a)$/.test(element.tag) && !element.tag.includes("-")) return false;
  const link = element.tag === "a" ? element : find(element, ({ tag, size }) => tag === "a" && size > 0);
  if (link?.attributes.href?.startsWith("#") || find(element, ({ tag }) => tag === "pre" || tag === "code"))
    return false;
  if (find(element, (inner) => HEADINGS.has(inner.tag) && inner.linked > inner.size * 0.8)) return true;
  return element.linked > element.size * 0.2 && find(element, ({ tag }) => tag === "img") !== undefined;
}

/** A plain list, with no classes, is the author's own and stays. */
export function removeCards(page: Element, rows: Element[][], headline: Element | undefined): void {
  const cards = new Set(
    rows.filter((row) => row[0]?.tag !== "li" || row[0].parent?.attributes.class || row[0].attributes.class).flat(),
  );
  const own = closest(headline, ({ tag }) => tag === "article");
  const around = new Set(lineage(headline));
  const isOtherArticle = (element: Element) =>
    element.tag === "article" &&
    own &&
    own.prose > DECLARED_ARTICLE_PROSE &&
    (!lineage(element).includes(own) || isCard(element));
  remove(page, (element) => !around.has(element) && (cards.has(element) || isOtherArticle(element)));
  measure(page);
}

const sizeOfRow = (row: Element[]): number => row.reduce((sum, card) => sum + card.size, 0);

/** The row that the page exists to show, if it is a listing. */
export function mainRowOf(page: Element, rows: Element[][], type: PageType): Element[] | undefined {
  const inMain = rows.filter((row) => !closest(row[0], ({ tag }) => tag === "aside"));
  const [largest] = inMain.toSorted((a, b) => sizeOfRow(b) - sizeOfRow(a));
  if (!largest || type === "product") return undefined;
  const prose = longestProse(page, new Set(rows.flat()));
  if (type === "article") return prose < DECLARED_ARTICLE_PROSE || sizeOfRow(largest) > prose * 5 ? largest : undefined;
  const isShop = largest.length >= 6 && largest.filter((card) => PRICE.test(rawText(card))).length > largest.length / 2;
  return isShop || prose < ARTICLE_PROSE || sizeOfRow(largest) > prose * 3 ? largest : undefined;
}

/** The most prose that any one element has in its own paragraphs. */
function longestProse(page: Element, cards: Set<Element>): number {
  let longest = 0;
  walk(page, (element) => {
    if (cards.has(element) || element.prose <= longest || element.tag === "footer") return false;
    const nested = childElements(element).filter((child) => cards.has(child) || !isParagraph(child));
    longest = Math.max(longest, element.prose - nested.reduce((sum, child) => sum + child.prose, 0));
    return true;
  });
  return longest;
}

const isParagraph = (element: Element): boolean =>
  /^(?:p|pre|blockquote)$/.test(element.tag) || (element.linked < element.size * 0.1 && element.prose < 600);
