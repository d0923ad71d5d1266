// Markdown's inline links, for code that scans text and has no need of a parser. Each pattern gives up within a bounded
// distance or at the next bracket, so text that only looks like links takes no longer than any other.

/** `](address "title")`. An address may hold one level of parentheses. */
export const LINK_TARGET = /\]\((?:[^()\s]|\([^()\s]*\))*(?: "[^"\n]*")?\)/g;

/** A link or an image. Its one group is the words, which may hold one level of brackets, as a badge's do. */
export const LINK = new RegExp(String.raw`!?\[((?:\\.|[^[\]\\]|\[[^[\]]*\]){0,500})${LINK_TARGET.source}`, "g");

export const IMAGE = new RegExp(String.raw`!\[(?:\\.|[^[\]\\]){0,2000}${LINK_TARGET.source}`, "g");

/** Links and images as their words alone. */
export function withoutLinks(markdown: string): string {
  return markdown.replace(LINK, "$1");
}

export function withoutImages(markdown: string): string {
  return markdown.replace(IMAGE, "");
}
