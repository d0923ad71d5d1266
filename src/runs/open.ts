import path from "node:path";
import type { Environment } from "../config/settings.ts";
import type { RunLog } from "./log.ts";

/** A program may make a gate for each run, and they share one pool of connections. */
const shared = new Map<string, Promise<RunLog>>();

/** PostgreSQL's address, where the run log is there. */
export function databaseUrlOf({ env }: Environment): string | undefined {
  return env.NOVA_DATABASE_URL?.trim() || undefined;
}

export async function openRunLog(settings: Environment): Promise<RunLog> {
  const [{ RunLog }, { MIGRATIONS }] = await Promise.all([import("./log.ts"), import("./tables.ts")]);
  const url = databaseUrlOf(settings);
  if (!url) {
    const { openSqlite } = await import("./sqlite.ts");
    return new RunLog(openSqlite(path.join(settings.places.data, "runs.db"), MIGRATIONS));
  }
  const opening =
    shared.get(url) ??
    import("./postgres.ts").then(async ({ openPostgres }) => new RunLog(await openPostgres(url, MIGRATIONS)));
  shared.set(url, opening);
  opening.catch(() => shared.delete(url));
  return opening;
}
