import type { Environment } from "../config/settings.ts";
import { UsageError } from "../core/errors.ts";
import type { RunLog, StoredRun } from "../runs/log.ts";
import { openRunLog } from "../runs/open.ts";

export async function withRunLog<T>(environment: Environment, work: (log: RunLog) => Promise<T>): Promise<T> {
  const log = await openRunLog(environment);
  try {
    return await work(log);
  } finally {
    log.close();
  }
}

export async function findRun(log: RunLog, id: string): Promise<StoredRun> {
  const run = await log.get(id);
  if (!run) throw new UsageError(`There is no run ${id}. \`nova runs\` lists them.`);
  return run;
}
