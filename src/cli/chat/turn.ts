import type { Pause } from "../../core/tool.ts";
import type { Caller, Result } from "../../host/gate.ts";
import { type AskLine, answerFor, oneAtATime } from "../answers.ts";
import type { Chat } from "./chat.ts";
import { TurnView } from "./view.ts";

export interface TurnOptions {
  signal: AbortSignal;
  /** Absent where there is nobody to ask, so that the run pauses. */
  ask?: AskLine;
  silent?: boolean;
}

function rememberableTool(pause: Pause): string | undefined {
  return pause.kind === "approval" && pause.rememberable ? pause.tool : undefined;
}

/** Shows a turn as it happens, and puts its questions to the user. */
export async function showTurn(
  chat: Chat,
  start: (caller: Caller) => Promise<Result>,
  { signal, ask, silent }: TurnOptions,
): Promise<Result> {
  const view = new TurnView({ silent });
  // An "always" also answers the calls of that tool that are already waiting. A later call is for the gate to judge,
  // as the tool's definition may have changed by then.
  const waiting = new Set<Pause>();
  const answerInTurn = oneAtATime(async (pause: Pause) => {
    if (!waiting.delete(pause)) return { approved: true };
    if (signal.aborted || !ask) return undefined;
    const answer = await view.still((say) => answerFor(pause, { say, ask: (prompt) => ask(prompt, signal) }));
    for (const other of answer?.always ? waiting : []) {
      if (rememberableTool(other) === rememberableTool(pause)) waiting.delete(other);
    }
    return answer;
  });
  const decide: Caller["decide"] = (pause) => {
    waiting.add(pause);
    return answerInTurn(pause);
  };
  chat.view = view;
  try {
    return await start({ signal, emit: (event) => view.show(event), decide: ask && decide });
  } finally {
    chat.view = undefined;
    view.close();
  }
}
