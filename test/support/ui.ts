import { once } from "node:events";
import type { Workspace } from "./workspace.ts";

export interface Ui {
  /** As it was printed, with the token. */
  url: string;
  origin: string;
  headers: Record<string, string>;
  running: ReturnType<Workspace["nova"]>;
  /** With a body it is a POST. */
  api(path: string, body?: object): Promise<Response>;
}

export async function startUi(work: Workspace, ...args: string[]): Promise<Ui> {
  const running = work.nova("ui", "--port", "0", ...args);
  const failed = running.then(({ stderr }) => [stderr]);
  const url = String(await Promise.race([once(running.child.stdout, "data"), failed])).trim();
  const { origin, hash } = new URL(url);
  const headers = { authorization: `Bearer ${hash.replace("#token=", "")}` };
  return {
    url,
    origin,
    headers,
    running,
    api: (path, body) =>
      fetch(`${origin}/api/${path}`, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) }),
  };
}
