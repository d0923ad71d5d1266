// BM25 over the index's postings. Those of the terms that recur stay in memory.
import { Best, type Scored } from "./best.ts";
import type { Catalogue } from "./catalogue.ts";
import type { IndexFile } from "./file.ts";
import { FREQUENCY_BITS, readPostings } from "./postings.ts";

// The customary constants.
const K1 = 1.2;
const B = 0.75;
/** A term in a title or heading counts as this many in the text, and earns a bonus that repetition cannot. */
const HEADING_WEIGHT = 2;
const HEADING_BONUS = 0.25;
const MOST_POSTINGS_KEPT = 4_000_000;

interface Postings {
  rows: Int32Array;
  /** Each row's saturated term frequency. */
  impacts: Float32Array;
}

export interface Narrowing {
  /** Terms that a passage must all hold. */
  required?: string[];
  accepts?: (row: number) => boolean;
}

export function saturated(frequency: number): number {
  return (frequency * (K1 + 1)) / (frequency + K1);
}

function addTo(scores: Float32Array, { rows, impacts }: Postings, factor: number): void {
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    scores[row] = (scores[row] as number) + factor * (impacts[at] as number);
  }
}

function bestOf(scores: Float32Array, limit: number, accepts?: (row: number) => boolean): Scored[] {
  const best = new Best(limit);
  let floor = 0;
  for (let row = 0; row < scores.length; row++) {
    const score = scores[row] as number;
    if (score > floor && (!accepts || accepts(row))) floor = Math.max(0, best.offer(row, score));
  }
  return best.list();
}

/** Valid until the index is next changed. */
export class Bm25 {
  readonly #file: IndexFile;
  readonly #catalogue: Catalogue;
  readonly #postings = new Map<string, Postings>();
  readonly #scores: Float32Array;
  readonly #lengths: Uint16Array;
  readonly #segments: Uint32Array;
  readonly #meanLength: number;
  #kept = 0;

  constructor(file: IndexFile, catalogue: Catalogue) {
    this.#file = file;
    this.#catalogue = catalogue;
    this.#scores = new Float32Array(catalogue.owners.length);
    ({ lengths: this.#lengths, segments: this.#segments, meanLength: this.#meanLength } = catalogue.byRow());
  }

  /** How many passages hold the term. */
  count(term: string): number {
    return this.#postingsOf(term).rows.length;
  }

  rarity(term: string): number {
    const count = this.count(term);
    return Math.log(1 + (this.#catalogue.passages - count + 0.5) / (count + 0.5));
  }

  /** What a frequency in this passage is divided by. */
  dilution(row: number): number {
    return 1 - B + (B * (this.#lengths[row] as number)) / this.#meanLength;
  }

  /** The best passages that hold any of the terms, each of which has a weight. */
  rank(weights: Map<string, number>, limit: number, { required = [], accepts }: Narrowing = {}): Scored[] {
    const scores = this.#scores.fill(0);
    for (const [term, weight] of weights) {
      addTo(scores, this.#postingsOf(term), weight * this.rarity(term));
    }
    for (const term of required) {
      const { rows } = this.#postingsOf(term);
      const kept = Float32Array.from(rows, (row) => scores[row] as number);
      scores.fill(0);
      rows.forEach((row, at) => {
        scores[row] = kept[at] as number;
      });
    }
    return bestOf(scores, limit, accepts);
  }

  #postingsOf(term: string): Postings {
    let postings = this.#postings.get(term);
    if (postings) return postings;
    postings = this.#load(term);
    // An entry costs about as much memory as fifty postings.
    this.#kept += postings.rows.length + 50;
    if (this.#kept > MOST_POSTINGS_KEPT) {
      this.#postings.clear();
      this.#kept = 0;
    }
    this.#postings.set(term, postings);
    return postings;
  }

  #load(term: string): Postings {
    const runs: [postings: Uint32Array, segment: number][] = [];
    readPostings(this.#file, term, (postings, segment) => runs.push([postings, segment]));
    const rows = new Int32Array(runs.reduce((total, [{ length }]) => total + length, 0));
    const impacts = new Float32Array(rows.length);
    const segments = this.#segments;
    let count = 0;
    for (const [postings, segment] of runs) {
      for (let at = 0; at < postings.length; at++) {
        const posting = postings[at] as number;
        const row = posting >>> (FREQUENCY_BITS + 1);
        if (segments[row] !== segment) continue;
        const frequency = (posting >>> 1) & (2 ** FREQUENCY_BITS - 1);
        const isHeaded = posting & 1;
        rows[count] = row;
        impacts[count++] =
          saturated(frequency / this.dilution(row) + HEADING_WEIGHT * isHeaded) + HEADING_BONUS * isHeaded;
      }
    }
    return count === rows.length ? { rows, impacts } : { rows: rows.slice(0, count), impacts: impacts.slice(0, count) };
  }
}
