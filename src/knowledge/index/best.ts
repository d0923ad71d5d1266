export interface Scored {
  row: number;
  score: number;
}

/** Keeps the highest scores among those offered. Of equal ones, the earlier row wins. */
export class Best {
  readonly #limit: number;
  #kept: Scored[] = [];
  #floor = Number.NEGATIVE_INFINITY;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Gives the score that a later offer must beat. */
  offer(row: number, score: number): number {
    const isFull = score > this.#floor && this.#kept.push({ row, score }) >= 2 * this.#limit;
    if (isFull) this.#floor = this.list().at(-1)?.score ?? this.#floor;
    return this.#floor;
  }

  list(): Scored[] {
    this.#kept = this.#kept.sort((a, b) => b.score - a.score || a.row - b.row).slice(0, this.#limit);
    return this.#kept;
  }
}
