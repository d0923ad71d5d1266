import type { Migration } from "./sql.ts";

/** The runs that have not ended. A query must spell it so, to use their index. */
export const OPEN = "status IN ('queued', 'running', 'paused')";

/** The format's version is how many of these have run. docs/stored-formats.md describes the tables. */
export const MIGRATIONS: Migration[] = [
  ({ serial }) => `
    CREATE TABLE runs (
      seq ${serial}, id TEXT NOT NULL UNIQUE, tool TEXT NOT NULL, input TEXT NOT NULL, origin TEXT NOT NULL, owner TEXT,
      started_at TEXT NOT NULL, updated_at TEXT NOT NULL, status TEXT NOT NULL, outcome TEXT, pause TEXT, progress TEXT,
      holder TEXT NOT NULL, writes INTEGER NOT NULL DEFAULT 0, job TEXT, attempt INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX runs_open ON runs (status) WHERE status IN ('queued', 'running', 'paused');
    CREATE TABLE entries (
      seq ${serial}, run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE, key TEXT NOT NULL, at TEXT NOT NULL,
      entry TEXT NOT NULL
    );
    CREATE INDEX entries_by_run ON entries (run);
    CREATE TABLE conversations (
      key TEXT PRIMARY KEY, owner TEXT NOT NULL, agent TEXT NOT NULL, id TEXT NOT NULL, updated_at TEXT NOT NULL,
      summary TEXT NOT NULL DEFAULT '', summarised BIGINT NOT NULL DEFAULT 0
    );
    CREATE TABLE turns (
      seq ${serial}, conversation TEXT NOT NULL REFERENCES conversations (key) ON DELETE CASCADE, run TEXT NOT NULL,
      key TEXT NOT NULL, messages TEXT NOT NULL, UNIQUE (run, key)
    );
    CREATE INDEX turns_in_order ON turns (conversation, seq);
    CREATE TABLE results (id TEXT PRIMARY KEY, used_at TEXT NOT NULL, text TEXT NOT NULL);`,
];
