// The Runs view's API, over the run log that every other entrance writes.
import { setTimeout as sleep } from "node:timers/promises";
import { EventType } from "@ag-ui/core";
import { Hono } from "hono";
import * as z from "zod";
import type { Settings } from "../../config/settings.ts";
import { UsageError } from "../../core/errors.ts";
import { clip, oneLine } from "../../core/text.ts";
import type { Pause } from "../../core/tool.ts";
import type { RunLog } from "../../runs/log.ts";
import { openRunLog } from "../../runs/open.ts";
import { markOf } from "../../runs/pause.ts";
import { isUnderWay, type StoredRun } from "../../runs/run.ts";
import { Job } from "./job.ts";
import { type Api, bodyOf, runInput } from "./request.ts";
import { exchangeOf, type Timeline, timelineOf } from "./timeline.ts";

const MOST_RUNS = 100;
const MOST_WAITING = 500;
const POLL_MS = 500;

/** With no verdict, a run that was cut short goes on. `mark` is that of the pause that the user saw. */
const reply = z.object({
  id: z.string(),
  mark: z.string().optional(),
  verdict: z.enum(["approve", "always", "deny"]).optional(),
  text: z.string().optional(),
});
export type Reply = z.infer<typeof reply>;

export interface RunsOptions {
  settings: Settings;
  /** Ends when the run stops again. Throws, with the reason, if it did not end well: a UsageError if the answer was refused. */
  resume(reply: Reply, signal: AbortSignal): Promise<void>;
}

export interface RunRow
  extends Pick<StoredRun, "id" | "tool" | "status" | "startedAt" | "updatedAt" | "owner" | "progress"> {
  subject: string;
}

export interface RunState extends RunRow, Timeline {
  waiting?: { pause: Pause; mark: string };
}

function rowOf(run: StoredRun): RunRow {
  const { id, tool, status, startedAt, updatedAt, owner } = run;
  const [first] = Object.values(run.input ?? {});
  const subject = typeof first === "string" ? clip(oneLine(first), 200) : "";
  const progress = isUnderWay(run) ? run.progress : undefined;
  return { id, tool, status, startedAt, updatedAt, owner, progress, subject };
}

async function stateOf(log: RunLog, run: StoredRun): Promise<RunState> {
  const pause = run.outcome?.status === "paused" ? run.outcome.pause : undefined;
  const waiting = pause && { pause, mark: markOf(run.id, pause) };
  return { ...rowOf(run), ...timelineOf(run, await log.entries(run.id)), waiting };
}

export function runsApi({ settings, resume }: RunsOptions): Api {
  const closing = new AbortController();
  const resumptions = new Set<Promise<void>>();
  let opening: Promise<RunLog> | undefined;

  function open(): Promise<RunLog> {
    opening ??= openRunLog(settings).catch((error) => {
      opening = undefined;
      throw error;
    });
    return opening;
  }

  async function find(id: string): Promise<StoredRun> {
    const run = await (await open()).get(id);
    if (!run) throw new UsageError(`There is no run ${id}.`);
    return run;
  }

  const routes = new Hono()
    .get("/", async (c) => {
      const log = await open();
      const runs = [...(await log.list(MOST_WAITING, "paused")), ...(await log.list(MOST_RUNS))];
      // The page learns from this list that the run on show has moved, however old that is.
      const shown = await log.get(c.req.query("shown") ?? "");
      if (shown) runs.push(shown);
      return c.json([...new Map(runs.map((run) => [run.id, rowOf(run)])).values()]);
    })
    .get("/waiting", async (c) => c.json((await (await open()).list(MOST_WAITING, "paused")).length))
    .get("/call", async (c) => {
      const { id = "", key = "" } = c.req.query();
      return c.json(exchangeOf(await (await open()).entries(id), key));
    })
    .post("/follow", async (c) => {
      const { forwardedProps, ...ids } = await bodyOf(c, runInput(z.object({ id: z.string() })));
      const job = new Job(ids, async ({ signal }, send) => {
        for (;;) {
          const run = await find(forwardedProps.id);
          send({ type: EventType.STATE_SNAPSHOT, snapshot: await stateOf(await open(), run) });
          if (!isUnderWay(run)) return { run: run.id, ...(run.outcome ?? { status: "cancelled" }) };
          await sleep(POLL_MS, undefined, { signal });
        }
      });
      return job.follow(() => job.stop());
    })
    .post("/answer", async (c) => {
      const given = await bodyOf(c, reply);
      await find(given.id);
      if (given.verdict && !given.mark) throw new UsageError("An answer must name the pause that it is for.");
      const resumption = resume(given, closing.signal);
      resumptions.add(resumption);
      try {
        await resumption;
      } catch (error) {
        // If the answer was taken and the run then failed, the run itself says so.
        const { status } = await find(given.id);
        if (error instanceof UsageError || (status !== "failed" && status !== "denied")) throw error;
      } finally {
        resumptions.delete(resumption);
      }
      return c.json({});
    });

  async function close(): Promise<void> {
    closing.abort();
    await Promise.allSettled(resumptions);
    (await opening)?.close();
  }
  return { routes, close };
}
