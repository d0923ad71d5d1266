import type { Pause } from "../../core/tool.ts";
import type { Caller, Result } from "../../host/gate.ts";
import { type AskLine, answerFor, oneAtATime } from "../answers.ts";
import { printable } from "../output.ts";
import { TurnView } from "./view.ts";

export interface TurnOptions {
  signal: AbortSignal;
  /** Absent where there is nobody to ask, so that the run pauses. */
  ask?: AskLine;
  silent?: boolean;
}

/** Shows a turn as it happens, and puts its questions to the user. */
export async function showTurn(
  start: (caller: Caller) => Promise<Result>,
  { signal, ask, silent }: TurnOptions,
): Promise<Result> {
  const view = new TurnView({ silent });
  const always = new Set<string>();
  const decide = oneAtATime(async (pause: Pause) => {
    // An "always" also answers the other calls of that tool that were already waiting.
    const tool = pause.kind === "approval" && pause.rememberable ? pause.tool : undefined;
    if (tool && always.has(tool)) return { approved: true };
    if (signal.aborted || !ask) return undefined;
    const answer = await view.still(() =>
      answerFor(pause, { say: (text) => view.line(printable(text)), ask: (prompt) => ask(prompt, signal) }),
    );
    if (tool && answer?.always) always.add(tool);
    return answer;
  });
  try {
    return await start({ signal, emit: (event) => view.show(event), decide: ask && decide });
  } finally {
    view.close();
  }
}
