// Distances are in points from the page's top left corner. Thresholds are in ems: multiples of the type's size.

export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** Text on one line, with no wide gap in it. */
export interface Span extends Box {
  text: string;
  size: number;
  isBold: boolean;
  isMonospace: boolean;
}

/** Spans side by side, and their sum. */
export interface Line extends Span {
  spans: Span[];
}

export interface Page {
  number: number;
  height: number;
  /** Each runs across the whole page, whatever its columns. */
  lines: Line[];
  /** Lines printed at a right angle to the rest, turned upright. */
  sideways: Line[];
  /** Drawn horizontal and vertical lines. */
  rules: Box[];
}

export const widthOf = (box: Box): number => box.right - box.left;
export const centreOf = (box: Box): number => (box.left + box.right) / 2;
export const middleOf = (box: Box): number => (box.top + box.bottom) / 2;

export function boxAround(boxes: Box[]): Box {
  const around = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const box of boxes) {
    around.left = Math.min(around.left, box.left);
    around.right = Math.max(around.right, box.right);
    around.top = Math.min(around.top, box.top);
    around.bottom = Math.max(around.bottom, box.bottom);
  }
  return around;
}

/** `flatMap` is many times slower, and this is asked for each place where a gutter might be. */
export function spansIn(lines: Line[]): Span[] {
  const spans: Span[] = [];
  for (const line of lines) for (const span of line.spans) spans.push(span);
  return spans;
}

/** The key with the greatest total weight. */
export function commonest<Item, Key>(
  items: Item[],
  keyOf: (item: Item) => Key,
  weightOf: (item: Item) => number = () => 1,
): Key | undefined {
  const totals = new Map<Key, number>();
  let best: Key | undefined;
  let most = 0;
  for (const item of items) {
    const key = keyOf(item);
    const total = (totals.get(key) ?? 0) + weightOf(item);
    totals.set(key, total);
    if (total > most) [best, most] = [key, total];
  }
  return best;
}

/** Cuts a list before each item that does not belong with the group so far. */
export function runsOf<Item>(
  items: Item[],
  belongs: (item: Item, last: Item, run: Item[]) => boolean,
): [Item, ...Item[]][] {
  const runs: [Item, ...Item[]][] = [];
  let run: [Item, ...Item[]] | undefined;
  for (const item of items) {
    if (run && belongs(item, run[run.length - 1] as Item, run)) run.push(item);
    else {
      run = [item];
      runs.push(run);
    }
  }
  return runs;
}
