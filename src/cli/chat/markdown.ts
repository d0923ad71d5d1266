// Markdown for a terminal, written a word at a time as it streams in. Nothing that is written is ever redrawn.
import stringWidth from "string-width";
import { paint, type Style } from "./style.ts";

const FENCE = /^\s*(```|~~~)/;
const LIST_MARK = /^(?:[-*+]|\d+[.)])$/;
/** Text in scripts without spaces is written when this much has gathered. */
const LONGEST_WORD = 40;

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
  #isBold = false;
  #isCode = false;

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
  }

  /** Writes one piece, if a whole one has come. */
  #next(): boolean {
    // Code and tables go out a whole line at a time, and are never wrapped.
    if (this.#isLineStart && (this.#inFence || /^\s*(```|~~~|\|)/.test(this.#pending.split("\n", 1)[0] ?? "")))
      return this.#nextLine();
    const piece = /^([ \t]*)(\S*)(?=\s)(\n?)/.exec(this.#pending.replace(/^([ \t]*\S+)[ \t]+\n/, "$1\n"));
    const [all = "", space = "", word = "", newline = ""] =
      piece ?? new RegExp(`^([ \\t]*)(\\P{ASCII}{${LONGEST_WORD / 2}})`, "u").exec(this.#pending) ?? [];
    if (!word && !newline) return false;
    this.#pending = newline ? this.#pending.slice(this.#pending.indexOf("\n") + 1) : this.#pending.slice(all.length);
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
    const shown = isMark ? word.replace(/^[-*+]$/, "•").replace(">", "│") : this.#styled(word);
    const width = stringWidth(shown);
    if (isFirst) this.#indent = space.length + (isMark ? width + 1 : 0);
    const wraps = this.#column > this.#indent && this.#column + space.length + width > this.#width;
    const lead = this.#isHeading && this.#column === 0 ? "" : space;
    this.#write((wraps ? `\n${" ".repeat(this.#indent)}` : lead) + shown);
    this.#column = (wraps ? this.#indent : this.#column + lead.length) + width;
  }

  #styled(word: string): string {
    const pieces = word.split(/(`|\*\*)/).map((piece) => {
      if (piece === "`") this.#isCode = !this.#isCode;
      else if (piece === "**" && !this.#isCode) this.#isBold = !this.#isBold;
      else {
        const style = this.#base ?? (this.#isCode ? "cyan" : (this.#isBold || this.#isHeading) && "bold");
        return style ? paint(style, piece) : piece;
      }
      return "";
    });
    return pieces.join("");
  }

  #endLine(): void {
    this.#write("\n");
    this.#isLineStart = true;
    this.#column = 0;
    this.#isHeading = this.#isBold = this.#isCode = false;
  }
}
