// Takes runs from the queue, and does each through a gate.
import { messageOf, NovaError } from "../core/errors.ts";
import type { RunLog, StoredRun } from "../runs/log.ts";
import { type Delivery, MOST_ATTEMPTS, work } from "../runs/queue.ts";
import type { Gate, Result } from "./gate.ts";

const GIVEN_UP = `The run was given up after ${MOST_ATTEMPTS} tries.`;
const FORGOTTEN =
  "The database has lost a part of this run's log, as it may in a failover, so going on could repeat a write. Check what the run did before you start it again.";

export interface WorkerOptions {
  concurrency: number;
  /** Sets up a gate that has the run's tool. */
  withGate(run: StoredRun, work: (gate: Gate) => Promise<Result>): Promise<Result>;
  onEnd(run: StoredRun, result: Result): void;
  onError(error: Error): void;
}

/** The result takes no more runs, waits that long for those under way, and hands the rest back. */
export function startWorker(
  url: string,
  log: RunLog,
  options: WorkerOptions,
): Promise<(withinMs: number) => Promise<void>> {
  const { concurrency, withGate, onEnd, onError } = options;

  async function handle({ run: id, job, attempt, signal }: Delivery): Promise<void> {
    const hold = await log.takeJob(id, job, attempt);
    if (!hold) return;
    async function fail(error: string): Promise<void> {
      if (await log.failJob(id, job, attempt, error)) onError(new NovaError(`Run ${id} has failed. ${error}`));
    }
    try {
      if (attempt > MOST_ATTEMPTS) return await fail(`${GIVEN_UP} Each time, its worker stopped.`);
      const run = await log.get(id);
      if (!run) return;
      const result = await withGate(run, (gate) => gate.work(run, hold, signal));
      // A write was refused. If nobody else has the run, its job is about to end without it.
      if (result.status === "cancelled") await fail(FORGOTTEN);
      onEnd(run, result);
    } catch (error) {
      onError(new NovaError(`Run ${id}, try ${attempt} of ${MOST_ATTEMPTS}: ${messageOf(error)}`));
      if (attempt !== MOST_ATTEMPTS) throw error;
      await fail(`${GIVEN_UP} ${messageOf(error)}`);
    } finally {
      log.release(hold);
    }
  }

  return work(url, { concurrency, handle, onError });
}
