// Drives one run from the terminal: its progress, its questions, and how it ends.

import { textOfOutput } from "../core/content.ts";
import type { Answer, Pause } from "../core/tool.ts";
import type { Caller, Result } from "../host/gate.ts";
import { commandToAnswer } from "../runs/pause.ts";
import { type AskLine, answerFor, oneAtATime, pauseText } from "./answers.ts";
import { EXIT, interruption } from "./exit.ts";
import { isInteractive, note, print, printable, printJson } from "./output.ts";
import { openProgress } from "./progress.ts";

export const askLine: AskLine = async (prompt, signal) => {
  const { createInterface } = await import("node:readline/promises");
  const readline = createInterface({ input: process.stdin, output: process.stderr });
  // In a terminal, readline takes Ctrl-C for itself.
  readline.on("SIGINT", () => process.emit("SIGINT"));
  const closed = new Promise<undefined>((resolve) => readline.once("close", resolve));
  try {
    return await Promise.race([readline.question(printable(prompt), { signal }).catch(() => undefined), closed]);
  } finally {
    readline.close();
  }
};

/** `isQuiet` picks the tools whose closing words the command gives itself. */
export async function drive(
  start: (caller: Caller) => Promise<Result>,
  isQuiet: (tool: string) => boolean,
): Promise<Result> {
  const progress = openProgress(isQuiet);
  const signal = interruption();
  const decide = oneAtATime(async (pause: Pause): Promise<Answer | undefined> => {
    progress.clear();
    if (pause.kind !== "review") return answerFor(pause, { say: note, ask: (prompt) => askLine(prompt, signal) });
    const lines = await (await import("./questions.ts")).review(pause);
    return { approved: true, text: lines.map((line) => `[x] ${line}`).join("\n") };
  });
  try {
    return await start({ signal, emit: progress.show, decide: isInteractive() ? decide : undefined });
  } finally {
    progress.clear();
  }
}

export function howToAnswer(run: string | undefined, pause: Pause): string {
  return `${pauseText(pause)}\nTo go on: ${commandToAnswer(run ?? "", pause)} (or --deny)`;
}

export function reportResult(result: Result, json?: boolean): number {
  if (result.status !== "done") return reportUnfinished(result, json);
  if (json) printJson(result.output);
  else print(textOfOutput(result.output));
  return EXIT.done;
}

/** Reports a run that did not end as `done`, and gives the exit code. */
export function reportUnfinished(result: Exclude<Result, { status: "done" }>, json?: boolean): number {
  if (result.status === "cancelled") {
    note("Stopped. What was finished is saved.");
    return EXIT.interrupted;
  }
  if (result.status === "paused") {
    if (json) printJson(result);
    note(`Paused. ${howToAnswer(result.run, result.pause)}`);
    return EXIT.paused;
  }
  const details = result.status === "failed" ? result.output : undefined;
  if (json) printJson({ ...(details as object), error: result.error });
  note(`nova: ${result.error}`);
  return result.status === "failed" && result.badInput ? EXIT.usage : EXIT.failed;
}
