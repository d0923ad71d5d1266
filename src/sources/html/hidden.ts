// Removes what a reader of the page never sees as text.
import { closest, type Element, find, HEADINGS, hasClass, remove, setOf, textOf } from "./tree.ts";

const NOT_TEXT = setOf(`
  script style template title meta link base svg canvas iframe object embed video audio map source track noembed
  noframes input select textarea datalist progress meter dialog rp`);
const HIDING_STYLE =
  /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|font-size\s*:\s*0(?:px|pt|r?em)?\s*(?:;|!|$)|(?:left|top|text-indent)\s*:\s*-\d{4})/i;
const HIDING_CLASS =
  /(?:^|\s)(?:hidden|hide|d-none|is-hidden|invisible|sr-only|(?:\w+-)?visually-?hidden|screen-?reader(?:-text|-only)?|offscreen|u-srOnly|show-for-sr|w-condition-invisible)(?:\s|$)/i;
/** A utility class that shows the element again on a wide screen. */
const SHOWN_WHEN_WIDE = /(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table|contents)/;
/** What shows only while the pointer rests on a word. Left in, it would stand in the middle of that word's sentence. */
const HOVER_BOX =
  /(?:rollover|hover|popover|tooltip)(?:[-_]\w+)?[-_]{0,2}(?:block|box|card|content|text|body)(?:\s|$)/i;
const FOLDING = /accordion|faq|tab-?(?:pane|content)/i;
const PERMALINK = /^[#¶§🔗\s\u200b]*$|^(?:permalink|link to this \w+|anchor|\[?edit\]?)$/iu;
/** A `noscript` with this much text is the page's content, written out for readers without scripts. */
const NOSCRIPT_CONTENT = 400;

export function isHidden(element: Element): boolean {
  const { hidden, style, "aria-hidden": ariaHidden } = element.attributes;
  if (hidden !== undefined && hidden !== "until-found") return true;
  if (ariaHidden === "true" && element.tag !== "img") return true;
  if (style !== undefined && (HIDING_STYLE.test(style) || isTransparent(style))) return true;
  return hasClass(element, HIDING_CLASS) && !hasClass(element, SHOWN_WHEN_WIDE);
}

/** Text that is about to fade in starts out transparent too, but it also moves. */
function isTransparent(style: string): boolean {
  return /(?:^|;)\s*opacity\s*:\s*0\s*(?:;|!|$)/.test(style) && !/transform|transition|animation|filter/.test(style);
}

export function removeHidden(page: Element, elements: Element[]): void {
  let ids: Set<string | undefined> | undefined;
  const isControlled = (id: string): boolean => {
    ids ??= new Set(
      elements.map(({ attributes }) => (attributes["aria-haspopup"] ? undefined : attributes["aria-controls"])),
    );
    return id !== "" && ids.has(id);
  };
  remove(page, (element) => {
    if (NOT_TEXT.has(element.tag)) return true;
    if (element.tag === "noscript") return !isNoscriptContent(element);
    if (isHoverBox(element)) return true;
    if (element.tag === "a" && isPermalink(element)) return true;
    return isHidden(element) && !isOnlyFolded(element, isControlled) && !isWholePage(element);
  });
}

/** The word itself comes first, and may have such a name too. */
function isHoverBox(element: Element): boolean {
  const { tag, parent } = element;
  if (tag !== "span" || parent?.tag !== "span" || !hasClass(element, HOVER_BOX)) return false;
  return parent.children.find((child) => textOf(child)) !== element;
}

const isPanel = (holder: Element | undefined): boolean => holder !== undefined && hasClass(holder, FOLDING);

/** Tabs and accordions show their text on a click, and a streamed page moves its late parts into view. */
function isOnlyFolded(element: Element, isControlled: (id: string) => boolean): boolean {
  const { role, id = "" } = element.attributes;
  if (role === "tabpanel" || /^S:[\da-f]+$/.test(id)) return true;
  if (role === "region" && isControlled(id)) return true;
  return element.tag === "div" && (isPanel(element) || (hasClass(element, /collaps/) && isPanel(element.parent)));
}

/** A page hides itself while it loads, and from screen readers while a dialog is open. */
function isWholePage(element: Element): boolean {
  const isBehindDialog = element.attributes["aria-hidden"] === "true";
  return (
    element.tag !== "main" &&
    find(element, ({ tag }) => tag === "main" || (isBehindDialog && tag === "h1")) !== undefined
  );
}

function isNoscriptContent(element: Element): boolean {
  remove(element, ({ tag }) => NOT_TEXT.has(tag));
  return textOf(element).length >= NOSCRIPT_CONTENT;
}

function isPermalink(link: Element): boolean {
  if (!link.attributes.href?.includes("#") || find(link, ({ tag }) => tag === "img")) return false;
  const text = textOf(link);
  return PERMALINK.test(text) && (text.length <= 2 || closest(link, ({ tag }) => HEADINGS.has(tag)) !== undefined);
}
