/** The attributes that some pass reads. The parser skips all others, which are most of a modern page's markup. */
export const ATTRIBUTE_NAMES = [
  ...(["class", "id", "style", "role", "hidden", "itemprop", "itemtype", "data-testid", "data-component"] as const),
  ...(["aria-controls", "aria-expanded", "aria-haspopup", "aria-hidden", "data-author"] as const),
  ...([
    "href",
    "rel",
    "name",
    "property",
    "content",
    "type",
    "media",
    "datetime",
    "start",
    "colspan",
    "rowspan",
  ] as const),
  ...([
    "src",
    "srcset",
    "alt",
    "width",
    "height",
    "data-src",
    "data-srcset",
    "data-lazy-src",
    "data-original",
  ] as const),
  ...(["lang", "language", "syntax", "data-lang", "data-language", "data-code-language"] as const),
  ...(["alttext", "display", "encoding", "open", "close", "data-latex"] as const),
];

export type AttributeName = (typeof ATTRIBUTE_NAMES)[number];

/** `footnote` is a note's number. Only the footnote pass sets it. */
export type Attributes = { [Name in AttributeName | "footnote"]?: string };

/** Starts with those that are asked of every element, so that most elements have one shape and are quick to read. */
export function noAttributes(): Attributes {
  return {
    class: undefined,
    id: undefined,
    href: undefined,
    style: undefined,
    role: undefined,
    hidden: undefined,
    "aria-hidden": undefined,
    "data-testid": undefined,
  };
}
