// Removes what is left inside the content that is not part of it, going by shape and wording.
import { linkShare, measure } from "./measure.ts";
import { BLOCKS, type Element, find, findAll, HEADINGS, remove, textOf, walk } from "./tree.ts";

/** Content with more than this share of links is a listing, whose links stay. */
const LISTING_LINKS = 0.4;
const LINK_BLOCK = 0.7;
const MIN_REPEAT = 150;
const PHOTO_CREDIT = /\b(?:photo|image|credit|picture)s?(?: by|:)|getty|reuters|\b(?:AP|AFP|EPA)\b|shutterstock|©/i;

const FURNITURE =
  /^(?:advertisement|sponsored|share(?: (?:this|on)\b.{0,20})?|tweet|print|copy(?: link| code| page)?|copied|(?:read|learn|show|see|load|view) (?:more|less|all)|loading|reply|back to top|add to (?:cart|bag|basket)|quick view|skip to .{0,20}|\d+ min(?:ute)?s?\.? read|\d+ comments?|(?:last )?(?:updated|published|modified|posted)\b.{0,30}\d{4}.{0,20}|was this .{0,12}helpful|edit this page.{0,12}|on this page|table of contents|click to expand|image \d+ of \d+|you (?:may|might) also like)[\s.:!?…»›→]*$/i;
const POINTER =
  /^(?:related|read (?:more|also|next)|also read|more|recommended|tags?|filed under|don.t miss)\b[^:]{0,20}:/i;
const LEADS_TEASERS =
  /^(?:more|read (?:more|also|next)|also read|related(?: (?:stories|articles|posts|news|coverage))?|more (?:stories|news|coverage)|you (?:may|might) also like|don.t miss)[\s.:…]*$/i;
const ELSEWHERE =
  /^(?:related (?:articles|posts|stories|content|products|news)|you (?:may|might) also (?:like|enjoy|be)|more (?:from|stories|articles)|recommended for you|(?:recent|popular|similar) (?:posts|articles)|most (?:read|popular)|about the authors?|leave a (?:reply|comment)|(?:subscribe to|sign up for|join) (?:our|the) .{0,20}newsletter|share this|recently viewed)/i;

export function trimContent(content: Element, headline: Element | undefined, hasCards: boolean): void {
  const seen = new Map<string, Element>();
  const isListing = hasCards || linkShare(content) > LISTING_LINKS;
  const isMinor = (element: Element) => element.size < content.size * 0.4;
  const teasers = isListing ? new Set() : findTeasers(content);
  remove(content, (element) => {
    if (teasers.has(element)) return true;
    if (element === headline) return element.size < content.size;
    if (isRepeat(element, seen)) return true;
    if (element.size === 0 || !isMinor(element) || element.tag === "pre" || isInTableOrList(element)) return false;
    if (!BLOCKS.has(element.tag))
      return element.tag === "a" && element.parent?.prose === 0 && FURNITURE.test(textOf(element));
    if (
      element.size < 70 &&
      !HEADINGS.has(element.tag) &&
      FURNITURE.test(textOf(element)) &&
      !find(element, isSubstance)
    )
      return true;
    if (element.size < 250 && linkShare(element) > 0.4 && POINTER.test(textOf(element))) return true;
    if (isShoutedLink(element) || leadsElsewhere(element) || isPhotoCredit(element)) return true;
    return !isListing && isLinkBlock(element);
  });
  measure(content);
  removeDanglingHeadings(content);
}

/** A line such as "Read more:" among the paragraphs, with the links that follow it. */
function findTeasers(content: Element): Set<Element> {
  const teasers = new Set<Element>();
  const look = (parent: Element): boolean => {
    let lead: Element | undefined;
    for (const child of parent.children) {
      if (typeof child === "string" || child.size === 0) continue;
      if (lead && linkShare(child) > 0.9) teasers.add(lead).add(child);
      else
        lead =
          child.size < 40 && child.linked === 0 && BLOCKS.has(child.tag) && LEADS_TEASERS.test(textOf(child))
            ? child
            : undefined;
    }
    return parent.linked > 0;
  };
  if (look(content)) walk(content, look);
  return teasers;
}

const isSubstance = ({ tag }: Element): boolean => tag === "pre" || tag === "table" || tag === "code";
const isInTableOrList = ({ tag }: Element): boolean => /^(?:t[dhr]|tbody|thead|li|dt|dd)$/.test(tag);

/** Pages hold a part twice, to show one copy on wide screens and the other on narrow ones. */
function isRepeat(element: Element, seen: Map<string, Element>): boolean {
  const { tag, size, linked, prose } = element;
  if (size < MIN_REPEAT || (tag !== "div" && tag !== "section") || element.parent?.size === size) return false;
  const key = `${size} ${linked} ${prose}`;
  const earlier = seen.get(key);
  if (!earlier) seen.set(key, element);
  return earlier !== undefined && textOf(element) === textOf(earlier) && !find(element, isSubstance);
}

function isShoutedLink(element: Element): boolean {
  return element.tag === "p" && linkShare(element) > 0.9 && /^\p{Lu}[^\p{Ll}]{20,}$/u.test(textOf(element));
}

function isPhotoCredit(element: Element): boolean {
  return element.tag === "figcaption" && element.size < 400 && PHOTO_CREDIT.test(textOf(element));
}

/** A box whose first words are a heading such as "Related posts". */
function leadsElsewhere(element: Element): boolean {
  const first = element.children.find((child) => (typeof child === "string" ? child.trim() : child.size > 0));
  return typeof first === "object" && first.size < 60 && first.size < element.size && ELSEWHERE.test(textOf(first));
}

function isLinkBlock(element: Element): boolean {
  if (linkShare(element) < LINK_BLOCK || element.prose > element.size * 0.2) return false;
  if (HEADINGS.has(element.tag) || element.tag === "p" || element.tag === "table" || find(element, isSubstance))
    return false;
  const links = findAll(element, ({ tag, size }) => tag === "a" && size > 0);
  if (element.tag === "ul" || element.tag === "ol") {
    // A list among paragraphs is the author's own, unless it is a table of contents.
    const isContents = links.length > 2 && links.every((link) => link.attributes.href?.startsWith("#"));
    return isContents || !isAmongParagraphs(element);
  }
  return links.length > 1 || !find(element, ({ tag }) => HEADINGS.has(tag) || tag === "p");
}

function isAmongParagraphs({ parent }: Element): boolean {
  return (
    !parent ||
    parent.tag === "li" ||
    parent.children.slice(0, 40).some((child) => typeof child !== "string" && child.tag === "p")
  );
}

/** Headings at the very end have lost what they introduced. */
function removeDanglingHeadings(content: Element): void {
  let dangling: Element[] = [];
  let hasText = false;
  walk(content, (element) => {
    if (HEADINGS.has(element.tag)) {
      if (element.linked === 0) dangling.push(element);
      return false;
    }
    if (element.tag === "img" || element.children.some((child) => typeof child === "string" && child.trim())) {
      dangling = [];
      hasText = true;
    }
    return true;
  });
  const endsInText = (heading: Element) =>
    heading.parent?.children.some((child) => typeof child === "string" && child.trim());
  if (hasText)
    for (const heading of dangling.slice(-3)) if (heading.size < 80 && !endsInText(heading)) heading.children = [];
}
