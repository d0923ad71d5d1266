// Takes runs from the queue, and does each through a gate.
import { messageOf, NovaError } from "../core/errors.ts";
import type { Hold, RunLog, StoredRun } from "../runs/log.ts";
import { type Delivery, MOST_ATTEMPTS, work } from "../runs/queue.ts";
import type { Gate, Result } from "./gate.ts";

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

  async function giveUp(hold: Hold, reason: string): Promise<void> {
    const error = `The run was given up after ${MOST_ATTEMPTS} tries. ${reason}`;
    if (!(await log.write(hold, { statements: [], outcome: { status: "failed", error } }))) throw new NovaError(error);
  }

  async function handle({ run: id, job, attempt, signal }: Delivery): Promise<void> {
    const hold = await log.takeJob(id, job, attempt);
    if (!hold) return;
    try {
      if (attempt > MOST_ATTEMPTS) return await giveUp(hold, "Each time, its worker stopped.");
      const run = await log.get(id);
      if (run) onEnd(run, await withGate(run, (gate) => gate.work(run, hold, signal)));
    } catch (error) {
      onError(new NovaError(`Run ${id}, try ${attempt} of ${MOST_ATTEMPTS}: ${messageOf(error)}`));
      if (attempt !== MOST_ATTEMPTS) throw error;
      await giveUp(hold, messageOf(error));
    } finally {
      log.release(hold);
    }
  }

  return work(url, { concurrency, handle, onError });
}
