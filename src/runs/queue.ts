// pg-boss hands runs to workers, and hands one on when its worker stops answering.
import { PgBoss } from "pg-boss";
import type { Answer } from "../core/tool.ts";
import { currentTrace, type TraceContext, withinTrace } from "../core/trace.ts";
import type { Job, RunLog } from "./log.ts";
import { connectionOptions, databaseError } from "./postgres.ts";
import type { RunHead, StoredRun } from "./run.ts";

const QUEUE = "runs";
const WORKER = "nova worker";
const DAY = 86_400;
/** A run that has been handed out this often fails, so that it cannot bring down one worker after another for ever. */
export const MOST_ATTEMPTS = 10;
/** Seconds of silence after which a worker counts as dead, and how often it speaks and is checked. */
const SILENCE = 15;
const BEAT = 3;
/** Each slot meets an outage each second, and it is told of this often. */
const COMPLAIN_EVERY_MS = 30_000;

/** pg-boss must never drop a job by itself, or its run would wait for ever. */
const JOBS = {
  notify: true,
  heartbeatSeconds: SILENCE,
  expireInSeconds: 14 * DAY,
  retentionSeconds: 3650 * DAY,
  deleteAfterSeconds: 3600,
  retryLimit: 100 * MOST_ATTEMPTS,
  retryDelay: 1,
  retryBackoff: true,
  retryDelayMax: 60,
};

interface Data {
  run: string;
  trace?: TraceContext;
}

export interface Delivery {
  run: string;
  job: string;
  /** From 1. */
  attempt: number;
  /** Aborts when the queue takes the job back. */
  signal: AbortSignal;
}

async function started(url: string, isWorker: boolean, onError: (error: Error) => void): Promise<PgBoss> {
  const boss = new PgBoss({
    ...connectionOptions(url),
    ...{ allowExitOnIdle: !isWorker },
    schema: "nova_queue",
    application_name: isWorker ? WORKER : "nova queue",
    max: isWorker ? 4 : 1,
    schedule: false,
    supervise: isWorker,
    useListenNotify: isWorker,
    superviseIntervalSeconds: BEAT,
    monitorIntervalSeconds: BEAT,
    openTelemetry: { enabled: false },
  }).on("error", onError);
  try {
    await boss.start();
    await boss.createQueue(QUEUE, JOBS);
    return boss;
  } catch (error) {
    await boss.stop({ graceful: false }).catch(() => {});
    throw databaseError(url, error);
  }
}

export async function hasWorkers({ sql }: RunLog): Promise<boolean> {
  const text = "SELECT pid FROM pg_stat_activity WHERE application_name = $1 AND datname = current_database()";
  return (await sql.rows(text, WORKER)).length > 0;
}

/** The side that gives runs to workers. It needs none of their tools. */
export interface Dispatcher {
  /** If there is a run with this id, nothing happens. */
  submit(id: string, head: RunHead): Promise<unknown>;
  /** As the log's `claim`. */
  resume(run: StoredRun, answer?: Answer): Promise<boolean>;
  /** As of a second ago at most, so it is cheap to ask for each reply. */
  hasWorkers(): Promise<boolean>;
  close(): Promise<void>;
}

export async function openDispatcher(url: string, log: RunLog): Promise<Dispatcher> {
  // A job is sent on the log's connection, so a failure of this one harms nothing.
  const boss = await started(url, false, () => {});
  let workers: Promise<boolean> | undefined;
  function jobFor(run: string): Job {
    const [id, data] = [crypto.randomUUID(), { run, trace: currentTrace() } satisfies Data];
    return { id, send: (executeSql) => boss.send(QUEUE, data, { id, db: { executeSql } }) };
  }
  return {
    submit: (id, head) => log.create(id, head, [], jobFor(id)),
    resume: async (run, answer) => Boolean(await log.claim(run, answer, jobFor(run.id))),
    hasWorkers() {
      workers ??= hasWorkers(log).finally(() => setTimeout(() => (workers = undefined), 1000).unref());
      return workers;
    },
    close: () => boss.stop(),
  };
}

export interface WorkOptions {
  concurrency: number;
  /** If it throws, the job is handed out again. */
  handle(delivery: Delivery): Promise<void>;
  onError(error: Error): void;
}

/** The result takes no more jobs, waits that long for those under way, and hands the rest back. */
export async function work(
  url: string,
  { concurrency, handle, onError }: WorkOptions,
): Promise<(withinMs: number) => Promise<void>> {
  let quietUntil = 0;
  const boss = await started(url, true, ({ message }) => {
    if (Date.now() < quietUntil) return;
    quietUntil = Date.now() + COMPLAIN_EVERY_MS;
    onError(databaseError(url, message.replace(/ \(Queue: .*/, ""), "This worker keeps trying."));
  });
  // A retry that has come due sends no notification.
  const options = { heartbeatRefreshSeconds: BEAT, pollingIntervalSeconds: 1, notifyPollingIntervalSeconds: 2 };
  for (let slot = 0; slot < concurrency; slot++) {
    const id: string = await boss.work<Data>(QUEUE, options, async (jobs) => {
      for (const { id: job, data, retryCount, signal } of jobs)
        await withinTrace(data.trace, () => handle({ run: data.run, job, attempt: retryCount + 1, signal }));
      // Without this it would rest before it looks for the next job.
      boss.notifyWorker(id);
    });
  }
  return (timeout) => boss.stop({ graceful: true, timeout });
}
