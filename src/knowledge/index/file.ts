// The index's database file, which other processes share and anything may have happened to.
import { rmSync, statSync, writeFileSync } from "node:fs";
import type { SQLInputValue } from "node:sqlite";
import { codeOf, StateError } from "../../core/errors.ts";
import {
  type Database,
  formatVersion,
  openDatabase,
  prepare,
  resultCode,
  type Statement,
  transaction,
} from "../../core/sqlite.ts";
import { readIfThere, writeFailure } from "../../core/stored.ts";

/** The index is a cache: one of another version is built afresh. Raise this when passages, anchors or terms change. */
const VERSION = 5;
/** Another process holds the lock for one batch at a time, but may win it many times in a row. */
const WAIT_MS = 300_000;

const TABLES = `
  CREATE TABLE documents (
    id TEXT PRIMARY KEY, version TEXT NOT NULL, title TEXT NOT NULL, failure TEXT,
    first INTEGER NOT NULL, lengths TEXT NOT NULL, segment INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE passages (
    rowid INTEGER PRIMARY KEY, anchor TEXT NOT NULL, start INTEGER NOT NULL, headings TEXT NOT NULL,
    blocks TEXT NOT NULL, text TEXT NOT NULL
  );
  CREATE INDEX passages_by_anchor ON passages (anchor);
  CREATE TABLE segments (id INTEGER PRIMARY KEY, passages INTEGER NOT NULL, buckets INTEGER NOT NULL);
  CREATE TABLE buckets (key INTEGER PRIMARY KEY, runs BLOB NOT NULL);
  CREATE TABLE vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL);
  CREATE TABLE embedded (rowid INTEGER PRIMARY KEY, key TEXT NOT NULL, signs BLOB NOT NULL);
  CREATE TABLE embedding (model TEXT NOT NULL, unrelated BLOB NOT NULL);
  PRAGMA user_version = ${VERSION};`;

/** SQLite's result codes for a file that is damaged, or was removed while in use: ERROR, READONLY, IOERR, CORRUPT, NOTADB. */
const SPOILT = new Set([1, 8, 10, 11, 26]);

/** SQLite's FULL and CANTOPEN, as the system would say them. */
const SYSTEM_CODES: Record<number, string> = { 13: "ENOSPC", 14: "EACCES" };

export function isSpoilt(error: unknown): boolean {
  return SPOILT.has(resultCode(error) ?? 0);
}

/**
 * SQLite notices broken structure, but not changed content. So each write ends by noting the file's size and time in a
 * seal beside it: a file that differs from its seal was written by something else, and is not trusted.
 */
export class IndexFile {
  readonly path: string;
  readonly #statements = new Map<string, Statement<unknown>>();
  #database?: Database;
  #inode?: bigint;
  #checked?: string;
  #opened = 0;

  constructor(path: string) {
    this.path = path;
  }

  /** Opens the file, or another in its place if it was tampered with or removed. Call it before each piece of work. */
  check(): void {
    const { inode, state } = this.#stat();
    if (this.#database && state === this.#checked) return;
    if (inode !== this.#inode) this.close();
    this.#inode = inode;
    const seal = this.#seal();
    if (seal && seal !== this.#stat().state && seal === this.#seal()) this.discard();
    this.#checked = state;
    if (this.#database) return;
    this.#open();
    if (this.#hasTables()) return;
    this.discard();
    this.#open();
    this.#hasTables();
  }

  get isOpen(): boolean {
    return this.#database !== undefined;
  }

  /** A fault of SQLite or of the disk in the user's words. Any other error is given back as it is. */
  explained(error: unknown, advice = ""): unknown {
    const result = resultCode(error);
    if (!(error instanceof Error) || (result === undefined && !("syscall" in error || error instanceof StateError)))
      return error;
    const code = result === undefined ? codeOf(error) : SYSTEM_CODES[result];
    const failure = error instanceof StateError ? error : writeFailure(this.path, Object.assign(error, { code }));
    failure.message += advice;
    return failure;
  }

  /** Changes when another connection has written. */
  get edition(): string {
    return `${this.#opened} ${this.value("PRAGMA data_version")}`;
  }

  sql<Row>(text: string): Statement<Row> {
    return this.#statements.getOrInsertComputed(text, () => prepare(this.#connection, text)) as Statement<Row>;
  }

  /** Of a query that always gives one row, of one column. */
  value<T>(text: string, ...values: SQLInputValue[]): T {
    return Object.values(this.sql<object>(text).get(...values) ?? {})[0];
  }

  /** `work` sees one state of the index. */
  read<T>(work: () => T): T {
    const database = this.#connection;
    if (database.isTransaction) return work();
    database.exec("BEGIN");
    try {
      return work();
    } finally {
      if (database.isTransaction) database.exec("ROLLBACK");
    }
  }

  write(work: () => void): void {
    transaction(this.#connection, () => {
      // With no seal, as after a kill, SQLite's journal vouches for the file.
      this.#setSeal("");
      work();
    });
    this.#checked = this.#stat().state;
    this.#setSeal(this.#checked);
  }

  /** Removes the file, unless another process has already put a new one in its place. */
  discard(): void {
    const isSame = this.#stat().inode === this.#inode;
    this.close();
    if (isSame && this.#isOnDisk) for (const end of ["-seal", "-journal", ""]) rmSync(this.path + end, { force: true });
  }

  close(): void {
    this.#statements.clear();
    this.#database?.close();
    this.#database = undefined;
  }

  get #isOnDisk(): boolean {
    return this.path !== ":memory:";
  }

  get #connection(): Database {
    if (!this.#database) this.check();
    return this.#database as Database;
  }

  #open(): void {
    this.#database = openDatabase(this.path, { waitMs: WAIT_MS });
    this.#opened += 1;
    this.#inode = this.#stat().inode;
    this.#database.exec("PRAGMA page_size = 16384; PRAGMA cache_size = -8000; PRAGMA synchronous = NORMAL");
  }

  /** Makes them in an empty file. */
  #hasTables(): boolean {
    const database = this.#connection;
    if (formatVersion(database) === 0) this.write(() => formatVersion(database) === 0 && database.exec(TABLES));
    return formatVersion(database) === VERSION;
  }

  #stat(): { inode?: bigint; state: string } {
    const stats = this.#isOnDisk ? statSync(this.path, { bigint: true, throwIfNoEntry: false }) : undefined;
    return { inode: stats?.ino, state: `${stats?.ino} ${stats?.size} ${stats?.mtimeNs}` };
  }

  #seal(): string | undefined {
    return this.#isOnDisk ? readIfThere(`${this.path}-seal`) : undefined;
  }

  #setSeal(state: string): void {
    if (!this.#isOnDisk) return;
    if (state) writeFileSync(`${this.path}-seal`, state);
    else rmSync(`${this.path}-seal`, { force: true });
  }
}
