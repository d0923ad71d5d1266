// Where each host keeps its servers, and how to add one without disturbing the rest of the file.
import { homedir } from "node:os";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify } from "jsonc-parser";
import { messageOf, UsageError } from "../core/errors.ts";
import { parseJson } from "./file.ts";
import type { HOST_NAMES } from "./services.ts";

export type HostName = (typeof HOST_NAMES)[number];
type Env = Record<string, string | undefined>;

export interface Entry {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

interface Host {
  /** The key of its table of servers. */
  table: string;
  /** The user's own file. */
  own(env: Env, name: string): string;
  /** The file in a project, if the host has one. */
  project?(name: string): string;
  /** Fields that its entries have besides. */
  extra?: object;
}

const home = (...names: string[]): string => path.join(homedir(), ...names);

function applicationData(env: Env, ...names: string[]): string {
  if (process.platform === "win32") return path.join(env.APPDATA ?? home("AppData", "Roaming"), ...names);
  return process.platform === "darwin"
    ? home("Library", "Application Support", ...names)
    : path.join(env.XDG_CONFIG_HOME ?? home(".config"), ...names);
}

export const HOSTS: Record<HostName, Host> = {
  "claude-desktop": { table: "mcpServers", own: (env) => applicationData(env, "Claude", "claude_desktop_config.json") },
  "claude-code": {
    table: "mcpServers",
    own: () => home(".claude.json"),
    project: () => ".mcp.json",
    extra: { type: "stdio" },
  },
  cursor: { table: "mcpServers", own: () => home(".cursor", "mcp.json"), project: () => ".cursor/mcp.json" },
  vscode: {
    table: "servers",
    own: (env) => applicationData(env, "Code", "User", "mcp.json"),
    project: () => ".vscode/mcp.json",
    extra: { type: "stdio" },
  },
  zed: {
    table: "context_servers",
    // On macOS too, Zed keeps to ~/.config.
    own: (env) =>
      process.platform === "win32"
        ? applicationData(env, "Zed", "settings.json")
        : path.join(env.XDG_CONFIG_HOME ?? home(".config"), "zed", "settings.json"),
    project: () => ".zed/settings.json",
  },
  continue: {
    table: "mcpServers",
    own: (_, name) => home(".continue", "mcpServers", `${name}.json`),
    project: (name) => `.continue/mcpServers/${name}.json`,
  },
  codex: {
    table: "mcp_servers",
    own: (env) => path.join(env.CODEX_HOME ?? home(".codex"), "config.toml"),
    project: () => ".codex/config.toml",
  },
};

class NameTakenError extends Error {}

/** Keys that the user added to the entry stay, and so do the variables in its `env`. */
function over(name: string, earlier: Partial<Entry> | undefined, entry: Entry): Entry {
  const isNovas = earlier?.command && /nova/i.test([name, earlier.command, earlier.args].join());
  if (earlier && !isNovas) throw new NameTakenError(`has another server named ${name}. Choose a name with --name.`);
  const env = { ...earlier?.env, ...entry.env };
  return { ...earlier, ...entry, ...(Object.keys(env).length > 0 && { env }) };
}

function inJson(file: string, text: string, { table, extra }: Host, name: string, entry: Entry): string {
  const data = parseJson(file, text) as Record<string, Record<string, Entry> | undefined>;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  // Field by field, so that comments inside the entry stay too.
  return Object.entries({ ...extra, ...over(name, data[table]?.[name], entry) }).reduce(
    (edited, [key, value]) => {
      if (isDeepStrictEqual(data[table]?.[name]?.[key as keyof Entry], value)) return edited;
      return applyEdits(edited, modify(edited, [table, name, key], value, { formattingOptions }));
    },
    text.trim() ? text : "{}\n",
  );
}

/** No TOML library keeps comments, so the entry's own tables are cut out as text, and the result is checked. */
async function inToml(_file: string, text: string, { table }: Host, name: string, entry: Entry): Promise<string> {
  const { parse, stringify } = await import("smol-toml");
  const before = parse(text) as unknown as Record<string, Record<string, Entry> | undefined>;
  const merged = over(name, before[table]?.[name], entry);
  const header = new RegExp(`^\\s*\\[\\s*${table}\\.["']?${name}["']?\\s*[.\\]]`);
  const rest = text
    .split(/^(?=\s*\[)/m)
    .map((part) => (header.test(part) ? (part.match(/^[ \t]*#.*\n/gm) ?? []).join("") : part));
  const edited = `${rest.join("").trimEnd()}\n\n${stringify({ [table]: { [name]: merged } }).trim()}\n`.trimStart();
  const wanted = { ...before, [table]: { ...before[table], [name]: merged } };
  if (isDeepStrictEqual(structuredClone(parse(edited)), structuredClone(wanted))) return edited;
  throw new Error("its layout is not one that Nova can edit");
}

/** The file's text with the entry in it. */
export async function withEntry(file: string, text: string, host: Host, name: string, entry: Entry): Promise<string> {
  try {
    const [, mark = "", body = ""] = /^(\ufeff?)(.*)$/s.exec(text) ?? [];
    return mark + (await (file.endsWith(".toml") ? inToml : inJson)(file, body, host, name, entry));
  } catch (error) {
    if (error instanceof NameTakenError) throw new UsageError(`${file} ${error.message}`);
    const reason = error instanceof UsageError ? error.message : `${file}: ${messageOf(error).split("\n", 1)[0]}.`;
    throw new UsageError(`${reason} It was left as it is. Mend it, or add what --print gives by hand.`);
  }
}
