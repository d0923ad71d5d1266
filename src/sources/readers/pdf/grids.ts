import {
  type Box,
  boxAround,
  centreOf,
  type Line,
  middleOf,
  type Page,
  runsOf,
  type Span,
  widthOf,
} from "./geometry.ts";
import { linesOf } from "./lines.ts";
import { isRightToLeft } from "./right-to-left.ts";
import { rowsOf, type Table } from "./tables.ts";

/** Rules this near, in points, touch or are one rule. */
const NEAR = 2.5;

/**
 * Finds the tables that a page draws with both horizontal and vertical rules. In the lines returned, each is replaced by
 * one span of its width, so that it takes its place in the reading order.
 */
export function takeGrids({ lines, rules }: Page): { lines: Line[]; grids: Map<Span, Table> } {
  const grids = new Map<Span, Table>();
  let spans = lines.flatMap((line) => line.spans);
  for (const { box, members } of networksOf(rules)) {
    const uprights = members.filter((rule) => widthOf(rule) < 1 && rule.bottom - rule.top > 4);
    const xs = positionsOf(uprights.map(centreOf));
    const ys = positionsOf(members.filter((rule) => rule.bottom - rule.top < 1 && widthOf(rule) > 8).map(middleOf));
    const edges = xs.filter((x) => x > box.left + 2 * NEAR && x < box.right - 2 * NEAR);
    if (edges.length === 0 || ys.length < 3) continue;

    const isInside = (span: Span) =>
      centreOf(span) > box.left &&
      centreOf(span) < box.right &&
      middleOf(span) > box.top &&
      middleOf(span) < box.bottom;
    const inside = spans.filter((span) => isInside(span) && !grids.has(span));
    // A title in the frame's first row is no header.
    const rows = linesOf(inside).map((line) => ({
      ...line,
      spans: line.spans.flatMap((span) => parted(span, uprights)),
    }));
    const header = rows.findIndex((line) => line.spans.length > 1 || line.size < 1.3 * (rows.at(-1)?.size ?? 0));
    const top = rows[header]?.top ?? box.top;
    const table = tableOf(rows.slice(header), edges, ys);
    if (!table) continue;
    const taken = new Set(inside.filter((span) => span.bottom > top));
    const standIn = { ...box, top, bottom: top + 1, text: "", size: 0.1, isBold: false, isMonospace: true };
    grids.set(standIn, table);
    spans = [...spans.filter((span) => !taken.has(span)), standIn];
  }
  return { lines: grids.size > 0 ? linesOf(spans) : lines, grids };
}

/** The texts of narrow cells come as one span. It is parted at the space nearest to each rule that runs through it. */
function parted(span: Span, uprights: Box[]): Span[] {
  const { text, left, right, size } = span;
  if (!text.includes(" ") || isRightToLeft(span)) return [span];
  const y = middleOf(span);
  const rule = uprights.find((one) => one.top < y && one.bottom > y && one.left > left + 1 && one.right < right - 1);
  if (!rule) return [span];
  const x = centreOf(rule);
  const distance = (space: number) => Math.abs(left + (widthOf(span) * (space + 0.5)) / text.length - x);
  const space = [...text.matchAll(/ /g)]
    .map(({ index }) => index)
    .reduce((a, b) => (distance(b) < distance(a) ? b : a));
  if (distance(space) > size) return [span];
  const halves = [
    { ...span, text: text.slice(0, space), right: x },
    { ...span, text: text.slice(space + 1), left: x },
  ];
  return halves.flatMap((half) => parted(half, uprights));
}

/** Groups the rules that touch. */
function networksOf(rules: Box[]): { box: Box; members: Box[] }[] {
  const finished: { box: Box; members: Box[] }[] = [];
  let open: typeof finished = [];
  for (const rule of rules.toSorted((a, b) => a.top - b.top)) {
    let joined = { box: rule, members: [rule] };
    const apart: typeof open = [];
    for (const network of open) {
      if (network.box.bottom + NEAR < rule.top) finished.push(network);
      else if (network.box.left - NEAR > rule.right || network.box.right + NEAR < rule.left) apart.push(network);
      else {
        network.members.push(...joined.members);
        joined = { box: boxAround([network.box, joined.box]), members: network.members };
      }
    }
    open = [...apart, joined];
  }
  return [...finished, ...open];
}

function positionsOf(values: number[]): number[] {
  return runsOf(
    values.sort((a, b) => a - b),
    (value, last) => value - last < NEAR,
  ).map(([first]) => first);
}

/** The text in a grid, unless it is too sparse to be a table, as a chart's is, or holds a page's columns. */
function tableOf(lines: Line[], edges: number[], ys: number[]): Table | undefined {
  const spans = lines.flatMap((line) => line.spans);
  const astride = spans.filter((span) => edges.some((x) => span.left < x - span.size && span.right > x + span.size));
  if (astride.length > 0.3 * spans.length) return undefined;
  const rows = rowsOf(lines, edges, ys);
  const cells = rows.flat();
  const filled = cells.filter((cell) => cell.length > 0).length;
  const isTable = rows.length >= 2 && (rows[0]?.length ?? 0) >= 2 && filled > 0.3 * cells.length;
  return isTable && cells.every((cell) => cell.length < 40) ? rows : undefined;
}
