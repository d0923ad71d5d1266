export interface Scored {
  row: number;
  score: number;
}

/** Keeps the highest scores among those offered. Of equal ones, the earlier row wins. */
export class Best {
  readonly #limit: number;
  /** Best first. */
  readonly #kept: Scored[] = [];

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Gives the score that a later offer must beat. */
  offer(row: number, score: number): number {
    const kept = this.#kept;
    let low = 0;
    for (let high = kept.length; low < high;) {
      const middle = (low + high) >> 1;
      const other = kept[middle] as Scored;
      if (other.score > score || (other.score === score && other.row < row)) low = middle + 1;
      else high = middle;
    }
    if (low < this.#limit) kept.splice(low, 0, { row, score });
    if (kept.length > this.#limit) kept.pop();
    return kept[this.#limit - 1]?.score ?? Number.NEGATIVE_INFINITY;
  }

  list(): Scored[] {
    return this.#kept;
  }
}
