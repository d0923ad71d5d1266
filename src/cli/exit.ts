import { flushTraces } from "../core/trace.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, paused: 3, interrupted: 130 } as const;

/** Aborts on the first Ctrl-C or termination request, so that the command can save and stop. A second one ends it. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => (controller.signal.aborted ? process.exit(EXIT.interrupted) : controller.abort()));
  }
  return controller.signal;
}

/** A user's module may hold the process open, with a pool of connections or a timer. Output and traces go first. */
export function exitSoon(code: number): number {
  const exit = (): unknown => process.stdout.write("", () => process.exit(code));
  setTimeout(() => flushTraces().then(exit), 500).unref();
  return code;
}
