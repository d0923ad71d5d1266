// From what `nova inspect` and `nova eval` are pointed at to connected servers.
import { statSync } from "node:fs";
import path from "node:path";
import type { ServerEntry } from "../config/servers.ts";
import { slug } from "../core/text.ts";
import { type ConfiguredServer, Connections, configuredServers } from "../host/connections/connections.ts";
import type { Setup } from "../research/setup.ts";
import { argumentsFor, commandFile } from "./child-command.ts";
import { type HostFlags, signInBy } from "./hosting.ts";
import { isInteractive, note, noteMessage } from "./output.ts";
import { askLine } from "./run.ts";

const MODULE = /^(.+\.[cm]?[jt]s):([\p{L}_$][\p{L}\p{N}_$]*)$/u;

export const isConfigFile = (target: string): boolean =>
  /\.(jsonc?|toml|ya?ml)$/i.test(target) && !/^https?:|\s-/.test(target);

/** What `nova serve` takes is served by it, so that what is measured is what a host would get. */
export function novaTarget(
  target: string,
  { settings }: Setup,
  flags: HostFlags,
  cwd: string,
  more: string[] = [],
): ConfiguredServer | undefined {
  const exported = MODULE.exec(target)?.[2];
  const isFolder = statSync(path.resolve(cwd, target), { throwIfNoEntry: false })?.isDirectory();
  if (target !== "research" && !exported && !isFolder) return undefined;
  const name = target === "research" ? "nova" : (exported ?? path.basename(path.resolve(cwd, target)));
  const options = argumentsFor({ ...flags, config: flags.config && path.resolve(flags.config) });
  const args = [commandFile(), "serve", target, "--policy-by-host", ...options, ...more];
  return {
    name,
    target: () => ({
      command: process.execPath,
      args,
      env: settings.env as Record<string, string>,
      cwd,
      trusted: true,
    }),
  };
}

/** An address, or a command: as separate words, or as one with quotes inside. */
export function foreignTarget(words: string[], { settings }: Setup): ConfiguredServer[] {
  const [first = ""] = words;
  const isLine = words.length === 1 && !statSync(first, { throwIfNoEntry: false });
  const parts = isLine
    ? Array.from(first.matchAll(/"([^"]*)"|'([^']*)'|\S+/g), ([all, double, single]) => double ?? single ?? all)
    : words;
  const [command = "", ...args] = /\.[cm]?js$/.test(parts[0] ?? "") ? [process.execPath, ...parts] : parts;
  const isAddress = /^https?:\/\//i.test(command);
  const entry: ServerEntry = isAddress ? { url: command } : { command, args };
  const program = /^(node|npx|bunx?|deno|python3?|uvx?)(\.exe)?$/.test(path.basename(command))
    ? args.find((word) => !/^-|^run$/.test(word))
    : command;
  const name = isAddress ? /\/\/(?:.*@)?([^/?#]*)/.exec(command)?.[1] : path.parse(program ?? command).name;
  return configuredServers({ [slug(name ?? "") || "server"]: entry }, settings, process.cwd());
}

export async function withServers<T>(
  servers: ConfiguredServer[],
  { settings }: Setup,
  { trace }: HostFlags,
  work: (connections: Connections) => Promise<T>,
): Promise<T> {
  const signIn = signInBy(note, isInteractive() ? askLine : undefined);
  const connections = new Connections(servers, {
    places: settings.places,
    signIn,
    trace: trace ? noteMessage : undefined,
  });
  try {
    await connections.settled;
    return await work(connections);
  } finally {
    await connections.close();
  }
}
