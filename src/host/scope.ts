import type { Settings } from "../config/settings.ts";
import type { Event } from "../core/event.ts";
import type { Policy } from "../core/policy.ts";
import type { Answer, Pause } from "../core/tool.ts";
import type { Meter } from "../models/meter.ts";
import type { Journal } from "../runs/journal.ts";
import type { RunLog } from "../runs/log.ts";
import type { Cancellation } from "./cancellation.ts";

/** The entrance that a call came in by. */
export interface Caller {
  /** Who is calling, where the entrance authenticates. Runs and conversations are bound to it. */
  identity?: string;
  signal?: AbortSignal;
  emit?: (event: Event) => void;
  /** Puts a pause to the user. Without it, or if it gives nothing, the run pauses. */
  decide?: (pause: Pause) => Promise<Answer | undefined>;
  /** Told once the run is this caller's. `id` gives the run's id, and stores the run if it is not stored yet. */
  onStart?: (id: () => Promise<string>) => void;
}

/** For a call that the user made by hand, which is its own approval. A server's questions still go to the caller. */
export function byHand(caller: Caller): Caller {
  return {
    ...caller,
    decide: async (pause) => (pause.kind === "approval" ? { approved: true } : caller.decide?.(pause)),
  };
}

/** A server's caller need not make a real signal. */
export type LightCaller = Omit<Caller, "signal"> & Pick<Scope, "signal">;

/** What Nova's own agents need of the run that they are in. It holds the keys, so it is no part of Context. */
export interface Host {
  settings: Settings;
  journal: Journal;
  meter: Meter;
  log(): Promise<RunLog>;
}

/** All that surrounds one call. */
export interface Scope extends Omit<Caller, "signal" | "onStart"> {
  signal?: AbortSignal | Cancellation;
  host: Host;
  /** The user's, then that of each agent or chain that the call is inside. */
  policies: Policy[];
}

export async function answerTo({ host: { journal }, decide }: Scope, pause: Pause): Promise<Answer | undefined> {
  const recorded = journal.recall("answer", pause.key);
  if (recorded) return recorded.answer;
  const answer = await decide?.(pause);
  if (answer) journal.record({ type: "answer", key: pause.key, answer });
  return answer;
}

/** The pause to ask before `key` runs, if it was started once and neither ended nor paused. */
export function ifCutShort({ host: { journal } }: Scope, key: string, name: string, input: unknown): Pause | undefined {
  const attempt = journal.recall("started", key)?.attempt;
  if (!attempt || journal.recall("suspended", key)?.attempt === attempt) return undefined;
  const question = `${name} was cut short, and may already have had its effect. Run it again?`;
  return { kind: "approval", key: `${key}#again:${attempt}`, question, tool: name, input };
}

/** Records a start, and gives which attempt it is. */
export function recordStart({ host: { journal } }: Scope, key: string, name: string, input: unknown): number {
  const attempt = (journal.recall("started", key)?.attempt ?? 0) + 1;
  journal.record({ type: "started", key, tool: name, input, attempt });
  return attempt;
}
