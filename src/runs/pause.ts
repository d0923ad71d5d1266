import { sha256 } from "../core/text.ts";
import type { Pause } from "../core/tool.ts";

/** Tells a run's pauses apart. The key itself is made from the paused call's arguments, so it is not shown. */
export function markOf(run: string, { key }: Pause): string {
  return sha256(run + key).slice(0, 16);
}

/** Whether it asks to run something again that may have had its effect. */
export function isRepeat({ key }: Pause): boolean {
  return /#again:\d+$/.test(key);
}

export function commandToAnswer(run: string, pause: Pause): string {
  return `nova resume ${run} ${pause.kind === "ask" ? "--input TEXT" : "--approve"} --at ${markOf(run, pause)}`;
}
