// One entry of `mcpServers`, from any host's file, as Nova connects to it.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import * as z from "zod";
import { UsageError } from "../core/errors.ts";
import { describeIssues } from "../core/schema.ts";
import { variablesOf } from "./settings.ts";

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const texts = z.record(z.string(), text);

const entrySchema = z.object({
  command: z.string().optional(),
  args: z.array(text).default([]),
  env: texts.nullish(),
  /** More variables, in the form of a `.env`. `env` beats them. */
  envFile: z.string().optional(),
  cwd: z.string().optional(),
  url: z.string().optional(),
  type: z.string().optional(),
  headers: texts.optional(),
  oauth: z
    .object({
      clientId: z.string().optional(),
      clientSecret: z.string().optional(),
      clientMetadataUrl: z.string().optional(),
      scope: z.string().optional(),
      callbackPort: z.int().optional(),
    })
    .optional(),
  /** By their names on the server. */
  onlyTools: z.array(z.string()).optional(),
  disabledTools: z.array(z.string()).optional(),
  trusted: z.boolean().default(false),
  connectTimeoutMs: z.int().positive().optional(),
});

export type ServerConfig = z.infer<typeof entrySchema>;
export type ServerEntry = Partial<z.input<typeof entrySchema>> & Record<string, unknown>;
type Env = Record<string, string | undefined>;

/** `${VAR}`, `${VAR:-default}`, `${env:VAR}`, `${input:id}` and Continue's `${{ secrets.VAR }}`. */
const VARIABLE = /\$\{\{\s*(?:secrets|env)\.(\w+)\s*\}\}|\$\{(?:(env|input):)?([\w./-]+?)(?::-([^}]*))?\}/g;

function expand(value: unknown, env: Env, workspace: string): unknown {
  if (Array.isArray(value)) return value.map((one) => expand(one, env, workspace));
  if (typeof value === "object" && value)
    return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, expand(one, env, workspace)]));
  if (typeof value !== "string") return value;
  const known: Env = {
    userHome: homedir(),
    workspaceFolder: workspace,
    workspaceFolderBasename: path.basename(workspace),
    pathSeparator: path.sep,
    "/": path.sep,
  };
  return value.replace(VARIABLE, (_, secret?: string, kind?: string, given?: string, fallback?: string) => {
    // VS Code would ask for an input. Here it is a variable of the same name.
    const name = secret ?? (kind === "input" ? given?.toUpperCase().replace(/\W/g, "_") : given) ?? "";
    const found = (kind ? undefined : known[name]) ?? (env[name] || fallback);
    if (found === undefined) throw new UsageError(`the variable ${name} is not set.`);
    return found;
  });
}

/** The names that Zed and Codex have for the same things. */
function inNovasWords(entry: ServerEntry): ServerEntry {
  const { path: program, ...old } = (typeof entry.command === "object" ? entry.command : {}) as { path?: string };
  const variable = (name: unknown): string => `\${env:${name}}`;
  const headers = {
    ...(entry.http_headers as object),
    ...Object.fromEntries(
      Object.entries(entry.env_http_headers ?? {}).map(([header, name]) => [header, variable(name)]),
    ),
    ...(entry.bearer_token_env_var ? { Authorization: `Bearer ${variable(entry.bearer_token_env_var)}` } : {}),
    ...(entry.requestOptions as { headers?: object } | undefined)?.headers,
    ...entry.headers,
  };
  const passedOn = [entry.env_vars ?? []].flat().map((name) => [name, `\${env:${name}:-}`]);
  const env = passedOn.length > 0 ? { ...Object.fromEntries(passedOn), ...entry.env } : entry.env;
  const tools = { onlyTools: entry.enabled_tools, disabledTools: entry.disabled_tools } as ServerEntry;
  return { ...tools, ...entry, env, ...(program && { command: program, ...old }), headers };
}

export function isSwitchedOff(entry: ServerEntry | undefined): boolean {
  return entry?.disabled === true || entry?.enabled === false;
}

function variablesIn(file: string): Record<string, string> {
  if (!existsSync(file)) throw new UsageError(`its envFile ${file} does not exist.`);
  return Object.fromEntries(variablesOf(readFileSync(file)));
}

/** Throws with the reason alone, so that one bad entry fails only its own server. */
export function serverConfig(entry: ServerEntry, env: Env, workspace: string): ServerConfig {
  const known = Object.entries(inNovasWords(entry ?? {})).filter(([key]) => key in entrySchema.shape);
  const result = entrySchema.safeParse(expand(Object.fromEntries(known), env, workspace));
  if (!result.success) throw new UsageError(describeIssues(result.error.issues));
  const { command, url } = result.data;
  if (!command && !url) throw new UsageError("its entry has neither a command nor a url.");
  if (result.data.type === "a2a" && !url) throw new UsageError("an A2A agent needs a url.");
  if (url && !(/^https?:\/\//i.test(url) && URL.canParse(url)))
    throw new UsageError("its url is no http or https address.");
  // fetch refuses such an address, with an error that repeats it.
  if (url && (new URL(url).username || new URL(url).password))
    throw new UsageError("its url holds a name or password. Give them in an Authorization header instead.");
  const { envFile, cwd = ".", env: own } = result.data;
  const variables = envFile ? { ...variablesIn(path.resolve(workspace, envFile)), ...own } : own;
  return { ...result.data, env: variables, cwd: path.resolve(workspace, cwd) };
}
