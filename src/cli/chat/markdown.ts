// Markdown for a terminal, written a word at a time as it streams in. Nothing that is written is ever redrawn.
import stringWidth from "string-width";
import { type Piece, piecesOf } from "./inline.ts";
import { paint, type Style } from "./style.ts";

const FENCE = /^\s*(```|~~~)/;
const LIST_MARK = /^(?:[-*+]|\d+[.)])$/;
/** Text in scripts without spaces is written when this much has gathered. */
const LONGEST_WORD = 20;
/** A mark that is still open after this many characters is only a character. */
const LONGEST_SPAN = 400;

export class MarkdownStream {
  readonly #write: (text: string) => void;
  readonly #width: number;
  readonly #base?: Style;
  #pending = "";
  #column = 0;
  #indent = 0;
  #isLineStart = true;
  #inFence = false;
  #isHeading = false;
  /** Words that wait for a mark of theirs to be closed. */
  #held = "";
  #table: string[] = [];

  /** `base` is the style of all its text. */
  constructor(write: (text: string) => void, width: number, base?: Style) {
    this.#write = write;
    this.#width = width;
    this.#base = base;
  }

  push(delta: string): void {
    this.#pending += delta;
    while (this.#next());
  }

  end(): void {
    if (this.#pending || !this.#isLineStart) this.push("\n");
    this.#endTable();
  }

  /** Writes one piece, if a whole one has come. */
  #next(): boolean {
    // Code and tables are taken a whole line at a time, and are never wrapped.
    if (this.#isLineStart && (this.#inFence || /^\s*(```|~~~|\|)/.test(this.#pending.split("\n", 1)[0] ?? "")))
      return this.#nextLine();
    const piece = /^([ \t]*)(\S*)(?=\s)(\n?)/.exec(this.#pending.replace(/^([ \t]*\S+)[ \t]+\n/, "$1\n"));
    const [all = "", space = "", word = "", newline = ""] =
      piece ?? new RegExp(`^([ \\t]*)(\\P{ASCII}{${LONGEST_WORD}})`, "u").exec(this.#pending) ?? [];
    if (!word && !newline) return false;
    this.#pending = newline ? this.#pending.slice(this.#pending.indexOf("\n") + 1) : this.#pending.slice(all.length);
    this.#endTable();
    if (word) this.#word(space, word);
    if (newline) this.#endLine();
    return true;
  }

  #nextLine(): boolean {
    const end = this.#pending.indexOf("\n");
    if (end < 0) return false;
    const line = this.#pending.slice(0, end);
    this.#pending = this.#pending.slice(end + 1);
    const isFence = FENCE.test(line);
    if (!isFence && !this.#inFence) {
      this.#table.push(line);
      return true;
    }
    this.#endTable();
    if (isFence) this.#inFence = !this.#inFence;
    const style = this.#base ?? (isFence ? "dim" : this.#inFence && "cyan");
    this.#write(`${style ? paint(style, line) : line}\n`);
    return true;
  }

  #word(space: string, word: string): void {
    const isFirst = this.#isLineStart;
    this.#isLineStart = false;
    if (isFirst && /^#{1,6}$/.test(word)) {
      this.#isHeading = true;
      return;
    }
    const isMark = isFirst && (LIST_MARK.test(word) || word === ">");
    if (isFirst) this.#indent = space.length + (isMark ? word.length + 1 : 0);
    if (isMark) {
      this.#place(space, word.replace(/^[-*+]$/, "•").replace(">", "│"));
      return;
    }
    this.#held += space + word;
    const { pieces, isOpen } = piecesOf(this.#held);
    if (!isOpen || this.#held.length > LONGEST_SPAN) this.#release(pieces);
  }

  #release(pieces: Piece[]): void {
    this.#held = "";
    for (const [, space = "", word = ""] of this.#painted(pieces).matchAll(/(\s*)(\S+)/g)) this.#place(space, word);
  }

  /** Word by word, so that a line can be broken at any space. */
  #painted(pieces: Piece[]): string {
    const painted = pieces.map(({ text, style: own }) => {
      const style = this.#base ?? own ?? (this.#isHeading && "bold");
      return style ? text.replace(/\S+/g, (word) => paint(style, word)) : text;
    });
    return painted.join("");
  }

  #place(space: string, shown: string): void {
    const width = stringWidth(shown);
    const wraps = this.#column > this.#indent && this.#column + space.length + width > this.#width;
    const lead = this.#isHeading && this.#column === 0 ? "" : space;
    this.#write((wraps ? `\n${" ".repeat(this.#indent)}` : lead) + shown);
    this.#column = (wraps ? this.#indent : this.#column + lead.length) + width;
  }

  #endLine(): void {
    this.#release(piecesOf(this.#held).pieces);
    this.#write("\n");
    this.#isLineStart = true;
    this.#isHeading = false;
    this.#column = 0;
  }

  /** Its columns are lined up, if that fits the width. */
  #endTable(): void {
    const lines = this.#table.splice(0);
    const rows = lines.map((line) =>
      line.split(/(?<!\\)\|/).map((cell) => this.#painted(piecesOf(cell.trim().replace(/^:?-{3,}:?$/, "-")).pieces)),
    );
    const widthOf = (at: number): number => Math.max(...rows.map((cells) => stringWidth(cells[at] ?? "")));
    const widths = rows[0]?.map((_, at) => widthOf(at)) ?? [];
    const aligned = rows.map((cells, row) => {
      const filler = /^[\s|:-]*---[\s|:-]*$/.test(lines[row] ?? "") ? "-" : " ";
      const padded = cells.map((cell, at) => cell + filler.repeat(Math.max(0, (widths[at] ?? 0) - stringWidth(cell))));
      return padded.join(" | ").trim();
    });
    const fits = aligned.every((line) => stringWidth(line) <= this.#width);
    for (const line of fits ? aligned : lines) this.#write(`${line}\n`);
  }
}
