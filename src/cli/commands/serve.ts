import { UsageError } from "../../core/errors.ts";
import { Gate } from "../../host/gate.ts";
import { researchServer } from "../../research/server.ts";
import { describe } from "../../serve/mcp.ts";
import { serveOverStdio } from "../../serve/stdio.ts";
import { EXIT, interruption } from "../exit.ts";
import { note, printJson } from "../output.ts";
import { researchOrigin, researchSetup, type SetupFlags } from "../research-setup.ts";

interface ServeFlags extends SetupFlags {
  describe?: boolean;
}

export async function run(targets: string[], flags: ServeFlags): Promise<number> {
  const unknown = targets.find((target) => target !== "research");
  if (unknown) throw new UsageError(`${unknown}: not a target that can be served. The only one is \`research\`.`);
  const setup = await researchSetup(flags);
  if (setup.settings.model) (await import("../../models/providers.ts")).checkModels(setup.settings);
  const definition = researchServer(setup);
  const gate = new Gate(definition.tools, setup.settings, researchOrigin(flags));
  if (flags.describe) {
    printJson(describe(definition, gate));
    return EXIT.done;
  }
  if (process.stdin.isTTY) note("Serving MCP on stdin and stdout. A host starts this command itself; Ctrl-C stops it.");
  const { replyWithinMs } = setup.settings;
  await serveOverStdio(definition, gate, {
    signal: interruption(),
    replyWithinMs,
    onError: ({ message }) => note(`nova: ${message}`),
  });
  gate.close();
  return EXIT.done;
}
