import { sha256 } from "../core/text.ts";
import type { Sql, Statement } from "./sql.ts";

/** One id means another conversation for another caller or another agent, so none can be shared by guessing. */
export interface ConversationKey {
  owner?: string;
  agent: string;
  id: string;
}

/** The call of an agent that a turn belongs to. */
export interface TurnKey {
  run: string;
  call: string;
}

/** What one call of an agent added: the user's message, and all that followed. */
export interface Turn<Message> {
  seq: number;
  messages: Message[];
}

const keyOf = ({ owner = "", agent, id }: ConversationKey): string =>
  sha256(JSON.stringify([owner, agent, id])).slice(0, 32);

/** Saving a turn again, as it grows or is replayed, replaces it in its place. The run's holder stores these. */
export function turnStatements(key: ConversationKey, { run, call }: TurnKey, messages: unknown[]): Statement[] {
  return [
    [
      `INSERT INTO conversations (key, owner, agent, id, updated_at) VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (key) DO UPDATE SET updated_at = excluded.updated_at`,
      ...[keyOf(key), key.owner ?? "", key.agent, key.id, new Date().toISOString()],
    ],
    [
      `INSERT INTO turns (conversation, run, key, messages) VALUES ($1, $2, $3, $4)
       ON CONFLICT (run, key) DO UPDATE SET messages = excluded.messages`,
      ...[keyOf(key), run, call, JSON.stringify(messages)],
    ],
  ];
}

/** Keeps a tool's result that was too long for the model, for it to read on in, in this turn or a later one. */
export function resultStatement(id: string, text: string): Statement {
  return [
    "INSERT INTO results VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET used_at = excluded.used_at",
    ...[id, new Date().toISOString(), JSON.stringify(text)],
  ];
}

/** Every turn is kept. The summary stands for those up to `summarised`. */
export class Conversations {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async has(key: ConversationKey): Promise<boolean> {
    return (await this.#sql.rows("SELECT key FROM conversations WHERE key = $1", keyOf(key))).length > 0;
  }

  /** Of those whose ids begin with `id`, the one that was added to last. */
  async latest({ owner = "", agent, id }: ConversationKey): Promise<string | undefined> {
    const [row] = await this.#sql.rows<{ id: string }>(
      `SELECT id FROM conversations WHERE owner = $1 AND agent = $2 AND substr(id, 1, length($3)) = $3
       ORDER BY updated_at DESC LIMIT 1`,
      ...[owner, agent, id],
    );
    return row?.id;
  }

  /** The summary, and the turns since. For a turn that is being replayed, only those before it. */
  async load<Message>(
    key: ConversationKey,
    { run, call }: TurnKey,
  ): Promise<{ summary: string; turns: Turn<Message>[] }> {
    const [head] = await this.#sql.rows<{ summary: string; summarised: number }>(
      "SELECT summary, summarised FROM conversations WHERE key = $1",
      keyOf(key),
    );
    if (!head) return { summary: "", turns: [] };
    const rows = await this.#sql.rows<{ seq: number; messages: string }>(
      `SELECT seq, messages FROM turns WHERE conversation = $1 AND seq > $2
       AND seq < COALESCE((SELECT seq FROM turns WHERE run = $3 AND key = $4), seq + 1) ORDER BY seq`,
      ...[keyOf(key), head.summarised, run, call],
    );
    // The PostgreSQL driver gives a BIGINT as text.
    const turns = rows.map(({ seq, messages }) => ({ seq: Number(seq), messages: JSON.parse(messages) }));
    return { summary: head.summary, turns };
  }

  async saveSummary(key: ConversationKey, summary: string, through: number): Promise<void> {
    await this.#sql.rows(
      "UPDATE conversations SET summary = $1, summarised = $2 WHERE key = $3 AND summarised < $2",
      ...[summary, through, keyOf(key)],
    );
  }

  async result(id: string): Promise<string | undefined> {
    const [row] = await this.#sql.rows<{ text: string }>("SELECT text FROM results WHERE id = $1", id);
    return row && JSON.parse(row.text);
  }
}
