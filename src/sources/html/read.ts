// Reads a web page by running the passes of this folder in order. docs/web-pages.md describes them.
import type { Content } from "../document.ts";
import { findCardRows, mainRowOf, removeCards } from "./cards.ts";
import { removeClutter } from "./clutter.ts";
import { rewriteCode } from "./code.ts";
import { type Declared, readDeclared, typeOf } from "./declared.ts";
import { asksForPassword, assertReadable } from "./failure.ts";
import { appendFootnotes, takeFootnotes } from "./footnotes.ts";
import { removeHidden } from "./hidden.ts";
import { writeMarkdown } from "./markdown/write.ts";
import { rewriteMaths } from "./maths.ts";
import { measure } from "./measure.ts";
import { findHeadline, readMetadata } from "./metadata.ts";
import { parse } from "./parse.ts";
import { selectContent } from "./select.ts";
import { applyStyleSheets } from "./stylesheet.ts";
import { selectThread } from "./thread.ts";
import type { Element } from "./tree.ts";
import { trimContent } from "./trim.ts";

export { NeedsJavaScriptError } from "./failure.ts";

/**
 * A page's main content as Markdown, with its metadata. Without a `url`, relative links stay as written.
 * A bot check, a login wall or a page with no text throws a `NovaError` whose message is only the reason.
 */
export function readHtml(html: string, url?: string): Content {
  const { page, elements } = parse(html);
  const declared = readDeclared(elements);
  const signs = {
    html,
    title: declared.title ?? "",
    hasScripts: declared.hasScripts,
    asksForPassword: asksForPassword(elements),
  };

  applyStyleSheets(page, elements);
  rewriteMaths(page);
  rewriteCode(page);
  const footnotes = takeFootnotes(page);
  removeHidden(page, elements);
  measure(page);

  const headline = findHeadline(page, declared);
  const metadata = readMetadata(page, declared, headline, url);
  const content = selectThread(page, declared, url) ?? selectMain(page, declared, headline);
  appendFootnotes(content, footnotes);

  const base = (declared.base && URL.parse(declared.base, url)?.href) || url;
  const markdown = writeMarkdown(content, base);
  assertReadable(content, markdown, signs);
  return { kind: "page", markdown, locators: [], ...metadata };
}

/** The content of any page that is not a thread. */
function selectMain(page: Element, declared: Declared, headline: Element | undefined): Element {
  const type = typeOf(declared);
  removeClutter(page, headline, type ? [] : findCardRows(page));
  const rows = findCardRows(page);
  const listed = mainRowOf(page, rows, type);
  if (type && !listed) removeCards(page, rows, headline);
  const content = selectContent(page, type, listed);
  trimContent(content, headline, listed !== undefined);
  return content;
}
