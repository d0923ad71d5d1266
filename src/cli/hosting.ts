// What `nova chat` and `nova call` connect to: the configured servers, and Nova's own.

import { isSwitchedOff } from "../config/servers.ts";
import { type ConfiguredServer, configuredServers } from "../host/connections/connections.ts";
import type { SignIn } from "../host/connections/oauth.ts";
import type { Target } from "../host/connections/session.ts";
import { Gate } from "../host/gate.ts";
import type { Setup } from "../research/setup.ts";
import type { Origin } from "../runs/log.ts";
import type { AskLine } from "./answers.ts";
import { argumentsFor, commandFile } from "./child-command.ts";
import { researchOrigin, type SetupFlags } from "./research-setup.ts";

export interface HostFlags extends SetupFlags {
  transport?: "in-memory" | "stdio";
  agent?: string;
  trace?: boolean;
}

export interface HostOrigin extends Origin {
  module: "chat" | "call";
  options: { cwd: string; flags: HostFlags };
}

/** The host's gate applies the policy, so the server's own does not ask a second time. */
function builtIn(setup: Setup, flags: HostFlags, cwd: string): Target {
  if (flags.transport === "stdio") {
    const args = [commandFile(), "serve", "--policy-by-host", ...argumentsFor(flags)];
    return { command: process.execPath, args, env: setup.settings.env as Record<string, string>, cwd, trusted: true };
  }
  const transport: Target["transport"] = async () => {
    const [{ researchServer }, { serveInMemory }] = await Promise.all([
      import("../research/server.ts"),
      import("../serve/in-memory.ts"),
    ]);
    const definition = researchServer(setup);
    const gate = new Gate(definition.tools, { ...setup.settings, policy: {} }, researchOrigin(flags));
    return serveInMemory(definition, gate, setup.settings.replyWithinMs);
  };
  return { args: [], trusted: true, transport };
}

/** Nova's own server is on where there is no other, or where the config has `"nova": {}`. */
export function serversFor(setup: Setup, flags: HostFlags, cwd: string): ConfiguredServer[] {
  const { nova, ...others } = setup.settings.mcpServers ?? {};
  if (nova?.command || nova?.url) return configuredServers({ nova, ...others }, setup.settings, cwd);
  const off = nova ? isSwitchedOff(nova) : Object.keys(others).length > 0 || flags.agent !== undefined;
  return [
    { name: "nova", builtIn: true, off, target: () => builtIn(setup, flags, cwd) },
    ...configuredServers(others, setup.settings, cwd),
  ];
}

/** `ask` is absent where there is no terminal to paste into. */
export function signInBy(say: (text: string) => void, ask?: AskLine): SignIn {
  return async ({ server, url, signal }) => {
    say(`${server} needs you to sign in. Open this address in a browser:\n${url}`);
    if (!ask) return undefined;
    import("open").then(({ default: open }) => open(url)).catch(() => {});
    return ask("If that browser is on another machine, paste the address that it ends up at: ", signal);
  };
}
