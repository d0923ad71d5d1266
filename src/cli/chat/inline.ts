// The marks inside a line of Markdown. A terminal's reader copies from it, so in doubt a character stays as it is.
import MarkdownIt from "markdown-it";
import type { Style } from "./style.ts";

export interface Piece {
  text: string;
  style?: Style;
}

const parser = new MarkdownIt("zero").enable(["emphasis", "backticks", "link"]);
parser.normalizeLink = (address) => address;

/** A backtick, a star before a word, or the start of a link. */
const OPENING = /`|\*\S|\[[^\]]*$/;
/** A star straight after one of these belongs to a sum or a path, as in `2*3*4`. */
const JOINED = /[\w/]$/;

/** `isOpen` says that more text could still close one of its marks. */
export function piecesOf(text: string): { pieces: Piece[]; isOpen: boolean } {
  const pieces: Piece[] = [];
  /** The emphases that are open. One with no style is shown with its marks, as in `__init__`. */
  const styles: (Style | undefined)[] = [];
  const tokens = parser.parseInline(text, {})[0]?.children ?? [];
  let address = "";
  for (const token of tokens) {
    const { type, markup, content } = token;
    if (type === "em_open" || type === "strong_open") {
      const isLiteral = markup.startsWith("_") || JOINED.test(pieces.at(-1)?.text ?? "");
      if (isLiteral) pieces.push({ text: markup });
      styles.push(isLiteral ? undefined : type === "em_open" ? "italic" : "bold");
    } else if (type === "em_close" || type === "strong_close") {
      if (!styles.pop()) pieces.push({ text: markup });
    } else if (type === "link_open") address = String(token.attrGet("href"));
    else if (type === "link_close")
      pieces.push({ text: address === pieces.at(-1)?.text ? "" : ` (${address})`, style: "dim" });
    else if (content) pieces.push({ text: content, style: type === "code_inline" ? "cyan" : styles.findLast(Boolean) });
  }
  return { pieces, isOpen: tokens.some(({ type, content }) => type === "text" && OPENING.test(content)) };
}
