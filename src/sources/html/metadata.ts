// Finds the page's own title, author, date and address. Works that it cites have these too, and are passed over.
import type { Content } from "../document.ts";
import { isoDate } from "./date.ts";
import { comparable, type Declared, isJson, listOf, MAX_FIELD, plain } from "./declared.ts";
import { closest, type Element, find, findAll, hasClass, rawText, remove, textOf } from "./tree.ts";

export type Metadata = Pick<Content, "title" | "author" | "date" | "canonical">;

const TITLE_SEPARATOR = / (?:[|·•»–—-]|::) /;
const OTHER_WORK = /comment|related|bibl|citation|references|sidebar|footer|card|teaser/i;

/** The heading that is the page's title. */
export function findHeadline(page: Element, { meta, work, title }: Declared): Element | undefined {
  const titles = [title, meta.get("og:title")?.[0], meta.get("citation_title")?.[0], plain(work.headline)];
  const known = titles.map((text) => comparable(text ?? "")).filter(Boolean);
  const site = comparable(meta.get("og:site_name")?.[0] ?? "");
  const headings = findAll(page, ({ tag }) => tag === "h1" || tag === "h2").filter(
    ({ size }) => size > 0 && size < 400,
  );
  for (const heading of headings)
    if (heading.tag === "h1") remove(heading, ({ tag, size }) => tag === "button" && size < heading.size);
  let best: Element | undefined;
  let bestLength = 0;
  for (const heading of headings) {
    const text = comparable(textOf(heading));
    const isInTitle = (whole: string) =>
      whole.includes(text) && (heading.tag === "h1" || text.length > whole.length / 2);
    const length = text.length * (heading.tag === "h1" ? 2 : 1);
    if (length > bestLength && text !== site && known.some(isInTitle)) [best, bestLength] = [heading, length];
  }
  // A short heading that is a link is the site's name.
  if (best && (best.linked === 0 || bestLength > 50)) return best;
  const stated = wordsOf(plain(work.headline) || (meta.get("og:title")?.[0] ?? ""));
  return (
    headings.find((heading) => {
      if (
        heading.tag !== "h1" ||
        heading.linked > 0 ||
        closest(heading, ({ tag }) => tag === "nav" || tag === "footer")
      )
        return false;
      return stated.length === 0 || wordsOf(textOf(heading)).some((word) => stated.includes(word));
    }) ?? (best && comparable(title ?? "").startsWith(comparable(textOf(best))) ? best : undefined)
  );
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? [];

export function readMetadata(page: Element, declared: Declared, headline: Element | undefined, url?: string): Metadata {
  const { work, meta } = declared;
  const first = (...names: string[]) => names.map((name) => meta.get(name)?.[0]).find(Boolean);
  const shown = (test: (element: Element) => unknown) =>
    find(page, (element) => test(element) && !closest(element, isOtherWork));

  const title =
    first("citation_title") ||
    (headline && plain(textOf(headline))) ||
    withoutSiteName(
      plain(work.headline) || first("og:title", "dc.title", "twitter:title") || declared.title,
      first("og:site_name"),
    );

  const date =
    [
      first("citation_publication_date", "citation_date", "citation_online_date"),
      plain(work.datePublished ?? work.dateCreated),
      first("article:published_time", "og:article:published_time"),
      first("dc.date.issued", "dc.issued", "dc.date", "dc.created", "prism.publicationdate"),
      first("date", "pubdate", "publishdate", "publish-date", "parsely-pub-date", "sailthru.date"),
    ]
      .map(isoDate)
      .find(Boolean) ??
    shownDate(shown(({ attributes }) => attributes.itemprop === "datePublished") ?? shown(isDateline));

  const authors = [
    meta.get("citation_author") ?? meta.get("citation_authors")?.[0]?.split(";"),
    meta.get("dc.creator"),
    listOf(work.author).map((author) => nameOf(author, declared)),
    meta.get("author") ?? meta.get("article:author") ?? meta.get("parsely-author"),
  ]
    .map((names) => cleanNames(names ?? []))
    .find((names) => names.length > 0);
  const author = (authors ?? cleanNames(shownAuthors(shown(isByline)))).join("; ");

  const address = URL.parse(declared.canonical?.trim() || first("og:url") || "invalid:", url);
  const canonical = address && /^https?:$/.test(address.protocol) ? address.href : undefined;
  return Object.fromEntries(Object.entries({ title, author, date, canonical }).filter(([, value]) => value));
}

function withoutSiteName(title: string | undefined, site: string | undefined): string | undefined {
  const parts = title?.split(TITLE_SEPARATOR) ?? [];
  const [first = "", last = ""] = [parts[0], parts.at(-1)];
  if (!title || parts.length < 2) return title;
  if (first === site) return title.slice(first.length).replace(TITLE_SEPARATOR, "");
  const isSite = last === site || (title.endsWith(` | ${last}`) && last.length <= 40);
  return isSite ? title.slice(0, -last.length).replace(/ \S+ $/, "") : title;
}

function isOtherWork(element: Element): boolean {
  if (/^(?:aside|nav|cite|blockquote)$/.test(element.tag) || element.attributes.itemprop === "citation") return true;
  return hasClass(element, OTHER_WORK) && element.size < (element.parent?.size ?? 0) * 0.8;
}

function isDateline(element: Element): boolean {
  if (
    element.size > 80 ||
    hasClass(element, /updated|modified/i) !== hasClass(element, /updated.*publi|publi.*updated/)
  )
    return false;
  const isMarked =
    element.tag === "time" || hasClass(element, /(?:^|[\s_-])(?:date|dateline|published|ltx_dates)(?:\s|$)/i);
  return isMarked && shownDate(element) !== undefined;
}

function shownDate(element: Element | undefined): string | undefined {
  return element && isoDate(element.attributes.datetime ?? element.attributes.content ?? textOf(element));
}

function isByline(element: Element): boolean {
  if (hasClass(element, /\bltx_authors\b/)) return true;
  const { rel, itemprop } = element.attributes;
  const isMarked =
    rel === "author" ||
    itemprop === "author" ||
    hasClass(element, /(?:^|[\s_-])(?:byline|author(?:[_-]*name)?)(?:\s|$)/i);
  return isMarked && element.size > 1 && element.size < 80;
}

function shownAuthors(byline: Element | undefined): string[] {
  if (!byline) return [];
  const named = findAll(
    byline,
    (inner) => inner.attributes.itemprop === "name" || hasClass(inner, /ltx_personname|name/),
  );
  const links = findAll(byline, ({ tag, size }) => tag === "a" && size > 0);
  const holders = named.length > 0 ? named : links.length > 0 ? links.slice(0, 1) : [byline];
  return holders.flatMap((holder) => {
    // What follows a name is set apart by a line break, a raised mark or a date.
    const line = holder.children.map((child) =>
      typeof child === "string"
        ? child.replace(/\s/g, " ")
        : /^(?:sup|math|time)$/.test(child.tag)
          ? ","
          : rawText(child),
    );
    const [names = ""] = line
      .join("")
      .trim()
      .slice(0, MAX_FIELD)
      .split(/\n| on | [|·•—–] /, 1);
    return names.split(/,| and | & /).filter((name) => !/\d{4}|@|\s\d/.test(name));
  });
}

function nameOf(author: unknown, { things }: Declared): string {
  return plain(isJson(author) ? (author.name ?? things.get(author["@id"])?.name) : author);
}

function cleanNames(names: string[]): string[] {
  const cleaned = names.map((name) => plain(name).replace(/^(?:(?:written|posted) )?by:? |^[",\s]+|[",]+$/gi, ""));
  return [...new Set(cleaned.filter((name) => /\p{L}/u.test(name) && !/^https?:|^www\./.test(name)))];
}
