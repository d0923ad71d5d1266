import { mkdirSync } from "node:fs";
import path from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";

export type Database = DatabaseSync;

/** A statement whose rows have the type that its author says. */
export interface Statement<Row> extends Pick<StatementSync, "run"> {
  get(...values: SQLInputValue[]): Row | undefined;
  all(...values: SQLInputValue[]): Row[];
}

const BUSY = 5;
const CORRUPT = 11;
const NOT_A_DATABASE = 26;
const WAIT_MS = 10_000;

export function openDatabase(file: string, { waitMs = WAIT_MS } = {}): Database {
  if (file !== ":memory:") mkdirSync(path.dirname(file), { recursive: true });
  return new DatabaseSync(file, { timeout: waitMs });
}

export function prepare<Row>(database: Database, text: string): Statement<Row> {
  return database.prepare(text) as Statement<unknown> as Statement<Row>;
}

/** When two processes make this switch at once, SQLite fails one of them without waiting, to avoid a deadlock. */
export function useWriteAheadLog(database: Database): void {
  const end = Date.now() + WAIT_MS;
  for (;;) {
    try {
      database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > end) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

export function transaction<T>(database: Database, work: () => T): T {
  database.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } finally {
    if (database.isTransaction) database.exec("ROLLBACK");
  }
}

export function formatVersion(database: Database): number {
  return Number(database.prepare("PRAGMA user_version").get()?.user_version);
}

export function resultCode(error: unknown): number | undefined {
  // An extended result code holds the primary one in its low byte.
  return error instanceof Error && "errcode" in error ? Number(error.errcode) & 0xff : undefined;
}

export function isBusy(error: unknown): boolean {
  return resultCode(error) === BUSY;
}

export function isDamaged(error: unknown): boolean {
  return resultCode(error) === CORRUPT || resultCode(error) === NOT_A_DATABASE;
}
