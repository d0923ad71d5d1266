import { UsageError } from "../../core/errors.ts";
import { clip, count, oneLine } from "../../core/text.ts";
import type { Entry, RunLog, StoredRun } from "../../runs/log.ts";
import { EXIT } from "../exit.ts";
import { print, printJson } from "../output.ts";
import { howToAnswer } from "../run.ts";
import { environment } from "../settings.ts";
import { findRun, withRunLog } from "../stored-run.ts";

interface RunsFlags {
  json?: boolean;
  limit: number;
  paused?: boolean;
  cancel?: boolean;
  /** An age in milliseconds. */
  prune?: number;
}

const time = (iso: string): string => iso.slice(0, 19).replace("T", " ");

const shown = ({ holder: _, ...run }: StoredRun): Omit<StoredRun, "holder"> => run;

function row({ id, startedAt, status, tool, input }: StoredRun): string {
  const [subject] = Object.values(input ?? {});
  return `${id}  ${time(startedAt)}  ${status.padEnd(11)}  ${tool}  ${typeof subject === "string" ? clip(oneLine(subject), 60) : ""}`.trimEnd();
}

function entryLine(entry: Entry): string[] {
  if (entry.type === "answer")
    return [`  ${time(entry.at)}  ${entry.answer.approved ? "approved" : "denied"} by the user`];
  if (entry.type !== "finished") return [];
  const error = "error" in entry.outcome ? `: ${clip(oneLine(entry.outcome.error), 200)}` : "";
  return [`  ${time(entry.at)}  ${entry.tool} ${entry.outcome.status}${error}`];
}

function details(run: StoredRun, entries: Entry[]): string {
  const waiting = run.outcome?.status === "paused" ? [howToAnswer(run.id, run.outcome.pause)] : [];
  const caller = run.owner ? [`  for ${oneLine(run.owner)}`] : [];
  return [row(run), ...caller, ...entries.flatMap(entryLine), ...waiting].join("\n");
}

async function show(log: RunLog, id: string, json?: boolean): Promise<void> {
  const [run, entries] = [await findRun(log, id), await log.entries(id)];
  if (json) printJson({ ...shown(run), entries });
  else print(details(run, entries));
}

/** It ends as denied, since a caller that collects a merely cancelled run sets it going again. */
async function cancel(log: RunLog, id: string, json?: boolean): Promise<void> {
  await log.cancel(id, { status: "denied", error: "The operator cancelled this run." });
  const { status } = await findRun(log, id);
  if (status !== "denied") throw new UsageError(`Run ${id} has already ended: it is ${status}.`);
  if (json) printJson({ id, status });
  else print("Cancelled. Its caller is told so, and cannot set it going again.");
}

async function list(log: RunLog, { json, limit, paused }: RunsFlags): Promise<void> {
  const runs = await log.list(limit, paused ? "paused" : undefined);
  // A finished run's output can be long, and is in `nova runs ID`.
  const listed = runs.map(shown).map(({ outcome, ...run }) => ({
    ...run,
    pause: outcome?.status === "paused" ? outcome.pause : undefined,
  }));
  if (json) printJson(listed);
  else print(runs.map(row).join("\n") || (paused ? "No run is paused." : "No runs yet."));
}

async function pruneOlder(log: RunLog, ageMs: number, json?: boolean): Promise<void> {
  const pruned = await (await import("../../runs/prune.ts")).prune(log, new Date(Date.now() - ageMs));
  if (json) printJson(pruned);
  else
    print(
      `Deleted ${count(pruned.runs, "run")}, ${count(pruned.conversations, "conversation")} and ${count(pruned.results, "stored result")}.`,
    );
}

export async function run(id: string | undefined, flags: RunsFlags): Promise<number> {
  const { json, prune } = flags;
  if (id && prune !== undefined) throw new UsageError("--prune goes by age. Give no run with it.");
  if (!id && flags.cancel) throw new UsageError("Name the run: nova runs ID --cancel");
  await withRunLog(await environment(), (log) => {
    if (id && flags.cancel) return cancel(log, id, json);
    if (prune !== undefined) return pruneOlder(log, prune, json);
    return id ? show(log, id, json) : list(log, flags);
  });
  return EXIT.done;
}
