import { Bm25 } from "./index/bm25.ts";
import { Catalogue, type Entry, lengthsText } from "./index/catalogue.ts";
import { IndexFile } from "./index/file.ts";
import { nextSegment, retireSegments, writeSegment } from "./index/postings.ts";
import { SegmentBuilder } from "./index/segment.ts";
import type { Passage } from "./passages.ts";

/** A document as `indexing.ts` makes it ready to be stored. */
export interface Prepared {
  id: string;
  version: string;
  title: string;
  /** Why it, or a part of it, could not be read. It is kept, so that the document is not tried again until it changes. */
  failure?: string;
  passages: Passage[];
  /** One for each passage. */
  anchors: string[];
}

export interface StoredPassage extends Passage {
  row: number;
  document: string;
  /** The document's. */
  title: string;
  /** Its name within the document. */
  anchor: string;
}

export interface Hit extends StoredPassage {
  /** BM25; higher is better. */
  score: number;
}

/** All that stands above a passage, as one text. */
export function headingOf(title: string, { headings }: Passage): string {
  return `${title} ${headings.join(" ")}`;
}

/** Passages in SQLite, with the postings of their terms. Terms come from `queryTerms`. */
export class PassageIndex {
  readonly file: IndexFile;
  /** Rises whenever the passages may have changed, here or in another process. */
  revision = 0;
  #edition?: string;
  #catalogue = new Catalogue([]);
  #bm25?: Bm25;

  constructor(file: string) {
    this.file = new IndexFile(file);
  }

  /** As of the last `read` or `update`. */
  get catalogue(): Catalogue {
    return this.#catalogue;
  }

  get bm25(): Bm25 {
    this.#bm25 ??= new Bm25(this.file, this.#catalogue);
    return this.#bm25;
  }

  /** What it would take to hold exactly `wanted`. */
  compare<T extends { version: string }>(wanted: Map<string, T>): { changed: T[]; gone: string[] } {
    const { entries } = this.read(() => this.#catalogue);
    const changed: T[] = [];
    wanted.forEach((document, id) => {
      if (entries.get(id)?.version !== document.version) changed.push(document);
    });
    const isSame = changed.length === 0 && entries.size === wanted.size;
    return { changed, gone: isSame ? [] : [...entries.keys()].filter((id) => !wanted.has(id)) };
  }

  /** Adds or replaces some documents and removes others, all or nothing. */
  update(documents: Prepared[], gone: string[] = []): void {
    if (documents.length + gone.length === 0) return;
    try {
      this.file.write(() => {
        this.#catchUp();
        const fresh = documents.filter(({ id, version }) => this.#catalogue.entries.get(id)?.version !== version);
        for (const id of [...gone, ...fresh.map(({ id }) => id)]) this.#remove(id);
        this.#addSegment(fresh);
      });
    } catch (error) {
      this.#edition = undefined;
      throw error;
    } finally {
      this.#changed();
    }
  }

  /** `work` sees one state of the index, whatever other processes do meanwhile. */
  read<T>(work: () => T): T {
    return this.file.read(() => {
      this.#catchUp();
      return work();
    });
  }

  /** The best passages that hold any of the terms. A term counts more in a title or heading. */
  search(terms: string[], limit: number): Hit[] {
    return this.read(() =>
      this.bm25
        .rank(new Map(terms.map((term) => [term, 1])), limit)
        .map(({ row, score }) => ({ ...this.passage(row), score })),
    );
  }

  passage(row: number): StoredPassage {
    const document = this.#catalogue.owners[row]?.id ?? "";
    const { anchor, start, headings, blocks, text, title } = this.file
      .sql(
        "SELECT anchor, start, headings, blocks, text, title FROM passages, documents WHERE passages.rowid = ? AND id = ?",
      )
      .get(row, document) as Record<"anchor" | "headings" | "blocks" | "text" | "title", string> & { start: number };
    const end = start + text.length;
    return {
      row,
      document,
      title,
      anchor,
      start,
      end,
      text,
      headings: JSON.parse(headings),
      blocks: JSON.parse(blocks),
    };
  }

  textOf(row: number): string {
    return this.file.value("SELECT text FROM passages WHERE rowid = ?", row);
  }

  passages(document: string): StoredPassage[] {
    return this.read(() => {
      const entry = this.#catalogue.entries.get(document);
      return entry ? Array.from(entry.lengths, (_, at) => this.passage(entry.first + at)) : [];
    });
  }

  /** How many passages hold the term; with no term, how many there are. */
  count(term?: string): number {
    return term === undefined ? this.#catalogue.passages : this.bm25.count(term);
  }

  close(): void {
    this.file.close();
  }

  #changed(): void {
    this.revision += 1;
    this.#bm25 = undefined;
  }

  #catchUp(): void {
    const { edition } = this.file;
    if (edition === this.#edition) return;
    // One JSON text crosses from SQLite much sooner than a row for each document.
    const rows = this.file.value<string>(
      "SELECT '[' || coalesce(group_concat(json_array(id, version, failure, first, lengths, segment)), '') || ']' FROM documents",
    );
    const columns: [string, string, string | null, number, string, number][] = JSON.parse(rows);
    this.#catalogue = new Catalogue(
      columns.map((row) => ({
        id: row[0],
        version: row[1],
        failure: row[2],
        first: row[3],
        lengths: row[4],
        segment: row[5],
      })),
    );
    this.#edition = edition;
    this.#changed();
  }

  #remove(id: string): void {
    const entry = this.#catalogue.entries.get(id);
    if (!entry) return;
    for (const table of ["passages", "embedded"]) {
      this.file
        .sql(`DELETE FROM ${table} WHERE rowid >= ? AND rowid < ?`)
        .run(entry.first, entry.first + entry.lengths.length);
    }
    this.file.sql("DELETE FROM documents WHERE id = ?").run(id);
    this.#catalogue.remove(entry);
  }

  #addSegment(documents: Prepared[]): void {
    const id = nextSegment(this.file);
    const adding = documents.reduce((total, { passages }) => total + passages.length, 0);
    const retired = retireSegments(this.file, this.#catalogue, adding);
    const builder = new SegmentBuilder();
    for (const entry of this.#catalogue.entries.values()) {
      if (!retired.has(entry.segment)) continue;
      for (let row = entry.first; row < entry.first + entry.lengths.length; row++) {
        const passage = this.passage(row);
        builder.add(row, headingOf(passage.title, passage), passage.text);
      }
      entry.segment = id;
      this.file.sql("UPDATE documents SET segment = ? WHERE id = ?").run(id, entry.id);
    }
    for (const document of documents) this.#add(document, id, builder);
    if (builder.passages > 0) writeSegment(this.file, { id, passages: builder.passages }, builder.buckets());
  }

  #add({ id, version, title, failure, passages, anchors }: Prepared, segment: number, builder: SegmentBuilder): void {
    const addPassage = this.file.sql("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)");
    const first = this.#catalogue.room(passages.length);
    const words = passages.map((passage, at) => {
      const { start, headings, blocks, text } = passage;
      addPassage.run(first + at, anchors[at] ?? "", start, JSON.stringify(headings), JSON.stringify(blocks), text);
      return builder.add(first + at, headingOf(title, passage), text);
    });
    const entry: Entry = { id, version, failure: failure ?? null, first, lengths: lengthsText(words), segment };
    this.file
      .sql("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)")
      .run(id, version, title, entry.failure, first, entry.lengths, segment);
    this.#catalogue.add(entry);
  }
}
