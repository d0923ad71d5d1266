import { chmodSync } from "node:fs";
import { codeOf, messageOf, NovaError } from "../core/errors.ts";
import {
  type Database,
  formatVersion,
  isDamaged,
  openDatabase,
  transaction,
  useWriteAheadLog,
} from "../core/sqlite.ts";
import { newerVersionError } from "../core/stored.ts";
import type { Answer, Outcome } from "../core/tool.ts";
import { CONVERSATION_TABLES, Conversations } from "./conversations.ts";

const VERSION = 1;
const TABLES = `
  CREATE TABLE runs (
    id TEXT PRIMARY KEY, tool TEXT NOT NULL, input TEXT NOT NULL, origin TEXT NOT NULL,
    status TEXT NOT NULL, outcome TEXT, pid INTEGER NOT NULL, started_at TEXT NOT NULL, owner TEXT
  );
  CREATE TABLE entries (
    seq INTEGER PRIMARY KEY, run TEXT NOT NULL REFERENCES runs, key TEXT NOT NULL, at TEXT NOT NULL, entry TEXT NOT NULL
  );
  CREATE INDEX entries_by_run ON entries (run);
  ${CONVERSATION_TABLES}
  PRAGMA user_version = ${VERSION};`;

/** What a later process needs in order to define the run's tools again. */
export interface Origin {
  module: string;
  options?: unknown;
}

export interface StoredRun {
  id: string;
  tool: string;
  input: unknown;
  origin: Origin;
  /** `interrupted` is a run whose process ended without a word. */
  status: "running" | "interrupted" | Outcome["status"];
  outcome?: Outcome;
  startedAt: string;
  /** The caller that it is bound to. */
  owner?: string;
  /** The process that had it last. */
  pid: number;
}

export type RunHead = Pick<StoredRun, "tool" | "input" | "origin" | "owner">;

/** `key` names a place in the run, and is the same each time that the run is replayed. */
export type Entry = { key: string; at: string } & (
  | { type: "started"; tool: string; input: unknown; attempt: number }
  | { type: "suspended"; attempt: number }
  | { type: "finished"; tool: string; outcome: Outcome }
  | { type: "step"; value?: unknown; error?: string; marks?: { name?: string; code?: string } }
  | { type: "answer"; answer: Answer }
);

interface Row {
  id: string;
  tool: string;
  input: string;
  origin: string;
  status: StoredRun["status"];
  outcome: string | null;
  pid: number;
  started_at: string;
  owner: string | null;
}

/** The runs that this process has. A server in a container gets its dead predecessor's pid, so that cannot tell. */
const held = new Set<string>();

/** Runs and their entries. Entries are only ever added; a run's row holds where it stands now. */
export class RunLog {
  readonly conversations: Conversations;
  readonly #database: Database;

  constructor(file: string) {
    try {
      this.#database = openDatabase(file);
      chmodSync(file, 0o600);
      useWriteAheadLog(this.#database);
      transaction(this.#database, () => {
        const version = formatVersion(this.#database);
        if (version > VERSION) throw newerVersionError(file, version, VERSION);
        if (version === 0) this.#database.exec(TABLES);
      });
      this.conversations = new Conversations(this.#database);
    } catch (error) {
      if (error instanceof NovaError) throw error;
      const advice = isDamaged(error)
        ? "Move it away to start a new one."
        : "Set NOVA_HOME to a folder that you can write to.";
      throw new NovaError(`${file}: the run log cannot be opened (${messageOf(error)}). ${advice}`);
    }
  }

  create(id: string, run: RunHead): void {
    this.#database
      .prepare("INSERT INTO runs VALUES (?, ?, ?, ?, 'running', NULL, ?, ?, ?)")
      .run(
        id,
        run.tool,
        JSON.stringify(run.input ?? null),
        JSON.stringify(run.origin),
        process.pid,
        new Date().toISOString(),
        run.owner ?? null,
      );
    held.add(id);
  }

  append(run: string, { key, at, ...entry }: Entry): void {
    this.#database.prepare("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?)").run(run, key, at, JSON.stringify(entry));
  }

  end(run: string, outcome: Outcome): void {
    held.delete(run);
    this.#database
      .prepare("UPDATE runs SET status = ?, outcome = ? WHERE id = ?")
      .run(outcome.status, JSON.stringify(outcome), run);
  }

  /** Answers the pause at `key` and takes the run over. Of several callers, exactly one gets `true`. */
  claim(run: string, key: string, answer: Answer): boolean {
    return transaction(this.#database, () => {
      const { changes } = this.#database
        .prepare(
          `UPDATE runs SET status = 'running', outcome = NULL, pid = ?
           WHERE id = ? AND status = 'paused' AND outcome ->> '$.pause.key' = ?`,
        )
        .run(process.pid, run, key);
      if (changes === 0) return false;
      this.append(run, { type: "answer", key, at: new Date().toISOString(), answer });
      held.add(run);
      return true;
    });
  }

  /** Ends a run as cancelled, if it is paused. */
  withdraw(run: string): void {
    this.#database
      .prepare("UPDATE runs SET status = 'cancelled', outcome = ? WHERE id = ? AND status = 'paused'")
      .run(JSON.stringify({ status: "cancelled" }), run);
  }

  /** Takes over a run that was interrupted or cancelled. Of several callers, exactly one gets `true`. */
  reclaim({ id, status, pid }: StoredRun): boolean {
    if (held.has(id) || (status !== "interrupted" && status !== "cancelled")) return false;
    const { changes } = this.#database
      .prepare("UPDATE runs SET status = 'running', outcome = NULL, pid = ? WHERE id = ? AND status = ? AND pid = ?")
      .run(process.pid, id, status === "interrupted" ? "running" : status, pid);
    if (changes > 0) held.add(id);
    return changes > 0;
  }

  get(id: string): StoredRun | undefined {
    const row: Row | undefined = this.#database.prepare("SELECT * FROM runs WHERE id = ?").get(id);
    return row && runFrom(row);
  }

  /** Newest first. */
  list(limit: number): StoredRun[] {
    return this.#database.prepare("SELECT * FROM runs ORDER BY rowid DESC LIMIT ?").all(limit).map(runFrom);
  }

  entries(run: string): Entry[] {
    return this.#database
      .prepare("SELECT key, at, entry FROM entries WHERE run = ? ORDER BY seq")
      .all(run)
      .map(({ key, at, entry }) => ({ key, at, ...JSON.parse(entry) }));
  }

  lastEntryAt(run: string): string | undefined {
    return this.#database.prepare("SELECT at FROM entries WHERE run = ? ORDER BY seq DESC LIMIT 1").get(run)?.at;
  }

  close(): void {
    this.#database.close();
  }
}

function runFrom(row: Row): StoredRun {
  return {
    id: row.id,
    tool: row.tool,
    input: JSON.parse(row.input),
    origin: JSON.parse(row.origin),
    status: row.status === "running" && !isHeld(row) ? "interrupted" : row.status,
    outcome: row.outcome === null ? undefined : JSON.parse(row.outcome),
    startedAt: row.started_at,
    owner: row.owner ?? undefined,
    pid: row.pid,
  };
}

function isHeld({ id, pid }: Row): boolean {
  if (pid === process.pid) return held.has(id);
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
