// What an element's tag, role, class and id say that it is.
import { childElements, type Element, HEADINGS, setOf, textOf } from "./tree.ts";

const CLUTTER_TAGS = setOf("nav footer menu");
const DOUBTFUL_TAGS = setOf("aside header form label address time");
const CLUTTER_ROLES = setOf(
  "navigation contentinfo complementary dialog alertdialog search menu menubar toolbar tooltip",
);

/** A name matches by a whole word of it, or by two words written together: `site-footer`, `SiteFooter`. */
const CLUTTER_WORDS = setOf(`
  footer sidebar navbar breadcrumb breadcrumbs toc tableof skiplink megamenu
  comments commentlist disqus respond related relatedposts recommended recommendations recirc trending readnext
  morestories outbrain taboola newsletter sharedaddy sharing sharebar socialshare
  cookie cookies consent gdpr onetrust modal popup drawer minicart advertisement advert
  byline ltxauthors authorbio authorbox authorinfo aboutauthor postmeta entrymeta articlemeta signature editsection slideshow
  noprint nocontent feedback disclaimer disclosure`);
const DOUBTFUL_WORDS = setOf(`
  nav navigation menu masthead toolbar share social follow subscribe subscription signup login promo banner cta
  ad ads sponsor sponsored widget meta metadata tags categories author date timestamp dateline published
  comment actions btn button filter filters facet facets pagination pager search dropdown tooltip skip print prev caption gallery
  copyright credit popular rating reactions vote badge avatar`);

/** Classes that describe a state, a layout or a post's topics, rather than the element. */
const NOT_A_NAME =
  /^(?:has|with|no|is|tag|category|format|hide|show|topic|type|author)[-_](?!bio|box|info|name)|[:[]|embed|[-_](?:has|with|no|without)-/;

const JOINT = /[-_.]+|(?<=[a-z])(?=[A-Z])/;

const wordCache = new Map<string, string>();

/** The tag, role or word that speaks most against an element. */
export function objectionTo(element: Element): string | undefined {
  const { tag, attributes } = element;
  if (CLUTTER_TAGS.has(tag)) return tag;
  if (CLUTTER_ROLES.has(attributes.role ?? "")) return "nav";
  if (HEADINGS.has(tag) || tag === "pre" || tag === "code" || tag === "td" || tag === "th") return undefined;
  const id = worstWord(attributes.id);
  const named = worse(worstWord(attributes.class), id && !isNamedAfterHeading(element) ? id : undefined);
  const word = worse(named, worstWord(attributes["data-testid"] ?? attributes["data-component"]));
  return word ?? (DOUBTFUL_TAGS.has(tag) ? tag : attributes.role === "banner" ? "banner" : undefined);
}

/** Clutter goes whatever its text is like. An element with any other objection goes unless it reads as prose. */
export function isClutter(element: Element, objection: string): boolean {
  return (
    CLUTTER_WORDS.has(objection) || CLUTTER_TAGS.has(element.tag) || CLUTTER_ROLES.has(element.attributes.role ?? "")
  );
}

/** The first, unless only the second means clutter. */
function worse(first: string | undefined, second: string | undefined): string | undefined {
  return !first || (second && CLUTTER_WORDS.has(second) && !CLUTTER_WORDS.has(first)) ? second : first;
}

function worstWord(names: string | undefined): string | undefined {
  if (!names) return undefined;
  let word = wordCache.get(names);
  if (word === undefined) {
    word = (/\s/.test(names) ? names.split(/\s+/).map(worstWord).reduce(worse) : worstWordIn(names)) ?? "";
    wordCache.set(names, word);
  }
  return word || undefined;
}

function worstWordIn(name: string): string | undefined {
  if (NOT_A_NAME.test(name)) return undefined;
  let worst: string | undefined;
  let before = "";
  for (const written of name.split(JOINT)) {
    const word = written.toLowerCase();
    if (CLUTTER_WORDS.has(word)) worst = word;
    else if (before && !CLUTTER_WORDS.has(before) && CLUTTER_WORDS.has(before + word)) worst = before + word;
    else if (DOUBTFUL_WORDS.has(word)) worst ??= word;
    before = word;
  }
  return worst;
}

/** The cache's keys are slices of a page, and would keep all of it in memory. */
export const forgetNames = (): void => wordCache.clear();

/** In `<section id="cookies"><h2>Cookies</h2>`, the id is the section's subject and not its role. */
function isNamedAfterHeading(element: Element): boolean {
  const letters = (text: string) => text.toLowerCase().replace(/[^a-z]/g, "");
  const heading = childElements(element)
    .slice(0, 3)
    .find(({ tag }) => HEADINGS.has(tag) || tag === "dt");
  if (element.tag === "dt") return true;
  if (!heading || (element.attributes.id === "comments" && element.attributes.class)) return false;
  return letters(textOf(heading)).includes(letters(element.attributes.id ?? "")) && element.linked < element.size / 3;
}
