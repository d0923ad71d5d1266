// Passages as users know them: by ids that are short where they can be, and carry the path where they must.
import { UsageError } from "../core/errors.ts";
import { trailOf } from "./anchors.ts";
import type { PassageIndex } from "./passage-index.ts";

const PAGE = 100;
const MOST_OFFERED = 100;

export interface Chunk {
  /** `refund-window`, or `billing/refunds.md#refund-window` where another file has that heading too. */
  id: string;
  /** Relative to the folder. */
  path: string;
  /** The headings above it, joined by ` > `; where there is none, the document's title. */
  heading: string;
  text: string;
}

export interface ChunkPage {
  chunks: Chunk[];
  nextCursor?: string;
}

function rowsNamed(index: PassageIndex, anchor: string, limit: number): number[] {
  const found = index.file
    .sql<{ rowid: number }>("SELECT rowid FROM passages WHERE anchor = ? LIMIT ?")
    .all(anchor, limit);
  return found.map(({ rowid }) => rowid);
}

function idOf(index: PassageIndex, row: number, anchor: string): string {
  return rowsNamed(index, anchor, 2).length > 1 ? `${index.catalogue.owners[row]?.id}#${anchor}` : anchor;
}

export function chunkAt(index: PassageIndex, row: number): Chunk {
  const { anchor, document, headings, title, text } = index.passage(row);
  return { id: idOf(index, row, anchor), path: document, heading: trailOf(headings) || title, text: text.trim() };
}

/** The form with a path is always understood, whether or not it is needed. */
export function rowOf(index: PassageIndex, id: string): number | undefined {
  const mark = id.lastIndexOf("#");
  const anchor = id.slice(mark + 1).normalize();
  if (mark > 0) {
    const entry = index.catalogue.entries.get(id.slice(0, mark));
    const within = index.file.sql<{ rowid: number }>(
      "SELECT rowid FROM passages WHERE anchor = ? AND rowid >= ? AND rowid < ?",
    );
    return entry && within.get(anchor, entry.first, entry.first + entry.lengths.length)?.rowid;
  }
  const rows = rowsNamed(index, anchor, 10);
  if (rows.length < 2) return rows[0];
  throw new UsageError(
    `${id}: several files have it. Name one: ${rows
      .map((row) => idOf(index, row, anchor))
      .sort()
      .join(", ")}`,
  );
}

/** A chunk with up to `around` of its file's chunks on each side, in order. */
export function chunksAround(index: PassageIndex, row: number, around: number): Chunk[] {
  const { owners } = index.catalogue;
  return Array.from({ length: 2 * around + 1 }, (_, at) => row - around + at)
    .filter((near) => owners[near] === owners[row])
    .map((near) => chunkAt(index, near));
}

/** In order of path. A cursor names a place in a file, so an edit between two pages shifts no other file's chunks. */
export function pageOf(index: PassageIndex, cursor = "0 "): ChunkPage {
  const [, skipped, from] = /^(\d+) (.*)$/s.exec(cursor) ?? [];
  if (from === undefined) throw new UsageError("The cursor is not one that this server gave.");
  const chunks: Chunk[] = [];
  const files = index.file.sql<{ id: string }>(
    "SELECT id FROM documents WHERE id >= ? AND lengths <> '' ORDER BY id LIMIT ?",
  );
  for (const { id } of files.all(from, PAGE + 2)) {
    const { first = 0, lengths = "" } = index.catalogue.entries.get(id) ?? {};
    for (let at = id === from ? Number(skipped) : 0; at < lengths.length; at++) {
      if (chunks.length === PAGE) return { chunks, nextCursor: `${at} ${id}` };
      chunks.push(chunkAt(index, first + at));
    }
  }
  return { chunks };
}

/** The ids of the chunks whose name, or path and name, begin so. */
export function idsFrom(index: PassageIndex, typed: string): string[] {
  const matching = <Row>(sql: string, prefix: string): Row[] =>
    index.file.sql<Row>(sql).all(prefix, `${prefix}\u{10ffff}`, MOST_OFFERED + 1);
  const ids = matching<{ rowid: number; anchor: string }>(
    "SELECT rowid, anchor FROM passages WHERE anchor >= ? AND anchor < ? ORDER BY anchor LIMIT ?",
    typed.toLowerCase(),
  ).map(({ rowid, anchor }) => idOf(index, rowid, anchor));
  if (!/[/.#]/.test(typed)) return ids;
  for (const { id } of matching<{ id: string }>(
    "SELECT id FROM documents WHERE id >= ? AND id < ? ORDER BY id LIMIT ?",
    typed.replace(/#[^#]*$/, ""),
  )) {
    if (ids.length > MOST_OFFERED) break;
    for (const { anchor } of index.passages(id)) if (`${id}#${anchor}`.startsWith(typed)) ids.push(`${id}#${anchor}`);
  }
  return [...new Set(ids)];
}
