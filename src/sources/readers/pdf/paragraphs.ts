import { type Box, boxAround, centreOf, type Line, widthOf } from "./geometry.ts";
import { isRightToLeft } from "./right-to-left.ts";

export const BULLET = /^[•◦▪▫■□●○‣⁃∙·➢►▶✓❖*-] |^[•◦▪■●○‣]/;
export const LIST_MARKER = new RegExp(`${BULLET.source}|^\\(?(?:\\d{1,3}|[a-z]|[ivx]{2,4})[.)] |^\\[\\d{1,3}\\] `);
export const SENTENCE_END = /[.!?:。！？：]["')\]”’]*\d{0,2}$/;
export const SECTION_NUMBER = /^(?:(?:\d{1,2}|[A-Z])(?:\.\d{1,3})+\.?|\d{1,2}\.?|[IVX]+\.|[A-Z]\.?) (?=\S)/;
const FOOTNOTE = /^\d{1,3} (?:\p{Lu}|http)/u;
const LEADER = /(?:\. ?){4}\s*\S+$/;

/** What is usual in a document's running text. */
export interface Body {
  size: number;
  /** From one line to the next, in ems. */
  leading: number;
  isMonospace: boolean;
}

/** Whether the first word of `next` would have fitted at the end of `line`, had the writer not broken it there. */
export function endsEarly(line: Line, next: Line, column: Pick<Box, "left" | "right">): boolean {
  const word = /^[\u2e80-\ud7af]|^\S*/.exec(next.text)?.[0] ?? "";
  const needed = (widthOf(next) * (word.length + 1)) / next.text.length;
  const room = isRightToLeft(line) ? line.left - column.left : column.right - line.right;
  return room > 1.2 * needed + line.size;
}

/** Whether `line` goes on with the paragraph above it. `after` is the line below, and `column` the edges of the text. */
export function continuesParagraph(
  paragraph: Line[],
  line: Line,
  after: Line | undefined,
  column: Box,
  body: Body,
): boolean {
  const last = paragraph.at(-1) as Line;
  const above = paragraph.at(-2);
  const size = Math.max(line.size, last.size);
  const step = line.bottom - last.bottom;
  const below = after && after.bottom - line.bottom < 1.1 * step ? after : line;

  const isMidSentence = !SENTENCE_END.test(last.text);
  const runsOn = isMidSentence && /^\p{Ll}/u.test(line.text) && !LIST_MARKER.test(line.text);
  const isShort = widthOf(last) < Math.min(0.5 * widthOf(column), 18 * size);
  const isBroken = endsEarly(last, line, isShort && !runsOn ? column : boxAround([above ?? last, last, line, below]));
  const usualStep = above ? last.bottom - above.bottom : Math.max(body.leading, 1.2) * size;
  const isWidelySet = runsOn && !isBroken && !isShort && !above && !line.isMonospace;

  if (step > (isWidelySet ? 2.4 * size : usualStep + (isMidSentence ? 0.4 : 0.22) * size)) return false;
  if (LEADER.test(last.text) || opensItem(paragraph, line, isBroken, body)) return false;
  if (/\p{L}-$/u.test(last.text) && !isBroken) return true;
  if (changesSize(last, line, body) || (isBroken && Math.abs(line.size - last.size) > 0.07 * size)) return false;

  const shift = (isRightToLeft(line) ? last.right - line.right : line.left - last.left) / size;
  const isCentred = Math.abs(centreOf(line) - centreOf(last)) < 0.3 * size && Math.abs(shift) > 0.3;
  if (isCentred && isMidSentence && line.isBold === last.isBold && size > 1.15 * body.size) return true;
  if (isBroken) return runsOn && !isShort && last.isBold === line.isBold;
  if (runsOn || (isCentred && isMidSentence && line.isBold === last.isBold)) return true;
  if (above)
    return (
      Math.abs(shift) < 0.6 &&
      !(paragraph[0]?.isBold && (last.isBold || SECTION_NUMBER.test(above.text)) && !line.isBold)
    );

  // The second line may differ from the first either way, as the first may be indented or hang.
  if (LIST_MARKER.test(last.text) && !last.isBold) return isMidSentence || shift > -0.6;
  if (last.isBold && !line.isBold && (shift > 0.6 || SECTION_NUMBER.test(last.text))) return false;
  const isIndented = shift > 0.6 && below.left < line.left - 0.6 * size && !endsEarly(line, below, column);
  return isMidSentence || !isIndented;
}

/** Whether a line opens a list item or a footnote, and is not a sentence that wraps before a dash or a number. */
function opensItem(paragraph: Line[], line: Line, isBroken: boolean, body: Body): boolean {
  const [first, last] = [paragraph[0] as Line, paragraph.at(-1) as Line];
  if (BULLET.test(line.text) && !line.text.startsWith("-")) return true;
  const isFootnote = line.size < 0.94 * body.size && FOOTNOTE.test(line.text) && FOOTNOTE.test(first.text);
  if (!isFootnote && !LIST_MARKER.test(line.text)) return false;
  const isInList = (isFootnote || LIST_MARKER.test(first.text)) && Math.abs(line.left - first.left) < line.size;
  return isInList || isBroken || SENTENCE_END.test(last.text);
}

/** A line's size is its first letter's, so body text that opens with small capitals or code only seems to change size. */
function changesSize(last: Line, line: Line, body: Body): boolean {
  const [smaller, larger] = [Math.min(last.size, line.size), Math.max(last.size, line.size)];
  const isBodyText = larger < 1.03 * body.size && !(last.isBold && last.size > line.size);
  return smaller < (isBodyText ? 0.78 : 0.93) * larger;
}
