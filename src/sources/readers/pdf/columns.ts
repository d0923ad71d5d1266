import { type Box, boxAround, type Line, middleOf, runsOf, type Span, spansIn, widthOf } from "./geometry.ts";
import { linesOf } from "./lines.ts";
import { isRightToLeft } from "./right-to-left.ts";

const MOST_DEPTH = 5;
const CUT_REACH = 72;

/** Cuts lines that run across a page into its columns, in reading order. Text that spans the columns stays whole. */
export function columnsOf(lines: Line[], rules: Box[], depth = 0): Line[][] {
  const gutter = depth < MOST_DEPTH ? gutterOf(lines) : undefined;
  if (gutter === undefined) return lines.length > 0 ? [lines] : [];

  // A rule across the gutter ends the columns, as under a masthead.
  const cuts = rules.filter((rule) => rule.left < gutter - CUT_REACH && rule.right > gutter + CUT_REACH).map(middleOf);
  const parts = runsOf(lines, (line, last) => !cuts.some((y) => y > middleOf(last) && y < middleOf(line)))
    .flatMap((section) => bandsOf(section, gutter))
    .flatMap((band) => partsOf(band, gutter));
  return runsOf(parts, (part, last) => !part.isSplit && !last.isSplit).flatMap((run) => {
    const whole = run.flatMap((part) => part.lines);
    if (!run[0].isSplit) return whole.length < lines.length ? columnsOf(whole, rules, depth + 1) : [whole];
    const sides = sidesOf(whole, gutter).map((spans) => columnsOf(linesOf(spans), rules, depth + 1));
    return (whole.filter(isRightToLeft).length > whole.length / 2 ? sides.reverse() : sides).flat();
  });
}

/** Running text, as opposed to a cell or a label. */
function isProse(span: Span): boolean {
  return widthOf(span) > 11 * span.size && !span.isMonospace;
}

function crosses(line: Line, gutter: number): boolean {
  return line.spans.some((span) => span.left < gutter && span.right > gutter);
}

function sidesOf(lines: Line[], gutter: number): [Span[], Span[]] {
  const spans = spansIn(lines);
  return [spans.filter((span) => span.left < gutter), spans.filter((span) => span.left >= gutter)];
}

/** The runs of lines that all cross the gutter, or all leave it clear. */
function bandsOf(lines: Line[], gutter: number): [Line, ...Line[]][] {
  const endsWideParagraph = (line: Line, last: Line) =>
    crosses(last, gutter) && line.right < gutter && line.top - last.bottom < 0.5 * line.size;
  return runsOf(
    lines,
    (line, last, [first = last]) => crosses(line, gutter) === crosses(first, gutter) || endsWideParagraph(line, last),
  );
}

/** The place that best parts two columns of running text. It is looked for just outside the edges that lines share. */
function gutterOf(lines: Line[]): number | undefined {
  const prose = spansIn(lines).filter(isProse);
  if (prose.length < 3) return undefined;
  const { left, right } = boxAround(lines);
  const shared = (edges: number[]) =>
    runsOf(
      edges.sort((a, b) => a - b),
      (edge, _, run) => edge - (run[0] ?? 0) < 2,
    ).filter((run) => run.length >= 3);
  const places = [
    ...shared(prose.map((span) => span.left)).map((run) => run[0] - 3),
    ...shared(prose.map((span) => span.right)).map((run) => run[0] + 5),
  ].filter((place) => Math.min(place - left, right - place) > 0.15 * (right - left));

  let best: number | undefined;
  let most = 0;
  for (const place of places) {
    let score = 0;
    for (const band of bandsOf(lines, place)) {
      if (!crosses(band[0], place) && isColumned(band, place)) score += band.length;
    }
    if (score > most) [best, most] = [place, score];
  }
  return best;
}

/** Whether lines with a clear gutter are two columns, and not a table, a list of terms or the short ends of paragraphs. */
function isColumned(lines: Line[], gutter: number): boolean {
  const [left, right] = sidesOf(lines, gutter);
  const [leftProse, rightProse] = [left.filter(isProse), right.filter(isProse)];
  const fewer = Math.min(leftProse.length, rightProse.length);
  if (fewer >= 2 && (fewer >= 8 || fewer >= lines.length / 3)) {
    // Columns of a page are about as wide as each other, or else long; a table's cells open level and end apart.
    const ratio = widthOf(boxAround(leftProse)) / widthOf(boxAround(rightProse));
    if ((ratio > 0.8 && ratio < 1.25) || fewer >= 8) return true;
  }
  const [text, other] = leftProse.length > rightProse.length ? [leftProse, right] : [rightProse, left];
  if (text.length < 5 || other.length === 0) return false;
  // Beside a column of text stands a figure, a table or the last of an article: its lines keep their own spacing.
  const beside = text === leftProse ? left : right;
  const level = other.filter((span) => beside.some((next) => isLevel(span, next)));
  return level.length < 0.6 * other.length;
}

function isLevel(a: Span, b: Span): boolean {
  return Math.abs(middleOf(a) - middleOf(b)) < 0.15 * a.size;
}

/** Decides where a band is read as columns. A table or a row of authors above or below them is left whole. */
function partsOf(band: [Line, ...Line[]], gutter: number): { lines: Line[]; isSplit: boolean }[] {
  if (crosses(band[0], gutter)) return [{ lines: band, isSplit: false }];
  const slabs = runsOf(band, (line, last) => line.top - last.bottom < 1.5 * line.size);
  const isAcross = (slab: Line[]) => {
    const rows = slab.filter(
      ({ left, right, spans }) => left < gutter && right > gutter && spans.length > 2 && !spans.some(isProse),
    );
    return rows.length >= 2 && rows.length > 0.6 * slab.length;
  };
  const first = slabs.findIndex((slab) => !isAcross(slab));
  const last = slabs.findLastIndex((slab) => !isAcross(slab));
  const inner = first < 0 ? [] : slabs.slice(first, last + 1).flat();
  if (!isColumned(inner, gutter) && !hasProseOnBothSides(inner, gutter)) return [{ lines: band, isSplit: false }];
  return [
    { lines: slabs.slice(0, first).flat(), isSplit: false },
    { lines: inner, isSplit: true },
    { lines: slabs.slice(last + 1).flat(), isSplit: false },
  ].filter(({ lines }) => lines.length > 0);
}

function hasProseOnBothSides(lines: Line[], gutter: number): boolean {
  return lines.length > 1 && sidesOf(lines, gutter).every((side) => side.some(isProse));
}
