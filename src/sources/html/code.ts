// Rewrites each block of code, however it was highlighted, as a `pre` that holds its exact text and its language.
import { isHidden } from "./hidden.ts";
import { BLOCKS, childElements, type Element, find, hasClass, lineage, rewrite, setOf, textOf, walk } from "./tree.ts";

const GUTTER = /line-?n(?:o|os|um|umbers?|umbers-rows)(?:\s|$)|gutter|(?:^|\s)(?:ln|lnt)(?:\s|$)|ln-numbers|blob-num/i;
const CODE_LINE = /(?:^|[\s_-])line(?:\s|$)/;
/** Blocks of code that are built from tables and divs, without a `pre`. */
const CODE_WIDGET = /(?:^|\s)(?:syntaxhighlighter|js-file-line-container|cm-content|ltx_listing|w3-code)(?:\s|$)/;
const DECLARED =
  /(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush:\s*|src-|ltx_lst_language_)([\w+#.-]{1,24})/i;
const NO_LANGUAGE = setOf("none default plain nohighlight undefined null auto wrapper container code block");
/** Names that mean a language even where they stand alone, as a class or as a label above the code. */
const LANGUAGES = setOf(`
  bash c c# c++ clojure console cpp csharp css curl dart diff dockerfile elixir erlang go graphql groovy haskell hcl
  html http ini java javascript js json jsx julia kotlin lua makefile markdown matlab nginx ocaml perl php powershell
  py python r ruby rust scala scss sh shell sql svelte swift toml ts tsx typescript vue xml yaml yml zig zsh`);

export function rewriteCode(page: Element): void {
  walk(page, (element) => {
    if (!isCodeBlock(element)) return element.tag !== "svg";
    if (isHidden(element)) return false;
    const code = codeOf(element)
      .replace(/^(?:[ \t]*\n)+/, "")
      .trimEnd();
    const cell = lineage(element)
      .slice(0, 4)
      .find((outer) => outer.tag === "td" || hasClass(outer, GUTTER));
    const isGutter =
      cell && /^1(?:\s+\d+)*$/.test(code.trim().slice(0, 200).trim()) && hasClass(cell, /lntd|gutter|line/);
    rewrite(element, "pre", { language: languageOf(element) }, isGutter ? [] : [code]);
    return false;
  });
}

function isCodeBlock(element: Element): boolean {
  const { tag, attributes } = element;
  if (tag === "pre" || tag === "xmp") return true;
  if (tag === "code") {
    if (find(element, (inner) => inner.tag === "pre")) return false;
    const isPreformatted = /white-space:\s*pre|display:\s*block/.test(attributes.style ?? "");
    const standsAlone = element.parent?.tag === "div" && element.parent.children.length <= 3;
    return (isPreformatted || standsAlone || hasClass(element, /block|hljs/)) && codeOf(element).trim().includes("\n");
  }
  return BLOCKS.has(tag) && hasClass(element, CODE_WIDGET) && !find(element, (inner) => inner.tag === "pre");
}

function codeOf(block: Element): string {
  const parts: string[] = [];
  let lineIsOpen = false;
  /** A line that is an element has ended, so a line break that follows it is the same break. */
  let justBroke = false;
  const add = (text: string) => {
    const fresh = justBroke ? text.replace(/^\r?\n/, "") : text;
    if (text) justBroke = false;
    if (!fresh) return;
    parts.push(fresh);
    lineIsOpen = !fresh.endsWith("\n");
  };
  const visit = (element: Element, keepsSpacing: boolean) => {
    for (const child of element.children) {
      if (typeof child === "string") add(keepsSpacing ? child : child.replace(/^\s*\n\s*$/, ""));
      else if (child.tag === "br") add("\n");
      else if (!isFurniture(child)) {
        const isLine = (BLOCKS.has(child.tag) && child.tag !== "td") || hasClass(child, CODE_LINE);
        const start = parts.length;
        visit(child, keepsSpacing || child.tag === "td");
        if (!isLine || !(lineIsOpen || (parts.length === start && hasClass(child, CODE_LINE)))) continue;
        justBroke = false;
        add("\n");
        justBroke = true;
      }
    }
  };
  visit(block, block.tag === "pre" || block.tag === "code" || block.tag === "xmp");
  return parts.join("").replaceAll("\u00a0", " ");
}

/** Line numbers, copy buttons and the like, which highlighters put among the code. */
function isFurniture(element: Element): boolean {
  if (/^(?:button|script|style|svg|template)$/.test(element.tag)) return true;
  if (element.attributes.style !== undefined || element.attributes.hidden !== undefined) {
    if (isHidden(element)) return true;
  }
  if (hasClass(element, /copy-?(?:button|btn)|toolbar|ltx_tag_listingline|ltx_listing_data/i)) return true;
  return hasClass(element, GUTTER) && /^[\d\s]*$/.test(textOf(element));
}

function languageOf(block: Element): string | undefined {
  const code = find(block, ({ tag }) => tag === "code");
  const wrappers = lineage(block).slice(0, block.parent?.tag === "td" ? 8 : 5);
  for (const [index, element] of [code ?? block, ...wrappers].entries()) {
    if (index > 1 && element.children.length > 12) break;
    const { attributes } = element;
    const name =
      attributes["data-language"] ??
      attributes["data-lang"] ??
      attributes["data-code-language"] ??
      attributes.language ??
      (index <= 1 ? (attributes.syntax ?? attributes.lang) : undefined) ??
      DECLARED.exec(attributes.class ?? "")?.[1] ??
      attributes.class?.split(/\s+/).find((word) => index <= 2 && LANGUAGES.has(word.toLowerCase()));
    const language = name?.toLowerCase();
    if (language && /^[\w+#.-]{1,24}$/.test(language) && !NO_LANGUAGE.has(language) && !/^en\b/.test(language))
      return language;
  }
  return takeLabel(wrappers.slice(0, 3));
}

/** A language that is only named in a bar above the code. The bar is emptied, as the fence now says it. */
function takeLabel(wrappers: Element[]): string | undefined {
  for (const wrapper of wrappers) {
    const { parent } = wrapper;
    if (!parent || parent.children.length > 6) break;
    const siblings = childElements(parent);
    const label = siblings[siblings.indexOf(wrapper) - 1];
    if (!label || !/^(?:div|span|figcaption|header)$/.test(label.tag)) continue;
    const name = textOf(label)
      .toLowerCase()
      .replace(/ ?copy(?: code)?$/, "");
    if (!LANGUAGES.has(name)) continue;
    label.children = [];
    return name;
  }
  return undefined;
}
