// What the run log needs of a database. Its statements are written once, in the SQL that SQLite and PostgreSQL share.

/** Its text, with `$1` for the first value, and then its values. */
export type Statement = [text: string, ...values: (string | number | null)[]];

/** Runs a statement inside a transaction that is under way. */
export type Query = (text: string, values?: unknown[]) => Promise<{ rows: unknown[] }>;

/** The little that the two spell differently. */
export interface Dialect {
  /** A primary key that counts up by itself. */
  serial: string;
  /** The strings of a JSON array, for `IN`. */
  among(value: string): string;
}

/** Each takes the tables from the version before it to its own. They are only ever added to. */
export type Migration = (dialect: Dialect) => string;

/** Its errors are NovaErrors that say where the log is. */
export interface Sql extends Dialect {
  /** Names this process, so that another can ask whether it is alive. It has no "/". */
  process: string;
  rows<Row>(...statement: Statement): Promise<Row[]>;
  /**
   * Runs `guard` and, if it returns a row, the rest: all of it or none. Says whether it did. Where the connection is
   * lost it is tried again, so a guard must not pass twice. Only PostgreSQL is given `last`.
   */
  guarded(guard: Statement, rest: Statement[], last?: (query: Query) => Promise<unknown>): Promise<boolean>;
  /** Those of these other processes that are alive. */
  living(processes: string[]): Promise<string[]>;
  close(): void;
}
