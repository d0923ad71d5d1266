import { combined } from "../../core/server.ts";
import { Gate } from "../../host/gate.ts";
import { researchServer } from "../../research/server.ts";
import { describe } from "../../serve/mcp.ts";
import { serveOverStdio } from "../../serve/stdio.ts";
import { EXIT, interruption } from "../exit.ts";
import { note, printJson } from "../output.ts";
import { researchOrigin, researchSetup, type SetupFlags } from "../research-setup.ts";

interface ServeFlags extends SetupFlags {
  describe?: boolean;
  policyByHost?: boolean;
}

export async function run(targets: string[], flags: ServeFlags): Promise<number> {
  const setup = await researchSetup(flags);
  if (flags.policyByHost) setup.settings.policy = {};
  if (setup.settings.model) (await import("../../models/providers.ts")).checkModels(setup.settings);
  const names = targets.filter((target) => target !== "research");
  const folders =
    names.length > 0 ? (await import("../folder-targets.ts")).serveFolders(names, setup.settings) : undefined;
  const research = !folders || targets.includes("research") ? researchServer(setup) : undefined;
  const definition = combined([research ?? [], folders?.definition ?? []].flat());
  const gate = new Gate(definition.tools, setup.settings, researchOrigin(flags, names));
  if (flags.describe) {
    printJson(describe(definition, gate));
    return EXIT.done;
  }
  if (process.stdin.isTTY) note("Serving MCP on stdin and stdout. A host starts this command itself; Ctrl-C stops it.");
  const { replyWithinMs } = setup.settings;
  folders?.prepare();
  await serveOverStdio(definition, gate, {
    signal: interruption(),
    replyWithinMs,
    onError: ({ message }) => note(`nova: ${message}`),
  });
  await folders?.close();
  gate.close();
  return EXIT.done;
}
