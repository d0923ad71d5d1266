// Drives one run from the terminal: its progress, its questions, and how it ends.
import type { Answer, Pause } from "../core/tool.ts";
import type { Caller, Result } from "../host/gate.ts";
import { EXIT, interruption } from "./exit.ts";
import { isInteractive, note, printJson } from "./output.ts";
import { openProgress } from "./progress.ts";

export function pauseText(pause: Pause): string {
  if (pause.kind === "review") return `${pause.question} Edit the list in ${pause.file}`;
  return pause.kind === "approval" ? `${pause.question}\n${JSON.stringify(pause.input, null, 2)}` : pause.question;
}

export async function drive(start: (caller: Caller) => Promise<Result>, quiet: string[] = []): Promise<Result> {
  const progress = openProgress(quiet);
  // Calls that run side by side may each have a question. They are put one at a time.
  let asking: Promise<unknown> = Promise.resolve();
  function decide(pause: Pause): Promise<Answer> {
    const answer = asking.then(async () => {
      const { confirm, review } = await import("./questions.ts");
      progress.clear();
      if (pause.kind === "review")
        return { approved: true, text: (await review(pause)).map((line) => `[x] ${line}`).join("\n") };
      return { approved: await confirm(pauseText(pause)) };
    });
    asking = answer;
    return answer;
  }
  try {
    return await start({ signal: interruption(), emit: progress.show, decide: isInteractive() ? decide : undefined });
  } finally {
    progress.clear();
  }
}

/** Reports a run that did not end as `done`, and gives the exit code. */
export function reportUnfinished(result: Exclude<Result, { status: "done" }>, json?: boolean): number {
  if (result.status === "cancelled") {
    note("Stopped. What was finished is saved, and the same command goes on from there.");
    return EXIT.interrupted;
  }
  if (result.status === "paused") {
    if (json) printJson(result);
    note(`Paused. ${pauseText(result.pause)}\nTo go on: nova resume ${result.run} --approve (or --deny)`);
    return EXIT.paused;
  }
  const details = result.status === "failed" ? result.output : undefined;
  if (json) printJson({ ...(details as object), error: result.error });
  note(`nova: ${result.error}`);
  return result.status === "failed" && result.badInput ? EXIT.usage : EXIT.failed;
}
