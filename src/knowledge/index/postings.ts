// Which passages hold each term. FTS5 gives its postings one occurrence at a time, which took most of a query; here a
// term's are one run of numbers in each segment. A segment is the passages of one write, and is never changed: a posting
// counts for as long as its row's document names that segment.
import type { Catalogue } from "./catalogue.ts";
import type { IndexFile } from "./file.ts";

/** A posting is its row, then this many bits for the term's frequency, then one for whether a heading holds the term. */
export const FREQUENCY_BITS = 5;
/** A run of postings opens with its term's two hashes and its length. The first hash picks the segment's bucket. */
export const RUN_HEADER = 3;
/** A bucket's key is its segment's id times this, plus its number. */
const KEYS_IN_A_SEGMENT = 2 ** 24;
/** A segment with this many passages is not worth joining to another. */
const SETTLED = 4000;

interface Segment {
  id: number;
  /** As it was written. */
  passages: number;
}

/** Two of these, with the seeds 0 and 1, stand for a term. */
export function hashOf(term: string, seed: 0 | 1): number {
  const factor = seed ? 0x85ebca6b : 0x9e3779b1;
  let hash = term.length;
  for (let at = 0; at < term.length; at++) {
    hash = Math.imul(hash ^ term.charCodeAt(at), factor);
    hash ^= hash >>> 15;
  }
  return hash >>> 0;
}

/** Gives `visit` a term's postings in each segment. */
export function readPostings(
  file: IndexFile,
  term: string,
  visit: (postings: Uint32Array, segment: number) => void,
): void {
  const [first, second] = [hashOf(term, 0), hashOf(term, 1)];
  const found = file.sql<{ id: number; runs: Uint8Array }>(
    `SELECT id, runs FROM segments CROSS JOIN buckets ON key = id * ${KEYS_IN_A_SEGMENT} + ? % buckets`,
  );
  for (const { id, runs } of found.all(first)) {
    const numbers = new Uint32Array(runs.buffer, runs.byteOffset, runs.byteLength / 4);
    for (let at = 0; at < numbers.length;) {
      const end = at + RUN_HEADER + (numbers[at + 2] as number);
      if (numbers[at] === first && numbers[at + 1] === second) visit(numbers.subarray(at + RUN_HEADER, end), id);
      at = end;
    }
  }
}

export function nextSegment(file: IndexFile): number {
  return file.value("SELECT coalesce(max(id), 0) + 1 FROM segments");
}

export function writeSegment(file: IndexFile, { id, passages }: Segment, buckets: Uint32Array[]): void {
  file.sql("INSERT INTO segments VALUES (?, ?, ?)").run(id, passages, buckets.length);
  const add = file.sql("INSERT INTO buckets VALUES (?, ?)");
  buckets.forEach(({ buffer, byteOffset, byteLength }, at) => {
    if (byteLength > 0) add.run(id * KEYS_IN_A_SEGMENT + at, new Uint8Array(buffer, byteOffset, byteLength));
  });
}

/**
 * Removes the segments that the next one, with `adding` new passages, is to take over: those that are half out of date,
 * and small ones no larger than it has grown by then. So a passage is written again only a few times.
 */
export function retireSegments(file: IndexFile, { entries }: Catalogue, adding: number): Set<number> {
  const live = new Map<number, number>();
  for (const { segment, lengths } of entries.values()) live.set(segment, (live.get(segment) ?? 0) + lengths.length);
  const segments = file
    .sql<Segment>("SELECT id, passages FROM segments")
    .all()
    .map((segment) => ({ ...segment, left: live.get(segment.id) ?? 0 }))
    .sort((a, b) => a.left - b.left);
  const retired = new Set<number>();
  let size = adding;
  for (const { id, passages, left } of segments) {
    if (2 * left > passages && (left >= SETTLED || left > 2 * size)) continue;
    size += left;
    retired.add(id);
    file.sql("DELETE FROM segments WHERE id = ?").run(id);
    file
      .sql("DELETE FROM buckets WHERE key >= ? AND key < ?")
      .run(id * KEYS_IN_A_SEGMENT, (id + 1) * KEYS_IN_A_SEGMENT);
  }
  return retired;
}
