import { rmSync } from "node:fs";
import { type Database, formatVersion, isDamaged, openDatabase, transaction } from "../core/sqlite.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { textTerms } from "./terms.ts";

/** The index is a cache: one of another version is built afresh. Raise this when passages or terms change. */
const VERSION = 1;

// FTS5 is given finished terms, so its tokenizer has only to split at spaces.
const TABLES = `
  CREATE TABLE documents (id TEXT PRIMARY KEY, version TEXT NOT NULL, title TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE passages (rowid INTEGER PRIMARY KEY, document TEXT NOT NULL, passage TEXT NOT NULL);
  CREATE INDEX passages_by_document ON passages (document);
  CREATE VIRTUAL TABLE terms USING fts5 (
    head, body, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#'"
  );
  PRAGMA user_version = ${VERSION};`;

export interface Indexable {
  id: string;
  /** Changes whenever the title or the text does. */
  version: string;
  title?: string;
  markdown: string;
}

export interface Hit extends Passage {
  document: string;
  /** The document's. */
  title: string;
  /** BM25; higher is better. */
  score: number;
}

/** Passages in SQLite's FTS5. Terms come from `queryTerms`. */
export class PassageIndex {
  readonly #file: string;
  #database: Database;

  constructor(file: string) {
    this.#file = file;
    this.#database = openDatabase(file);
  }

  /** Makes the index hold exactly these documents, working only on those that changed. Call it before a search. */
  sync(documents: Indexable[]): void {
    try {
      if (formatVersion(this.#database) !== VERSION) this.reset();
      this.#update(documents);
    } catch (error) {
      if (!isDamaged(error)) throw error;
      this.reset();
      this.#update(documents);
    }
  }

  /** Empties the index, whatever state its file is in. */
  reset(): void {
    this.#database.close();
    if (this.#file !== ":memory:") for (const suffix of ["", "-journal"]) rmSync(this.#file + suffix, { force: true });
    this.#database = openDatabase(this.#file);
    transaction(this.#database, () => this.#database.exec(TABLES));
  }

  /** The best passages that hold any of the terms. A term counts more in a title or heading. */
  search(terms: string[], limit: number): Hit[] {
    if (terms.length === 0) return [];
    const query = [...new Set(terms)].map(quoted).join(" OR ");
    return this.#database
      .prepare(
        `SELECT document, title, passage, score FROM passages JOIN documents ON id = document
         JOIN (SELECT rowid, -bm25(terms, 3, 1) AS score FROM terms WHERE terms MATCH ? ORDER BY score DESC LIMIT ?) USING (rowid)
         ORDER BY score DESC, document`,
      )
      .all(query, limit)
      .map(({ passage, ...hit }) => ({ ...JSON.parse(passage), ...hit }));
  }

  passages(document: string): Passage[] {
    return this.#database
      .prepare("SELECT passage FROM passages WHERE document = ? ORDER BY rowid")
      .all(document)
      .map(({ passage }) => JSON.parse(passage));
  }

  /** How many passages hold the term; with no term, how many there are. */
  count(term?: string): number {
    if (term === undefined) return this.#database.prepare("SELECT count(*) AS n FROM passages").get().n;
    return this.#database.prepare("SELECT count(*) AS n FROM terms WHERE terms MATCH ?").get(quoted(term)).n;
  }

  close(): void {
    this.#database.close();
  }

  #update(documents: Indexable[]): void {
    const wanted = new Map(documents.map((document) => [document.id, document]));
    transaction(this.#database, () => {
      for (const { id, version } of this.#database.prepare("SELECT id, version FROM documents").all()) {
        if (wanted.get(id)?.version === version) wanted.delete(id);
        else this.#remove(id);
      }
      for (const document of wanted.values()) this.#add(document);
    });
  }

  #remove(id: string): void {
    this.#database.prepare("DELETE FROM terms WHERE rowid IN (SELECT rowid FROM passages WHERE document = ?)").run(id);
    this.#database.prepare("DELETE FROM passages WHERE document = ?").run(id);
    this.#database.prepare("DELETE FROM documents WHERE id = ?").run(id);
  }

  #add({ id, version, title = "", markdown }: Indexable): void {
    const addPassage = this.#database.prepare("INSERT INTO passages VALUES (NULL, ?, ?)");
    const addTerms = this.#database.prepare("INSERT INTO terms (rowid, head, body) VALUES (?, ?, ?)");
    this.#database.prepare("INSERT INTO documents VALUES (?, ?, ?)").run(id, version, title);
    for (const passage of passagesOf(markdown)) {
      const { lastInsertRowid } = addPassage.run(id, JSON.stringify(passage));
      const head = [...new Set([title, ...passage.headings])].join(" ");
      addTerms.run(lastInsertRowid, textTerms(head).join(" "), textTerms(passage.text).join(" "));
    }
  }
}

function quoted(term: string): string {
  return `"${term.replaceAll('"', '""')}"`;
}
