import { clip, oneLine } from "../../core/text.ts";
import type { Entry, StoredRun } from "../../runs/log.ts";
import { EXIT } from "../exit.ts";
import { print, printJson } from "../output.ts";
import { howToAnswer } from "../run.ts";
import { findRun, withRunLog } from "../stored-run.ts";

interface RunsFlags {
  json?: boolean;
  limit: number;
}

const time = (iso: string): string => iso.slice(0, 19).replace("T", " ");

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

export async function run(id: string | undefined, { json, limit }: RunsFlags): Promise<number> {
  await withRunLog((log) => {
    if (id) {
      const run = findRun(log, id);
      return json ? printJson({ ...run, entries: log.entries(id) }) : print(details(run, log.entries(id)));
    }
    const runs = log.list(limit);
    // A finished run's output can be long, and is in `nova runs ID`.
    const listed = runs.map(({ outcome, ...run }) => ({
      ...run,
      pause: outcome?.status === "paused" ? outcome.pause : undefined,
    }));
    return json ? printJson(listed) : print(runs.map(row).join("\n") || "No runs yet.");
  });
  return EXIT.done;
}
