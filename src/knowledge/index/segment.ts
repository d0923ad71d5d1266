// Gathers the postings of a new segment, and sorts them into its buckets.
import { FREQUENCY_BITS, hashOf, RUN_HEADER } from "./postings.ts";
import { TermIds } from "./term-ids.ts";

const NUMBERS_IN_A_BUCKET = 500;
const ONE_MENTION = 2;
const MOST_MENTIONS = ONE_MENTION * (2 ** FREQUENCY_BITS - 1);
const ROW = ONE_MENTION * 2 ** FREQUENCY_BITS;
/** The words that were learnt serve the next batch too, but an idle server need not hold them. */
const KEEP_MS = 10_000;
const MOST_TERMS_KEPT = 1_000_000;

let learnt: TermIds | undefined;
let forgetting: NodeJS.Timeout | undefined;

function termIds(): TermIds {
  if (!learnt || learnt.terms.length > MOST_TERMS_KEPT) learnt = new TermIds();
  clearTimeout(forgetting);
  forgetting = setTimeout(() => {
    learnt = undefined;
  }, KEEP_MS).unref();
  return learnt;
}

function grown(numbers: Uint32Array, least: number): Uint32Array {
  const larger = new Uint32Array(2 * least);
  larger.set(numbers);
  return larger;
}

export class SegmentBuilder {
  passages = 0;
  readonly #ids = termIds();
  /** Pairs of a term's id and a posting, after one pair that is not used. */
  #log: Uint32Array = new Uint32Array(1024);
  #logged = 2;
  /** By id, where its latest posting is in the log. */
  #latest: Uint32Array = new Uint32Array(this.#ids.terms.length);
  /** Where the present passage's pairs begin. */
  #from = 0;
  #row = 0;
  #isHeading = false;

  /** Returns the number of words in the text. */
  add(row: number, heading: string, text: string): number {
    this.passages += 1;
    this.#row = row;
    this.#from = this.#logged;
    this.#isHeading = true;
    this.#ids.walk(heading, this.#mention);
    this.#isHeading = false;
    return this.#ids.walk(text, this.#mention);
  }

  buckets(): Uint32Array[] {
    const log = this.#log;
    const lengths = new Uint32Array(this.#latest.length);
    const used: number[] = [];
    for (let at = 2; at < this.#logged; at += 2) {
      const id = log[at] as number;
      if ((lengths[id] as number)++ === 0) used.push(id);
    }
    const numbers = new Uint32Array(this.#logged / 2 + RUN_HEADER * used.length);
    const count = Math.ceil(numbers.length / NUMBERS_IN_A_BUCKET);
    const hashes = Uint32Array.from(used, (id) => hashOf(this.#ids.terms[id] as string, 0));

    // A counting sort: each bucket's size, then where it begins, then where its next run goes.
    const sizes = new Uint32Array(count);
    used.forEach((id, at) => {
      (sizes[(hashes[at] as number) % count] as number) += RUN_HEADER + (lengths[id] as number);
    });
    const ends = new Uint32Array(count);
    for (let at = 1; at < count; at++) ends[at] = (ends[at - 1] as number) + (sizes[at - 1] as number);
    const next = new Uint32Array(lengths.length);
    used.forEach((id, at) => {
      const bucket = (hashes[at] as number) % count;
      const start = ends[bucket] as number;
      numbers[start] = hashes[at] as number;
      numbers[start + 1] = hashOf(this.#ids.terms[id] as string, 1);
      numbers[start + 2] = lengths[id] as number;
      next[id] = start + RUN_HEADER;
      ends[bucket] = start + RUN_HEADER + (lengths[id] as number);
    });
    for (let at = 2; at < this.#logged; at += 2) numbers[(next[log[at] as number] as number)++] = log[at + 1] as number;
    return Array.from(ends, (end, at) => numbers.subarray(end - (sizes[at] as number), end));
  }

  readonly #mention = (id: number): void => {
    if (id >= this.#latest.length) this.#latest = grown(this.#latest, id + 1);
    let place = this.#latest[id] as number;
    if (place < this.#from) {
      if (this.#logged === this.#log.length) this.#log = grown(this.#log, this.#logged);
      place = this.#latest[id] = this.#logged + 1;
      this.#log[place - 1] = id;
      this.#log[place] = this.#row * ROW;
      this.#logged += 2;
    }
    const posting = this.#log[place] as number;
    if (this.#isHeading) this.#log[place] = posting | 1;
    else if ((posting & MOST_MENTIONS) < MOST_MENTIONS) this.#log[place] = posting + ONE_MENTION;
  };
}
