// What ranking needs to know of every document and passage, held in memory.

/** Keeps a length clear of the control characters. */
const LEAST_CODE = 35;

export interface Entry {
  id: string;
  version: string;
  /** Why it, or a part of it, could not be read. */
  failure: string | null;
  /** Its passages have the rows from this one on. */
  first: number;
  /** A character for each passage, from `lengthsText`. Text loads far sooner than a list of numbers. */
  lengths: string;
  /** The one that holds its postings. */
  segment: number;
}

export function lengthsText(words: number[]): string {
  return words.map((count) => String.fromCharCode(LEAST_CODE + Math.min(count, 50_000))).join("");
}

export class Catalogue {
  readonly entries = new Map<string, Entry>();
  /** By row. */
  readonly owners: (Entry | undefined)[];
  passages = 0;
  /** Where the search for free rows begins. */
  #firstFree = 1;

  constructor(entries: Entry[]) {
    this.owners = new Array(entries.reduce((rows, { first, lengths }) => Math.max(rows, first + lengths.length), 1));
    for (const entry of entries) this.add(entry);
  }

  /** The first of `count` free rows in a run. Rows are used again, so that arrays indexed by row stay small. */
  room(count: number): number {
    while (this.owners[this.#firstFree]) this.#firstFree += 1;
    let first = this.#firstFree;
    for (let row = first; row < first + count; row++) {
      const owner = this.owners[row];
      if (!owner) continue;
      first = owner.first + owner.lengths.length;
      row = first - 1;
    }
    // Smaller gaps before it are left for a later write, or each document would look through them all.
    this.#firstFree = first;
    return first;
  }

  add(entry: Entry): void {
    const end = entry.first + entry.lengths.length;
    this.entries.set(entry.id, entry);
    while (this.owners.length < end) this.owners.push(undefined);
    this.owners.fill(entry, entry.first, end);
    this.passages += entry.lengths.length;
  }

  remove({ id, first, lengths }: Entry): void {
    this.entries.delete(id);
    this.owners.fill(undefined, first, first + lengths.length);
    this.passages -= lengths.length;
    this.#firstFree = Math.min(this.#firstFree, first);
  }

  /** Each row's length in words, and its segment, which is 0 for a free row. */
  byRow(): { lengths: Uint16Array; segments: Uint32Array; meanLength: number } {
    const lengths = new Uint16Array(this.owners.length);
    const segments = new Uint32Array(this.owners.length);
    let total = 0;
    for (const entry of this.entries.values()) {
      for (let at = 0; at < entry.lengths.length; at++) {
        const words = entry.lengths.charCodeAt(at) - LEAST_CODE;
        lengths[entry.first + at] = words;
        segments[entry.first + at] = entry.segment;
        total += words;
      }
    }
    return { lengths, segments, meanLength: total / this.passages || 1 };
  }
}
