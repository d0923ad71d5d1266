// A run's entries as calls in time.
import { hasParts, textOfOutput } from "../../core/content.ts";
import type { Spending } from "../../core/event.ts";
import { clip, visibleJson } from "../../core/text.ts";
import { type Totals, totalOf } from "../../models/meter.ts";
import { type Entry, isUnderWay, type StoredRun } from "../../runs/run.ts";

const MOST_CHARACTERS = 20_000;

export interface Span {
  key: string;
  /** `paid` is a call to a model or a search service, and `answer` the user's to a pause. */
  kind: "tool" | "step" | "paid" | "answer";
  name: string;
  note?: string;
  depth: number;
  status: StoredRun["status"];
  /** In milliseconds of the run's own time, which stands still while no process has the run. */
  start: number;
  ms: number;
  /** With that of the calls inside it. */
  usage: Totals;
}

export interface Timeline {
  /** Each is followed by those inside it. */
  spans: Span[];
  ms: number;
  usage: Totals;
}

/** What went into a call and what came of it, as text. */
export interface Exchange {
  input?: string;
  output?: string;
  error?: string;
}

interface Call extends Omit<Span, "depth" | "ms" | "usage"> {
  end?: number;
  spending?: Spending;
}

function isRestart(entry: Entry, previous: Entry): boolean {
  if (entry.type === "answer") return previous.type === "suspended";
  return entry.type === "started" && entry.attempt > 1 && !entry.key.includes("/");
}

function runTimesOf(entries: Entry[]): number[] {
  let time = 0;
  return entries.map((entry, at) => {
    const previous = entries[at - 1];
    if (previous && !isRestart(entry, previous)) time += Math.max(0, Date.parse(entry.at) - Date.parse(previous.at));
    return time;
  });
}

function callAfter(entry: Entry, time: number, place: number, before?: Call): Call | undefined {
  const { key } = entry;
  const start = before?.start ?? time;
  switch (entry.type) {
    case "started":
      return { key, kind: "tool", name: entry.tool, status: "running", start };
    case "suspended":
      return before && { ...before, status: "paused", end: time };
    case "finished":
      return { key, kind: "tool", name: entry.tool, status: entry.outcome.status, start, end: time };
    case "step":
      // Only a step that has effects records its start. The others are the run's own bookkeeping.
      return before && { ...before, kind: "step", status: entry.error ? "failed" : "done", end: time };
    case "answer": {
      const { approved, text: note } = entry.answer;
      const [name, status] = approved
        ? ([note ? "Answered" : "Approved", "done"] as const)
        : (["Denied", "denied"] as const);
      return { key: `${key}#${place}`, kind: "answer", name, note, status, start: time, end: time };
    }
    case "usage": {
      const { spending } = entry;
      const name = `${spending.step} · ${spending.service}`;
      const start = Math.max(0, time - (spending.ms ?? 0));
      return { key: `${key}/#${place}`, kind: "paid", name, status: "done", start, end: time, spending };
    }
  }
}

export function timelineOf(run: StoredRun, entries: Entry[]): Timeline {
  const times = runTimesOf(entries);
  const calls = new Map<string, Call>();
  for (const [at, entry] of entries.entries()) {
    const call = callAfter(entry, times[at] ?? 0, at, calls.get(entry.key));
    if (call) calls.set(call.key, call);
  }

  const inside = new Map<string, Call[]>();
  for (const call of calls.values()) {
    let parent = call.key;
    do parent = parent.slice(0, Math.max(0, parent.lastIndexOf("/")));
    while (parent && !calls.has(parent));
    const siblings = inside.get(parent) ?? [];
    siblings.push(call);
    inside.set(parent, siblings);
  }

  const last = entries.at(-1);
  const ms = (times.at(-1) ?? 0) + (last && isUnderWay(run) ? Math.max(0, Date.now() - Date.parse(last.at)) : 0);
  const spentIn = (key: string): Spending[] =>
    (inside.get(key) ?? []).flatMap((call) => call.spending ?? spentIn(call.key));
  const spansIn = (key: string, depth: number): Span[] =>
    (inside.get(key) ?? []).flatMap(({ end, spending, ...call }) => [
      {
        ...call,
        depth,
        status: end === undefined && !isUnderWay(run) ? "interrupted" : call.status,
        ms: (end ?? ms) - call.start,
        usage: totalOf(spending ? [spending] : spentIn(call.key)),
      },
      ...spansIn(call.key, depth + 1),
    ]);
  return { spans: spansIn("", 0), ms, usage: totalOf(spentIn("")) };
}

export function exchangeOf(entries: Entry[], key: string): Exchange {
  const shown = (value: unknown): string | undefined =>
    value === undefined
      ? undefined
      : clip(typeof value === "string" || hasParts(value) ? textOfOutput(value) : visibleJson(value), MOST_CHARACTERS);
  const exchange: Exchange = {};
  for (const entry of entries.filter((one) => one.key === key)) {
    if (entry.type === "started") exchange.input = shown(entry.input);
    if (entry.type === "step") Object.assign(exchange, { output: shown(entry.value), error: entry.error });
    if (entry.type === "finished" && "output" in entry.outcome) exchange.output = shown(entry.outcome.output);
    if (entry.type === "finished" && "error" in entry.outcome) exchange.error = entry.outcome.error;
  }
  return exchange;
}
