// What an element's tag, role, class and id say that it is.
import { childElements, type Element, HEADINGS, setOf, textOf } from "./tree.ts";

/** Clutter goes whatever its text is like. A doubtful element goes unless it reads as prose. */
export type Verdict = "clutter" | "doubtful" | undefined;

const CLUTTER_TAGS = setOf("nav footer menu");
const DOUBTFUL_TAGS = setOf("aside header form label address");
const CLUTTER_ROLES = setOf(
  "navigation contentinfo complementary dialog alertdialog search menu menubar toolbar tooltip",
);

/** A name matches by a whole word of it, or by two words written together: `site-footer`, `SiteFooter`. */
const CLUTTER_WORDS = setOf(`
  footer sidebar navbar breadcrumb breadcrumbs pagination pager toc tableof skiplink megamenu
  comments commentlist disqus respond related relatedposts recommended recommendations recirc trending readnext
  morestories outbrain taboola newsletter sharedaddy sharing sharebar socialshare
  cookie cookies consent gdpr onetrust modal popup drawer minicart advertisement advert
  byline authorbio authorbox authorinfo aboutauthor postmeta entrymeta articlemeta signature editsection
  noprint nocontent feedback disclaimer disclosure`);
const DOUBTFUL_WORDS = setOf(`
  nav navigation menu masthead toolbar share social follow subscribe subscription signup login promo banner cta
  ad ads sponsor sponsored widget meta metadata tags categories author date timestamp dateline published
  comment actions btn button filter filters facet facets search dropdown tooltip skip print prev next
  copyright credit popular rating reactions vote badge avatar`);

/** Classes that describe a state, a layout or a post's topics, rather than the element. */
const NOT_A_NAME =
  /^(?:has|with|no|is|tag|category|format|hide|show|topic|type|author)[-_](?!bio|box|info|name)|[:[]|[-_](?:has|with|no|without)-/;

const wordCache = new Map<string, Verdict>();

export function verdictOn(element: Element): Verdict {
  const { tag, attributes } = element;
  if (CLUTTER_TAGS.has(tag) || CLUTTER_ROLES.has(attributes.role ?? "")) return "clutter";
  if (HEADINGS.has(tag) || tag === "pre" || tag === "code" || tag === "td" || tag === "th") return undefined;
  const id =
    attributes.id && verdictOnNames(attributes.id) && !isNamedAfterHeading(element) ? attributes.id : undefined;
  const verdicts = [attributes.class, id, attributes["data-testid"], attributes["data-component"]].map(verdictOnNames);
  if (verdicts.includes("clutter")) return "clutter";
  return verdicts.includes("doubtful") || DOUBTFUL_TAGS.has(tag) || attributes.role === "banner"
    ? "doubtful"
    : undefined;
}

function verdictOnNames(names: string | undefined): Verdict {
  if (!names) return undefined;
  if (wordCache.has(names)) return wordCache.get(names);
  let verdict: Verdict;
  for (const name of names.split(/\s+/)) {
    if (NOT_A_NAME.test(name)) continue;
    const words = name
      .replace(/([a-z])(?=[A-Z])/g, "$1 ")
      .toLowerCase()
      .split(/[^a-z]+/);
    if (words.some((word, index) => CLUTTER_WORDS.has(word) || CLUTTER_WORDS.has(word + words[index + 1])))
      verdict = "clutter";
    else if (words.some((word) => DOUBTFUL_WORDS.has(word))) verdict ??= "doubtful";
  }
  wordCache.set(names, verdict);
  return verdict;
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
