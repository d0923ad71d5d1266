// Replicas and workers of the built command, on one database.
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { hasServers, type Postgres, startPostgres } from "./postgres.ts";
import type { Workspace } from "./workspace.ts";

/** One server for all the tests of a file. */
export function usePostgres(): () => Postgres {
  let postgres: Postgres;
  beforeAll(async () => {
    if (hasServers) postgres = await startPostgres();
  }, 60_000);
  afterAll(() => postgres?.stop(), 60_000);
  return () => postgres;
}

/** Resolves once the command has said that it is ready. */
export async function started(work: Workspace, ...args: string[]) {
  const running = work.nova(...args);
  let said = "";
  await new Promise<void>((resolve, reject) => {
    running.child.stderr.on("data", (text) => {
      said += text;
      if (/Working on|Serving MCP/.test(said)) resolve();
    });
    running.then(({ stderr }) => reject(new Error(stderr)));
  });
  async function kill(signal: NodeJS.Signals = "SIGKILL") {
    running.child.kill(signal);
    return running;
  }
  onTestFinished(async () => void (await kill()));
  return { child: running.child, said: () => said, kill };
}
