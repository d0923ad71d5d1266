// Removes what surrounds the content, going by names.
import { linkShare, measure } from "./measure.ts";
import { forgetNames, verdictOn } from "./names.ts";
import { BLOCKS, type Element, find, HEADINGS, lineage, remove, walk } from "./tree.ts";

/** An element with this share of the page's prose wraps the content, whatever its name says. */
const WRAPPER_SHARE = 0.5;
/** A doubtful element stays if it has this much prose, and few links. */
const ENOUGH_PROSE = 200;
const COMMENTS = /comment|disqus|cookie|consent|footer/i;
/** Where the rest of the page has less prose than this, its comments or its footer may be all there is to read. */
const LITTLE_PROSE = 200;

export function removeClutter(page: Element, headline: Element | undefined): void {
  const wrappers = new Set(lineage(headline));
  walk(page, (element) => {
    const isContent = element.tag === "main" || element.attributes.itemprop === "articleBody";
    if (isContent && element.prose > 0) for (const outer of lineage(element)) wrappers.add(outer);
  });
  remove(page, (element) => {
    if (element.tag === "button") return !isQuestion(element);
    const verdict = verdictOn(element);
    if (!verdict || wrappers.has(element) || isInSentence(element)) return false;
    if (element.prose > page.prose * WRAPPER_SHARE) {
      const isAfterthought = COMMENTS.test(`${element.tag} ${element.attributes.id} ${element.attributes.class}`);
      return verdict === "clutter" && isAfterthought && page.prose - element.prose > LITTLE_PROSE;
    }
    if (verdict === "clutter") return true;
    if (element.tag === "header" && element.linked < element.size / 2 && find(element, ({ tag }) => HEADINGS.has(tag)))
      return false;
    if (
      element.tag === "aside" &&
      /note|tip|warning|callout|admonition/.test(`${element.attributes.class} ${element.attributes.role}`)
    )
      return false;
    return (element.prose < ENOUGH_PROSE || linkShare(element) > 0.25) && !find(element, ({ tag }) => tag === "pre");
  });
  forgetNames();
  measure(page);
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
  return (
    HEADINGS.has(parent.tag) ||
    (parent.tag !== "div" &&
      parent.size - element.size > 40 &&
      parent.children.slice(0, 9).some((child) => typeof child === "string" && child.trim().length > 10))
  );
}
