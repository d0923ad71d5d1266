// Runs and their entries, on either database. Entries are only ever added; a run's row holds where it stands now.
import { StateError } from "../core/errors.ts";
import type { Answer, Outcome } from "../core/tool.ts";
import { Conversations } from "./conversations.ts";
import { type Entry, entryStatement, isUnderWay, type RunHead, type Standing, type StoredRun } from "./run.ts";
import type { Query, Sql, Statement } from "./sql.ts";
import { OPEN } from "./tables.ts";
import { Watch } from "./watch.ts";

export type { Entry, Origin, StoredRun } from "./run.ts";

/** The right to write to a run. It ends when the run does, or when anyone else takes or cancels the run. */
export interface Hold {
  run: string;
  holder: string;
  /** How many writes it has made. A write names its number, so one that is sent twice is made once. */
  writes: number;
}

/** A job of the queue. It is sent in the transaction that gives it the run, so neither exists without the other. */
export interface Job {
  id: string;
  send(query: Query): Promise<unknown>;
}

/** What a holder stores in one transaction. */
export interface Batch {
  statements: Statement[];
  progress?: string;
  /** It ends the hold. */
  outcome?: Outcome;
}

interface StandingRow extends Pick<Standing, "id" | "status" | "holder"> {
  job: string | null;
  progress: string | null;
}

interface Row extends StandingRow {
  tool: string;
  input: string;
  origin: string;
  owner: string | null;
  outcome: string | null;
  started_at: string;
  updated_at: string;
}

const CANCELLED: Outcome = { status: "cancelled" };

/** The holders that this process has, of all its logs. */
const held = new Set<string>();
let holders = 0;

const now = (): string => new Date().toISOString();

function parsed<T>(run: string, json: string): T {
  try {
    return JSON.parse(json);
  } catch {
    throw new StateError(
      `Run ${run} is damaged in the run log. Restore the log, or delete that row of its table \`runs\`.`,
    );
  }
}

export class RunLog {
  readonly sql: Sql;
  readonly conversations: Conversations;
  readonly #watch = new Watch((ids) => this.#standings(ids));

  constructor(sql: Sql) {
    this.sql = sql;
    this.conversations = new Conversations(sql);
  }

  /** Stores a run for this process or, with a job, for a worker. Gives nothing if the id is taken. */
  create(id: string, head: RunHead, statements: Statement[], job?: Job): Promise<Hold | undefined> {
    const { tool, input = null, origin, owner = null } = head;
    const text = `INSERT INTO runs (id, holder, status, job, updated_at, started_at, tool, input, origin, owner)
      VALUES ($1, $2, $3, $4, $5, $5, $6, $7, $8, $9) ON CONFLICT (id) DO NOTHING RETURNING id`;
    return this.#take(id, job, [text, tool, JSON.stringify(input), JSON.stringify(origin), owner], statements);
  }

  /**
   * Takes a run over, or gives it to a job: by answering the pause that it was read with or, where it was interrupted
   * or cancelled, with no answer. Of several callers, exactly one succeeds.
   */
  async claim({ id, status, holder, outcome }: StoredRun, answer?: Answer, job?: Job): Promise<Hold | undefined> {
    if (outcome?.status === "paused" && answer) {
      const { key } = outcome.pause;
      const entry = entryStatement(id, { type: "answer", key, answer });
      return this.#take(id, job, [takeover("status = 'paused' AND pause = $6"), key], [entry]);
    }
    if (status !== "interrupted" && status !== "cancelled") return undefined;
    const stored = status === "interrupted" ? "running" : status;
    return this.#take(id, job, [takeover("status = $6 AND holder = $7"), stored, holder]);
  }

  /** Takes a job's run for a worker, even from an earlier attempt that is still going. Not if the run has moved on. */
  takeJob(run: string, job: string, attempt: number): Promise<Hold | undefined> {
    const text = `UPDATE runs SET holder = $2, status = $3, job = COALESCE($4, job), updated_at = $5, writes = 0, attempt = $7
      WHERE id = $1 AND job = $6 AND attempt < $7 AND status IN ('queued', 'running') RETURNING id`;
    return this.#take(run, undefined, [text, job, attempt]);
  }

  /** Ends a job's run as failed, and says whether it did. Not if the run has moved on, or a later attempt has it. */
  async failJob(run: string, job: string, attempt: number, error: string): Promise<boolean> {
    const rows = await this.sql.rows(
      `UPDATE runs SET status = 'failed', outcome = $4, holder = $5, updated_at = $6
       WHERE id = $1 AND job = $2 AND attempt <= $3 AND status IN ('queued', 'running') RETURNING id`,
      ...[run, job, attempt, JSON.stringify({ status: "failed", error } satisfies Outcome), this.#newHolder(), now()],
    );
    return rows.length > 0;
  }

  /** Says whether the hold was still good. If it was not, nothing is written. */
  async write(hold: Hold, { statements, progress, outcome }: Batch): Promise<boolean> {
    const pause = outcome?.status === "paused" ? outcome.pause.key : null;
    const { run, holder } = hold;
    const state = outcome ? ", status = $6, outcome = $7, pause = $8" : "";
    const guard: Statement = [
      `UPDATE runs SET writes = writes + 1, updated_at = $4, progress = $5${state}
       WHERE id = $1 AND holder = $2 AND writes = $3 RETURNING id`,
      ...[run, holder, hold.writes++, now(), progress ?? null],
      ...(outcome ? [outcome.status, JSON.stringify(outcome), pause] : []),
    ];
    return (await this.sql.guarded(guard, statements)) || this.#hasLanded(hold);
  }

  /** A run that is still `running` after this counts as interrupted. */
  release({ holder }: Hold): void {
    held.delete(holder);
  }

  /**
   * Ends a run, unless it has ended. Whoever had it can write no more, and soon stops. Its caller can take a `cancelled`
   * run up again, and one with any other outcome is over.
   */
  async cancel(run: string, outcome = CANCELLED): Promise<void> {
    await this.sql.rows(
      `UPDATE runs SET status = $5, outcome = $2, holder = $3, updated_at = $4
       WHERE id = $1 AND (${OPEN} OR status = 'cancelled')`,
      ...[run, JSON.stringify(outcome), this.#newHolder(), now(), outcome.status],
    );
  }

  async get(id: string): Promise<StoredRun | undefined> {
    return (await this.#runs("SELECT * FROM runs WHERE id = $1", id))[0];
  }

  /** Newest first. */
  list(limit: number, only?: "paused"): Promise<StoredRun[]> {
    const condition = only ? `WHERE ${OPEN} AND status = 'paused'` : "";
    return this.#runs(`SELECT * FROM runs ${condition} ORDER BY seq DESC LIMIT $1`, limit);
  }

  /** The id of the same call by the same caller, if workers have it under way. */
  async sameUnderWay({ tool, input, owner = "" }: Omit<RunHead, "origin">): Promise<string | undefined> {
    const [row] = await this.sql.rows<{ id: string }>(
      `SELECT id FROM runs WHERE ${OPEN} AND status <> 'paused' AND job IS NOT NULL
       AND tool = $1 AND input = $2 AND COALESCE(owner, '') = $3 LIMIT 1`,
      ...[tool, JSON.stringify(input), owner],
    );
    return row?.id;
  }

  async entries(run: string): Promise<Entry[]> {
    const rows = await this.sql.rows<Record<"key" | "at" | "entry", string>>(
      "SELECT key, at, entry FROM entries WHERE run = $1 ORDER BY seq",
      run,
    );
    return rows.map(({ key, at, entry }) => ({ ...parsed<Entry>(run, entry), key, at }));
  }

  watch(...args: Parameters<Watch["add"]>): () => void {
    return this.#watch.add(...args);
  }

  /** Waits until a run is no longer under way, or `signal` aborts, and gives it as it then stands. */
  async settled(
    id: string,
    signal?: AbortSignal,
    onProgress?: (message: string) => void,
  ): Promise<StoredRun | undefined> {
    const first = await this.get(id);
    if (!first || !isUnderWay(first) || signal?.aborted) return first;
    let said: string | undefined;
    await new Promise<void>((resolve) => {
      const keepAlive = setInterval(() => {}, 2 ** 30);
      const unwatch = this.watch(id, (standing) => {
        if (!standing || !isUnderWay(standing)) return stop();
        if (standing.progress && standing.progress !== said) onProgress?.(standing.progress);
        said = standing.progress;
      });
      function stop(): void {
        clearInterval(keepAlive);
        unwatch();
        signal?.removeEventListener("abort", stop);
        resolve();
      }
      signal?.addEventListener("abort", stop);
    });
    return this.settled(id, signal, onProgress);
  }

  close(): void {
    this.sql.close();
  }

  #newHolder(): string {
    return `${this.sql.process}/${++holders}`;
  }

  /** The guard's values begin at $6. Before them come the id, the holder, the status, the job and the time. */
  async #take(
    run: string,
    job: Job | undefined,
    [text, ...values]: Statement,
    rest: Statement[] = [],
  ): Promise<Hold | undefined> {
    const hold = { run, holder: this.#newHolder(), writes: 0 };
    const guard: Statement = [text, run, hold.holder, job ? "queued" : "running", job?.id ?? null, now(), ...values];
    let isTaken = false;
    held.add(hold.holder);
    try {
      isTaken = (await this.sql.guarded(guard, rest, job?.send)) || (await this.#hasLanded(hold));
      return isTaken ? hold : undefined;
    } finally {
      if (job || !isTaken) this.release(hold);
    }
  }

  /** A write whose reply was lost is sent again, and is then refused because it has been made. */
  async #hasLanded({ run, holder, writes }: Hold): Promise<boolean> {
    const text = "SELECT id FROM runs WHERE id = $1 AND holder = $2 AND writes = $3";
    return (await this.sql.rows(text, run, holder, writes)).length > 0;
  }

  async #runs(...statement: Statement): Promise<StoredRun[]> {
    const rows = await this.sql.rows<Row>(...statement);
    const standingOf = await this.#judge(rows);
    return rows.map((row) => ({
      ...standingOf(row),
      tool: row.tool,
      input: parsed(row.id, row.input),
      origin: parsed(row.id, row.origin),
      outcome: row.outcome === null ? undefined : parsed(row.id, row.outcome),
      owner: row.owner ?? undefined,
      startedAt: row.started_at,
      updatedAt: row.updated_at,
    }));
  }

  async #standings(ids: string[]): Promise<Standing[]> {
    const rows = await this.sql.rows<StandingRow>(
      `SELECT id, status, holder, job, progress FROM runs WHERE id IN ${this.sql.among("$1")}`,
      JSON.stringify(ids),
    );
    return rows.map(await this.#judge(rows));
  }

  /** Finds which of these runs have lost their process. Whether a worker has is for the queue to say. */
  async #judge(rows: StandingRow[]): Promise<(row: StandingRow) => Standing> {
    const processOf = ({ holder }: StandingRow): string => holder.slice(0, holder.indexOf("/"));
    const doubted = rows.filter(({ status, job, holder }) => status === "running" && !job && !held.has(holder));
    const others = doubted.map(processOf).filter((name) => name !== this.sql.process);
    const living = others.length > 0 ? await this.sql.living(others) : [];
    const lost = new Set(doubted.filter((row) => !living.includes(processOf(row))));
    return (row) => ({
      id: row.id,
      status: lost.has(row) ? "interrupted" : row.status,
      holder: row.holder,
      isForWorkers: row.job !== null,
      progress: row.progress ?? undefined,
    });
  }
}

function takeover(condition: string): string {
  return `UPDATE runs SET holder = $2, status = $3, job = $4, updated_at = $5, writes = 0, attempt = 0, outcome = NULL, progress = NULL
    WHERE id = $1 AND ${condition} RETURNING id`;
}
