import { type Line, middleOf, runsOf, type Span, widthOf } from "./geometry.ts";
import { inReadingOrder } from "./right-to-left.ts";

/** A wider gap than this may part two cells or two columns. */
const WORD_GAP = 0.7;

/** Gathers spans into lines, top to bottom, and joins the words in each. */
export function linesOf(spans: Span[]): Line[] {
  const sorted = spans.toSorted((a, b) => middleOf(a) - middleOf(b));
  let anchor = sorted[0] as Span;
  const rows = runsOf(sorted, (span, _, row) => {
    const isLevel = middleOf(span) - middleOf(anchor) < 0.5 * Math.max(span.size, anchor.size) && !isUnder(span, row);
    // A row is measured from its main text, not from a superscript above it.
    if (!isLevel || (span.size > anchor.size * 1.1 && span.text.length > 1)) anchor = span;
    return isLevel;
  });
  return rows.map((row) => {
    row.sort((a, b) => a.left - b.left);
    const isWordGap = (span: Span, last: Span) =>
      span.left - last.right < WORD_GAP * Math.max(span.size, last.size) && span.left > last.left;
    return lineOf(runsOf(row, isWordGap).map(joinSpans));
  });
}

/** Large type in one column can be level with two lines of small type in the next, which are still two lines. */
function isUnder(span: Span, row: Span[]): boolean {
  for (const above of row) {
    if (middleOf(span) - middleOf(above) < 0.7 * span.size) return false;
    if (Math.min(span.right, above.right) - Math.max(span.left, above.left) > span.size) return true;
  }
  return false;
}

export function lineOf(spans: Span[]): Line {
  const { left, right, top, bottom, text, size, isBold, isMonospace } = joinSpans(spans);
  return { left, right, top, bottom, text, size, isBold, isMonospace, spans };
}

/** Spans of one row, given left to right, as one. It takes its size and height from the widest. */
function joinSpans(spans: Span[]): Span {
  const main = spans.reduce((widest, span) => (widthOf(span) > widthOf(widest) ? span : widest));
  if (spans.length === 1) return main;
  const joined = { ...main, text: "" };

  let last: Span | undefined;
  let boldWidth = 0;
  let width = 0;
  for (const span of inReadingOrder(spans)) {
    const gap = last ? Math.max(span.left - last.right, last.left - span.right) : 0;
    joined.text += gap > 0.15 * main.size ? ` ${span.text}` : span.text;
    joined.left = Math.min(joined.left, span.left);
    joined.right = Math.max(joined.right, span.right);
    joined.isMonospace &&= span.isMonospace || span.size < 0.8 * main.size || span.text.length < 3;
    width += widthOf(span);
    if (span.isBold) boldWidth += widthOf(span);
    last = span;
  }
  joined.isBold = boldWidth > 0.6 * width;
  return joined;
}
