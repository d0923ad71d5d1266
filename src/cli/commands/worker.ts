import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { Gate } from "../../host/gate.ts";
import { startWorker } from "../../host/worker.ts";
import type { StoredRun } from "../../runs/log.ts";
import { databaseUrlOf, openRunLog } from "../../runs/open.ts";
import { addressOf } from "../../runs/postgres.ts";
import { EXIT, exitSoon, interruption } from "../exit.ts";
import { note } from "../output.ts";
import { type Recovered, recover, recoverServed, returnTo } from "../recover.ts";
import { type ResearchOrigin, researchSetup, type SetupFlags } from "../research-setup.ts";

const STOP_WITHIN_MS = 30_000;

/** A module's relative paths need its own working folder, and a process has one. So runs from another folder wait their turn. */
function takingTurns(): <T>(folder: string, work: () => Promise<T>) => Promise<T> {
  let turn = { folder: process.cwd(), begun: Promise.resolve(), runs: new Set<Promise<unknown>>() };
  return (folder, work) => {
    if (folder !== turn.folder)
      turn = { folder, begun: Promise.allSettled(turn.runs).then(() => returnTo(folder)), runs: new Set() };
    const { begun, runs } = turn;
    const result = begun.then(work);
    runs.add(result);
    return result.finally(() => runs.delete(result));
  };
}

export async function run(
  targets: string[],
  { concurrency, ...given }: SetupFlags & { concurrency: number },
): Promise<number> {
  const here = process.cwd();
  const { settings } = await researchSetup(given);
  const url = databaseUrlOf(settings);
  if (!url)
    throw new UsageError(
      "A worker takes its runs from PostgreSQL. Set NOVA_DATABASE_URL, here and for nova serve. Without it, nova serve does its runs itself.",
    );
  process.env.NOVA_DATABASE_URL = url;
  for (const name of ["config", "root"] as const) if (given[name]) given[name] = path.resolve(given[name]);
  const log = await openRunLog(settings);
  const setUp = new Map<string, Promise<Recovered>>();
  const inFolder = takingTurns();
  let loading: Promise<unknown> = Promise.resolve();

  function folderFor({ origin }: StoredRun): string {
    const { cwd } = (origin as ResearchOrigin).options;
    return targets.length === 0 && existsSync(cwd) ? cwd : here;
  }

  function load(run: StoredRun): Promise<Recovered> {
    if (run.origin.module === "library" && targets.length === 0) return recover(run, undefined, here);
    const recorded = (run.origin as ResearchOrigin).options;
    // Research folders are shared, so they are not where this worker's code is.
    const root = recorded.flags?.root && path.resolve(recorded.cwd, recorded.flags.root);
    const flags = { ...recorded.flags, root, ...given, transport: "http", envFolder: here };
    return recoverServed({ cwd: folderFor(run), flags, targets: targets.length > 0 ? targets : recorded.targets });
  }

  /** One module loads at a time, and one that failed to is tried again. */
  function toolsFor(run: StoredRun): Promise<Recovered> {
    const key = JSON.stringify([run.origin.options, run.origin.module === "library" && run.tool]);
    const known = setUp.get(key);
    if (known) return known;
    const recovered = loading.then(() => load(run));
    setUp.set(key, recovered);
    loading = recovered.catch(() => setUp.delete(key));
    return recovered;
  }

  // A target that cannot be loaded is better told of now than at the first run.
  if (targets.length > 0) await (await recoverServed({ cwd: here, flags: given, targets })).close();
  const stopped = once(interruption(), "abort");
  const stop = await startWorker(url, log, {
    concurrency,
    withGate: (run, work) =>
      inFolder(folderFor(run), async () => {
        const recovered = await toolsFor(run);
        return work(new Gate(recovered.tools, recovered.settings, run.origin));
      }),
    onEnd: ({ id, tool }, { status }) => note(`${id}  ${tool}  ${status}`),
    onError: ({ message }) => note(`nova: ${message}`),
  });
  note(`Working on the runs in ${addressOf(url)}, ${concurrency} at a time.`);
  await stopped;
  note(`Stopping. Runs that have not ended in ${STOP_WITHIN_MS / 1000} s go back to the queue.`);
  await stop(STOP_WITHIN_MS);
  await Promise.allSettled([...setUp.values()].map(async (recovered) => (await recovered).close()));
  return exitSoon(EXIT.done);
}
