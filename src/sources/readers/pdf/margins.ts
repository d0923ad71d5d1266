import type { Line, Page } from "./geometry.ts";

/** The share of a page's height, at its top and at its foot, where running text may stand. */
const MARGIN = 0.16;
const PAGE_NUMBER = /^(?:page )?[-[(]? ?(?:\d{1,5}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))(?: ?(?:of|\/) ?\d+)? ?[-\])]?$/i;

interface Candidate {
  line: Line;
  /** The height at which it stands. */
  slot: number;
  /** What it shares with its repeats: its words, or how far a number in it is from the page's. */
  marks: string[];
}

/** Removes running headers, footers and page numbers. */
export function dropRunningText(pages: Page[], bodySize: number): void {
  const candidates = pages.flatMap((page) => candidatesOf(page, bodySize));
  const counts = new Map<string, number>();
  const count = (key: string) => counts.set(key, (counts.get(key) ?? 0) + 1);
  const countOf = (key: string) => counts.get(key) ?? 0;
  for (const { marks } of candidates) marks.forEach(count);

  const enough = pages.length > 4 ? 3 : 2;
  const repeats = ({ line, marks }: Candidate) =>
    PAGE_NUMBER.test(line.text) || marks.some((mark) => countOf(mark) >= enough);
  for (const candidate of candidates) count(`${repeats(candidate) ? "repeats" : "differs"} ${candidate.slot}`);

  // A short chapter's header is seen once or twice, but stands where the other chapters' headers do.
  const isRunning = (candidate: Candidate) => {
    const [repeated, different] = [countOf(`repeats ${candidate.slot}`), countOf(`differs ${candidate.slot}`)];
    if (PAGE_NUMBER.test(candidate.line.text)) return true;
    return repeats(candidate)
      ? repeated >= different && repeated >= pages.length / 5
      : repeated >= 10 && repeated > 4 * different;
  };
  const running = new Set(candidates.filter(isRunning).map(({ line }) => line));
  for (const page of pages) {
    const kept = page.lines.filter((line) => !running.has(line));
    if (kept.length > 0 || page.lines.length < page.number) page.lines = kept;
  }
}

/** The lines at either end of a page that a gap sets apart from the rest. */
function candidatesOf({ lines, height, number }: Page, bodySize: number): Candidate[] {
  const outermost = (ordered: Line[], isInMargin: (line: Line) => boolean) => {
    const count = ordered.slice(0, 3).findLastIndex((line, index) => {
      const next = ordered[index + 1];
      return isInMargin(line) && (!next || Math.max(next.top - line.bottom, line.top - next.bottom) > 0.8 * line.size);
    });
    return ordered.slice(0, count + 1).filter((line) => line.size < (line.spans.length > 4 ? 0.8 : 1.25) * bodySize);
  };
  return [
    ...outermost(lines, (line) => line.bottom < MARGIN * height),
    ...outermost(lines.slice(-4).reverse(), (line) => line.top > (1 - MARGIN) * height),
  ].map((line) => {
    const slot = Math.round(line.bottom / 3);
    const offsets = [...line.text.matchAll(/\d+/g)].map(({ 0: digits, index }) => {
      const [before, after] = [line.text.slice(0, index), line.text.slice(index + digits.length)];
      const standsAlone = line.spans.some((span) => span.text === digits);
      return `${slot} ${Number(digits) - number} ${standsAlone ? "" : `${before}|${after}`}`;
    });
    return { line, slot, marks: [...new Set([`${slot} ${line.text}`, ...offsets])] };
  });
}
