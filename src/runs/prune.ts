import type { RunLog } from "./log.ts";
import { OPEN } from "./tables.ts";

/** Deleted at a time, so that other processes never wait long to write. */
const BATCH = 500;

export interface Pruned {
  runs: number;
  conversations: number;
  results: number;
}

/** Deletes what was last used before `time`. A run that has not ended stays, and so does its conversation. */
export async function prune({ sql }: RunLog, time: Date): Promise<Pruned> {
  async function deleted(table: string, key: string, condition: string): Promise<number> {
    const text = `DELETE FROM ${table} WHERE ${condition}
      AND ${key} IN (SELECT ${key} FROM ${table} WHERE ${condition} LIMIT ${BATCH}) RETURNING ${key}`;
    for (let total = 0; ;) {
      const { length } = await sql.rows(text, time.toISOString());
      if (length === 0) return total;
      total += length;
    }
  }
  const inUse = `SELECT conversation FROM turns WHERE run IN (SELECT id FROM runs WHERE ${OPEN})`;
  return {
    runs: await deleted("runs", "seq", `updated_at < $1 AND NOT ${OPEN}`),
    conversations: await deleted("conversations", "key", `updated_at < $1 AND key NOT IN (${inUse})`),
    results: await deleted("results", "id", "used_at < $1"),
  };
}
