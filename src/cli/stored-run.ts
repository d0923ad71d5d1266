import { UsageError } from "../core/errors.ts";
import { placesFor } from "../core/places.ts";
import type { RunLog, StoredRun } from "../runs/log.ts";
import { openRunLog } from "../runs/open.ts";

export async function withRunLog<T>(work: (log: RunLog) => T): Promise<T> {
  const log = await openRunLog(placesFor(process.env));
  try {
    return work(log);
  } finally {
    log.close();
  }
}

export function findRun(log: RunLog, id: string): StoredRun {
  const run = log.get(id);
  if (!run) throw new UsageError(`There is no run ${id}. \`nova runs\` lists them.`);
  return run;
}
