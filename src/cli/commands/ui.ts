import { once } from "node:events";
import { statSync } from "node:fs";
import { UsageError } from "../../core/errors.ts";
import { resolveFolder } from "../../research/folder/hold.ts";
import { serveUi } from "../../serve/ui/server.ts";
import { EXIT, exitSoon, interruption } from "../exit.ts";
import { type HostOrigin, serversFor } from "../hosting.ts";
import { settleModel } from "../models.ts";
import { note, print, printJson } from "../output.ts";
import { researchOrigin, researchSetup, type SetupFlags } from "../research-setup.ts";
import { resumeApart } from "../resume-apart.ts";

interface UiFlags extends SetupFlags {
  port?: number;
}

export async function run(folder: string | undefined, { port, json, ...flags }: UiFlags): Promise<number> {
  const cwd = process.cwd();
  const setup = await researchSetup(flags, cwd, true);
  const root = resolveFolder(setup.root, folder ?? ".");
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${root}: no such folder.`);
  await settleModel(setup.settings, { quietly: true });

  const stopped = once(interruption(), "abort");
  const origin: HostOrigin = { module: "call", options: { cwd, flags } };
  const { url, close } = await serveUi({
    port,
    research: { setup, root, originOf: (search) => researchOrigin({ ...flags, search }) },
    runs: { settings: setup.settings, resume: resumeApart },
    servers: { settings: setup.settings, servers: serversFor(setup, flags, cwd), origin },
  });
  if (json) printJson({ url });
  else print(url);
  note("Open that address in a browser. Whoever has it can act as you, so keep it to yourself. Ctrl-C stops Nova.");
  await stopped;
  await close();
  return exitSoon(EXIT.done);
}
