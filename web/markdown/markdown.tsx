import { type ComponentChild, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { OutsideLink } from "../parts/link.tsx";
import type { Marks } from "./marks.ts";
import { isLeaf, type Leaf, type Piece, parse } from "./parse.ts";

interface Options {
  marks?: Marks;
  hasLinks?: boolean;
}

function marked({ text }: Leaf, [start, end]: [number, number]): ComponentChild[] {
  return [text.slice(0, start), h("mark", null, text.slice(start, end)), text.slice(end)];
}

export function draw(piece: Piece, options: Options): ComponentChild {
  if (isLeaf(piece)) {
    const stretch = options.marks?.get(piece);
    return stretch ? marked(piece, stretch) : piece.text;
  }
  const { tag, href, start } = piece;
  const children = piece.children.map((child) => draw(child, options));
  if (tag === "a") return <OutsideLink href={options.hasLinks ? href : undefined}>{children}</OutsideLink>;
  // A source's headings rank below the page's own.
  if (/^h\d$/.test(tag)) return h(tag === "h1" || tag === "h2" ? "h3" : "h4", { class: tag }, children);
  // A table may scroll sideways, and the keyboard must reach it.
  return h(tag, { start, tabIndex: tag === "table" ? 0 : undefined }, ...children);
}

/** A short piece of a source. Its links are text, since a click on it opens the source. */
export function Excerpt({ text, opener }: { text: string; opener?: string }): VNode {
  const isTable = opener?.includes("|");
  const markdown = [opener ?? "", isTable ? text.replace(/^[>\s]+/gm, "") : text].join("\n");
  return useMemo(() => <div class="prose">{parse(markdown).map((block) => draw(block, {}))}</div>, [markdown]);
}
