// Marks the elements that the page's own style sheets plainly hide. Only `.class` and `#id` rules are understood.
import { closest, type Element, find, rawText, walk } from "./tree.ts";

/** A larger sheet is a framework's, whose rules depend on each other too much to be read one by one. */
const MAX_SHEET = 20_000;
const NAME = /[.#][\w-]+/g;

export function applyStyleSheets(page: Element, elements: Element[]): void {
  const sheets: string[] = [];
  for (const style of elements.filter(({ tag }) => tag === "style")) {
    if (/print|width/.test(style.attributes.media ?? "")) continue;
    if (closest(style, ({ tag }) => tag === "noscript" || tag === "svg")) continue;
    const sheet = rawText(style);
    if (sheet.length > MAX_SHEET) return;
    if (/display|visibility/.test(sheet)) sheets.push(sheet);
  }
  const hidden = new Set<string>();
  const shown = new Set<string>();
  for (const sheet of sheets) readRules(sheet, hidden, shown);
  for (const name of shown) hidden.delete(name);
  if (![...hidden].some((selector) => /^[.#]\S+$/.test(selector))) return;
  walk(page, (element) => {
    const { attributes } = element;
    const isNamed =
      hidden.has(`#${attributes.id}`) || attributes.class?.split(/\s+/).some((name) => hidden.has(`.${name}`));
    if (!isNamed || attributes.style?.includes("display")) return true;
    // What has sections of its own is waiting for a script to show it.
    if (!find(element, ({ tag }) => tag === "h1" || tag === "h2")) attributes.hidden = "";
    return false;
  });
}

/** A name that any rule displays, on a wide screen or once it is opened, counts as shown. */
function readRules(sheet: string, hidden: Set<string>, shown: Set<string>): void {
  const open: string[] = [];
  for (const [, text = "", brace] of sheet.replace(/\/\*.*?(?:\*\/|$)/gs, "").matchAll(/([^{}]*)([{}]|$)/g)) {
    if (brace === "{") {
      open.push(text);
      continue;
    }
    const selectors = open.pop() ?? "";
    if (/display\s*:\s*none|visibility\s*:\s*hidden/.test(text)) {
      if (open.length === 0) for (const selector of selectors.split(",")) hidden.add(selector.trim());
    } else if (/display\s*:|visibility\s*:/.test(text)) {
      for (const [name] of selectors.matchAll(NAME)) shown.add(name);
    }
  }
}
