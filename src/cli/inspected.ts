// From what `nova inspect` and `nova eval` are pointed at to connected servers.
import { statSync } from "node:fs";
import path from "node:path";
import type { ServerEntry } from "../config/servers.ts";
import { UsageError } from "../core/errors.ts";
import { slug } from "../core/text.ts";
import { type ConfiguredServer, Connections, configuredServers } from "../host/connections/connections.ts";
import type { Setup } from "../research/setup.ts";
import { argumentsFor, commandFile } from "./child-command.ts";
import { type HostFlags, signInBy } from "./hosting.ts";
import { isModuleFile, splitExport } from "./load-export.ts";
import { isInteractive, note, noteMessage } from "./output.ts";
import { askLine } from "./run.ts";

/** Programs that run another, which gives the server its name. */
const LAUNCHER = /^(node|npx|bunx?|deno|python3?|uvx?)(\.exe)?$/;
/** Parts of a path that do not say which program it is. */
const ANY_PROGRAMS = new Set(["", ".", "..", "index", "dist", "build", "src"]);
/** As a shell splits a line: in double quotes, in single quotes, or up to a space. */
const SHELL_WORD = /"([^"]*)"|'([^']*)'|\S+/g;

const PACKAGE = /^(@[\w.-]+\/)?\w[\w./-]*$/;

const isAddress = (target: string): boolean => /^https?:\/\//i.test(target);

function exportOf(target: string): string | undefined {
  const { module, name } = splitExport(target);
  return isModuleFile(module) || PACKAGE.test(module) ? name : undefined;
}

export const isConfigFile = (target: string): boolean =>
  /\.(jsonc?|toml|ya?ml)$/i.test(target) && !isAddress(target) && !/\s-/.test(target);

/** What `nova serve` takes is served by it, so that what is measured is what a host would get. */
export function novaTarget(
  target: string,
  { settings }: Setup,
  flags: HostFlags,
  cwd: string,
  more: string[] = [],
): ConfiguredServer | undefined {
  const exported = exportOf(target);
  const isFolder = statSync(path.resolve(cwd, target), { throwIfNoEntry: false })?.isDirectory();
  if (target !== "research" && !exported && !isFolder) return undefined;
  const name = target === "research" ? "nova" : (exported ?? path.basename(path.resolve(cwd, target)));
  const options = argumentsFor({ ...flags, config: flags.config && path.resolve(flags.config) });
  const denied = (settings.policy.deny ?? []).map((pattern) => `--deny-inside=${pattern}`);
  const args = [commandFile(), "serve", target, "--policy-by-host", ...denied, ...options, ...more];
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

function named(name: string | undefined, entry: ServerEntry, { settings }: Setup): ConfiguredServer[] {
  return configuredServers({ [slug(name ?? "") || "server"]: entry }, settings, process.cwd());
}

function addressTarget(url: string, setup: Setup): ConfiguredServer[] {
  return named(URL.parse(url)?.host, { url }, setup);
}

/** `weather/dist/index.js` is `weather`. */
function programName(program: string): string {
  const { dir, name } = path.parse(program);
  return [...dir.split(/[\\/]/), name].findLast((part) => !ANY_PROGRAMS.has(part)) ?? name;
}

/** A command: as separate words, or as one with quotes inside. */
function commandTarget(words: string[], setup: Setup): ConfiguredServer[] {
  const [first = ""] = words;
  const isLine = words.length === 1 && !statSync(first, { throwIfNoEntry: false });
  const parts = isLine
    ? Array.from(first.matchAll(SHELL_WORD), ([all, double, single]) => double ?? single ?? all)
    : words;
  if (/\.[cm]?ts$/.test(parts[0] ?? ""))
    throw new UsageError(
      `${parts[0]}: name its export, as in ${parts[0]}:NAME, or give the command that runs it after --.`,
    );
  const [command = "", ...args] = /\.[cm]?js$/.test(parts[0] ?? "") ? [process.execPath, ...parts] : parts;
  const program = LAUNCHER.test(path.basename(command))
    ? args.find((word) => word !== "run" && !word.startsWith("-"))
    : command;
  return named(programName(program ?? command), { command, args }, setup);
}

/** Two addresses on one host, or two exports of one name, must stay two servers in a ledger and a lock file. */
export function namedApart(servers: ConfiguredServer[]): ConfiguredServer[] {
  const taken = new Set<string>();
  return servers.map((server) => {
    let { name } = server;
    for (let copy = 2; taken.has(name); copy++) name = `${server.name}-${copy}`;
    taken.add(name);
    return { ...server, name };
  });
}

/** Addresses and targets of `nova serve`, in any mix, or else one command. `more` is flags for `nova serve`. */
export function targetsOf(words: string[], setup: Setup, flags: HostFlags, more: string[]): ConfiguredServer[] {
  const targets = words.map((word) =>
    isAddress(word) ? addressTarget(word, setup) : novaTarget(word, setup, flags, process.cwd(), more),
  );
  const unknown = words.find((_, at) => !targets[at]);
  if (unknown === undefined) return namedApart(targets.flatMap((target) => target ?? []));
  const [first = ""] = words;
  if (words.length > 1 && isConfigFile(first)) throw new UsageError(`${first}: a config file is inspected alone.`);
  if (first === "research" || isAddress(first) || exportOf(first))
    throw new UsageError(`${unknown} is not an address, research, a folder or FILE:EXPORT.`);
  return commandTarget(words, setup);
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
