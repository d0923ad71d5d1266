// Markdown as a tree of plain data. HTML in it is text, and an image is its description.
import MarkdownIt, { type Token } from "markdown-it";

export interface Leaf {
  text: string;
  /** In the Markdown, from 1. */
  line: number;
}

export interface Branch {
  /** One of the parser's own element names, never the text's. */
  tag: string;
  href?: string;
  start?: number;
  children: Piece[];
}

export type Piece = Leaf | Branch;

const parser = new MarkdownIt({ html: false });

export const isLeaf = (piece: Piece): piece is Leaf => "text" in piece;

export const leavesOf = (piece: Piece): Leaf[] => (isLeaf(piece) ? [piece] : piece.children.flatMap(leavesOf));

function piecesOf({ type, content, tag }: Token, line: number): Piece[] {
  switch (type) {
    case "fence":
    case "code_block": {
      const first = type === "fence" ? line + 1 : line;
      return [{ tag: "pre", children: content.split(/(?<=\n)/).map((text, at) => ({ text, line: first + at })) }];
    }
    case "code_inline":
      return [{ tag, children: [{ text: content, line }] }];
    case "image":
      return content ? [{ tag: "small", children: [{ text: `[Image: ${content}]`, line }] }] : [];
    case "softbreak":
      return [{ text: " ", line }];
    case "hardbreak":
    case "hr":
      return [{ tag, children: [] }];
    default:
      return content ? [{ text: content, line }] : [];
  }
}

/** Gives the outermost blocks. */
export function parse(markdown: string): Piece[] {
  const blocks: Piece[] = [];
  const open = [blocks];
  let line = 1;

  function add(token: Token): void {
    if (token.map) line = token.map[0] + 1;
    // The paragraphs of a tight list are hidden.
    if (token.hidden) return;
    if (token.type === "inline") {
      token.children?.forEach(add);
    } else if (token.nesting === 1) {
      const href = token.attrGet("href")?.toString();
      const branch: Branch = { tag: token.tag, href, start: Number(token.attrGet("start")) || undefined, children: [] };
      open.at(-1)?.push(branch);
      open.push(branch.children);
    } else if (token.nesting === -1) {
      open.pop();
    } else {
      open.at(-1)?.push(...piecesOf(token, line));
      if (token.type.endsWith("break")) line += 1;
    }
  }

  parser.parse(markdown, {}).forEach(add);
  return blocks;
}
