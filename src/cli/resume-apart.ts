import { spawn } from "node:child_process";
import { once } from "node:events";
import { text as readAll } from "node:stream/consumers";
import { NovaError, UsageError } from "../core/errors.ts";
import type { Reply } from "../serve/ui/runs.ts";
import { commandFile } from "./child-command.ts";
import { EXIT } from "./exit.ts";

/** Runs `nova resume` as a process of its own, since that changes folder and loads the user's modules. */
export async function resumeApart({ id, mark, verdict, text }: Reply, signal: AbortSignal): Promise<void> {
  const flags = [verdict && `--${verdict}`, mark && `--at=${mark}`, text !== undefined && `--input=${text}`];
  const child = spawn(
    process.execPath,
    [commandFile(), "resume", id, ...flags.filter((flag) => typeof flag === "string")],
    {
      stdio: ["ignore", "ignore", "pipe"],
      // Ctrl-C must reach it once only, by the signal: a second one would end it before it had saved.
      detached: true,
      windowsHide: true,
    },
  );
  const stop = (): boolean => child.kill();
  signal.addEventListener("abort", stop);
  const [said, [code]] = await Promise.all([readAll(child.stderr), once(child, "exit")]);
  signal.removeEventListener("abort", stop);
  if (code === EXIT.done || code === EXIT.paused) return;
  const Failure = code === EXIT.usage ? UsageError : NovaError;
  throw new Failure(/^nova: (.*)/ms.exec(said)?.[1]?.trim() ?? said.trim().split("\n").at(-1));
}
