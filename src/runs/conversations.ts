import type { Database } from "../core/sqlite.ts";

export const CONVERSATION_TABLES = `
  CREATE TABLE conversations (
    rowid INTEGER PRIMARY KEY, owner TEXT NOT NULL, agent TEXT NOT NULL, id TEXT NOT NULL,
    summary TEXT NOT NULL DEFAULT '', summarised INTEGER NOT NULL DEFAULT 0, UNIQUE (owner, agent, id)
  );
  CREATE TABLE turns (
    seq INTEGER PRIMARY KEY, conversation INTEGER NOT NULL REFERENCES conversations, key TEXT NOT NULL,
    messages TEXT NOT NULL, UNIQUE (conversation, key)
  );
  CREATE INDEX turns_in_order ON turns (conversation, seq);`;

/** One id means another conversation for another caller or another agent, so none can be shared by guessing. */
export interface ConversationKey {
  owner?: string;
  agent: string;
  id: string;
}

/** What one call of an agent added: the user's message, and all that followed. */
export interface Turn<Message> {
  seq: number;
  messages: Message[];
}

/** Every turn is kept. The summary stands for those up to `summarised`. */
export class Conversations {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  has(key: ConversationKey): boolean {
    return this.#find(key) !== undefined;
  }

  /** The id of the one that was added to last. */
  latest({ owner = "", agent }: Omit<ConversationKey, "id">): string | undefined {
    return this.#database
      .prepare(
        "SELECT id FROM turns JOIN conversations ON conversations.rowid = conversation WHERE owner = ? AND agent = ? ORDER BY seq DESC LIMIT 1",
      )
      .get(owner, agent)?.id;
  }

  /** The summary, and the turns since. For a `turn` that is being replayed, only those before it. */
  load<Message>(key: ConversationKey, turn = ""): { summary: string; turns: Turn<Message>[] } {
    const { rowid = 0, summary = "", summarised = 0 } = this.#find(key) ?? {};
    const own = this.#database.prepare("SELECT seq FROM turns WHERE conversation = ? AND key = ?").get(rowid, turn);
    const rows = this.#database
      .prepare("SELECT seq, messages FROM turns WHERE conversation = ? AND seq > ? AND seq < ? ORDER BY seq")
      .all(rowid, summarised, own?.seq ?? Number.MAX_SAFE_INTEGER);
    return { summary, turns: rows.map(({ seq, messages }) => ({ seq, messages: JSON.parse(messages) })) };
  }

  /** Saving a turn again, as it grows or is replayed, replaces it in its place. */
  saveTurn(key: ConversationKey, turn: string, messages: unknown[]): void {
    this.#database
      .prepare("INSERT OR IGNORE INTO conversations (owner, agent, id) VALUES (?, ?, ?)")
      .run(key.owner ?? "", key.agent, key.id);
    this.#database
      .prepare(
        "INSERT INTO turns VALUES (NULL, ?, ?, ?) ON CONFLICT (conversation, key) DO UPDATE SET messages = excluded.messages",
      )
      .run(this.#find(key)?.rowid, turn, JSON.stringify(messages));
  }

  saveSummary(key: ConversationKey, summary: string, through: number): void {
    this.#database
      .prepare("UPDATE conversations SET summary = ?, summarised = ? WHERE rowid = ? AND summarised < ?")
      .run(summary, through, this.#find(key)?.rowid, through);
  }

  #find({
    owner = "",
    agent,
    id,
  }: ConversationKey): { rowid: number; summary: string; summarised: number } | undefined {
    return this.#database
      .prepare("SELECT rowid, summary, summarised FROM conversations WHERE owner = ? AND agent = ? AND id = ?")
      .get(owner, agent, id);
  }
}
