import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { parseEnv } from "node:util";
import { UsageError } from "../core/errors.ts";
import { type Places, placesFor } from "../core/places.ts";
import { callerApprovesBy, type Rules } from "../core/policy.ts";
import { notUtf8, withoutSmartQuotes } from "../core/text.ts";
import { startTracing } from "../core/trace.ts";
import type { Config, ServiceName } from "./schema.ts";
import { DEFAULT_BUDGET_USD } from "./services.ts";
import type { Agree } from "./trust.ts";

export type { ServiceName };

type Env = Record<string, string | undefined>;

export interface Environment {
  /** The environment, with the keys from `.env` files. Child processes never get it. */
  env: Env;
  places: Places;
}

export interface Settings extends Config, Environment {
  allowHosts: string[];
  services: NonNullable<Config["services"]>;
  firecrawl: boolean;
  policy: Rules;
}

export interface SettingsOptions {
  /** A config file that the user named. It is trusted, and replaces the working folder's. */
  config?: string;
  /** What the command line says. It beats the environment, which beats the files. */
  overrides?: Config;
  cwd?: string;
  /** A further folder whose `.env` counts, and beats that of `cwd`. */
  envFolder?: string;
  env?: Env;
  /** The caller will connect to servers, so it is worth asking about those of the working folder. */
  needsServers?: boolean;
  agree?: Agree;
  warn?: (message: string) => void;
}

const KEY_VARIABLE = /^(?!OTEL_)(.*_)?(KEY|TOKEN|SECRET|PASSWORD)$|^NOVA_(EMBEDDING_)?MODEL$/;
/** The others of `OTEL_*` go with its endpoints, as they say what is sent there. */
const ENDPOINT_VARIABLE = /^NOVA_\w+_URL$|^OTEL_/;

async function mayUse(
  places: Places,
  options: SettingsOptions,
  file: string,
  endpoints: string[],
  otherwise: string,
): Promise<boolean> {
  if (endpoints.length === 0 || path.dirname(file) === places.config) return true;
  const { isTrusted } = await import("./trust.ts");
  if (await isTrusted(places, { file, part: "addresses", settings: endpoints }, options.agree)) return true;
  options.warn?.(`${file} names addresses or spending that you have not agreed to. ${otherwise}`);
  return false;
}

function withoutPassword(address: string): string {
  const url = URL.parse(address);
  if (!url?.password && !url?.searchParams.has("password")) return address;
  url.password &&= "***";
  if (url.searchParams.has("password")) url.searchParams.set("password", "***");
  return url.href;
}

/** Of a file in the form of a `.env`. */
export function variablesOf(bytes?: Buffer): [name: string, value: string][] {
  const variables = Object.entries(parseEnv(new TextDecoder().decode(bytes)));
  return variables.map(([name, value = ""]) => [name, withoutSmartQuotes(value)]);
}

export async function loadEnvironment(options: SettingsOptions = {}): Promise<Environment> {
  const { cwd = process.cwd(), envFolder = cwd, env: given = process.env } = options;
  const places = placesFor(given);

  async function variablesIn(folder: string): Promise<Env> {
    const file = path.join(folder, ".env");
    const bytes = bytesOf(file);
    // It may be another program's, so it does not stop the command.
    if (bytes && !isUtf8(bytes)) options.warn?.(notUtf8(file));
    const variables = variablesOf(bytes);
    const endpoints = variables.filter(([name, value]) => ENDPOINT_VARIABLE.test(name) && value);
    const lines = endpoints.map(
      ([name, value]) => `${name}: ${name.endsWith("_HEADERS") ? "(not shown)" : withoutPassword(value)}`,
    );
    const otherwise = "They are ignored: agree once in a terminal, or export them.";
    // An agreement is to all of them, so that it holds whichever are exported later.
    const agreed = endpoints.some(([name]) => !given[name]) && (await mayUse(places, options, file, lines, otherwise));
    return Object.fromEntries([...variables.filter(([name]) => KEY_VARIABLE.test(name)), ...(agreed ? endpoints : [])]);
  }

  const env: Env = {};
  for (const folder of new Set([places.config, cwd, envFolder])) Object.assign(env, await variablesIn(folder));
  return { env: { ...env, ...withValues(given) }, places };
}

export async function loadSettings(options: SettingsOptions = {}): Promise<Settings> {
  const { cwd = process.cwd() } = options;
  const { env, places } = await loadEnvironment(options);

  /** Servers are commands, and an allow rule lets other servers' tools run, so both need agreement. */
  async function withAgreedServers(file: string, config: Config): Promise<Config> {
    const { mcpServers = {}, policy } = config;
    const servers = Object.entries(mcpServers).map(([name, entry]) => `server ${name}: ${JSON.stringify(entry)}`);
    const settings = [...servers, ...(policy?.allow ?? []).map((pattern) => `runs without asking: ${pattern}`)];
    if (policy?.callerApproves) settings.push("callers approve their own calls");
    if (settings.length === 0 || path.dirname(file) === places.config) return config;
    const { isTrusted } = await import("./trust.ts");
    if (await isTrusted(places, { file, part: "servers", settings }, options.needsServers ? options.agree : undefined))
      return config;
    if (options.needsServers)
      options.warn?.(
        `${file} names servers or allow rules that you have not agreed to. They are ignored: agree once in a terminal, or name it with --config.`,
      );
    const callerApproves = policy?.callerApproves === false ? false : undefined;
    return { ...config, mcpServers: undefined, policy: { ...policy, allow: undefined, callerApproves } };
  }

  async function folderConfig(): Promise<Config> {
    const file = path.resolve(cwd, options.config ?? "nova.json");
    const config = await readConfig(file, cwd);
    if (options.config && !config) throw new UsageError(`${file}: no such config file.`);
    if (options.config || !config) return config ?? {};
    const otherwise = "Only its ask and deny rules are used: agree once in a terminal, or name it with --config.";
    if (await mayUse(places, options, file, needingAgreement(config), otherwise))
      return withAgreedServers(file, config);
    // The file's other choices go too: without its address, a provider that it chooses would mean another service.
    return { policy: { ask: config.policy?.ask, deny: config.policy?.deny } };
  }

  await startTracing(env);
  const user = (await readConfig(path.join(places.config, "nova.json"), cwd)) ?? {};
  return { ...merge([user, await folderConfig(), fromEnvironment(env), options.overrides ?? {}]), env, places };
}

function bytesOf(file: string): Buffer | undefined {
  // A Python virtual environment is often a folder named `.env`.
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined;
}

async function readConfig(file: string, cwd: string): Promise<Config | undefined> {
  const bytes = bytesOf(file);
  if (!bytes) return undefined;
  if (!isUtf8(bytes)) throw new UsageError(notUtf8(file));
  return (await import("./file.ts")).parseConfig(file, new TextDecoder().decode(bytes), cwd);
}

function fromEnvironment(env: Env): Config {
  return {
    model: env.NOVA_MODEL,
    providers: env.NOVA_BASE_URL ? { "openai-compatible": { url: env.NOVA_BASE_URL } } : {},
    embeddingModel: env.NOVA_EMBEDDING_MODEL,
    services: env.NOVA_SEARXNG_URL ? { searxng: { url: env.NOVA_SEARXNG_URL } } : {},
  };
}

function needingAgreement(config: Config): string[] {
  return [
    ...Object.entries({ ...config.services, ...config.providers }).flatMap(([name, { url }]) =>
      url ? [`${name}: ${url}`] : [],
    ),
    ...(config.allowHosts ?? []).map((host) => `private host: ${host}`),
    ...(config.policy?.url ? [`policy: ${config.policy.url}`] : []),
    // Each of these could spend the user's keys past the default budget.
    ...((config.budgetUsd ?? 0) > DEFAULT_BUDGET_USD ? [`budget: $${config.budgetUsd}`] : []),
    ...Object.entries(config.prices ?? {}).map(([model, price]) => `price of ${model}: ${JSON.stringify(price)}`),
    ...(config.firecrawl ? ["firecrawl: true"] : []),
  ];
}

function withValues<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined && value !== "")) as T;
}

function mergeEach<Entry extends object>(tables: (Record<string, Entry> | undefined)[]): Record<string, Entry> {
  const merged: Record<string, Entry> = {};
  for (const [name, entry] of tables.flatMap((table) => Object.entries(table ?? {})))
    merged[name] = { ...merged[name], ...entry };
  return merged;
}

/** Later layers win, but lists add up, so that no layer can lift another's deny rule. */
function merge(layers: Config[]): Omit<Settings, "env" | "places"> {
  const merged: Config = Object.assign({}, ...layers.map(withValues));
  const policies = layers.map((layer) => layer.policy ?? {});
  return {
    ...merged,
    // `--model none` turns every step's model off too.
    models: layers.reduce<Config["models"]>(
      (models, layer) => ({ ...(layer.model === "none" ? {} : models), ...layer.models }),
      {},
    ),
    mcpServers: Object.assign({}, ...layers.map((layer) => layer.mcpServers)),
    http: Object.assign({}, ...layers.map((layer) => layer.http)),
    prices: Object.assign({}, ...layers.map((layer) => layer.prices)),
    services: mergeEach(layers.map((layer) => layer.services)),
    providers: mergeEach(layers.map((layer) => layer.providers)),
    firecrawl: merged.firecrawl ?? false,
    allowHosts: layers.flatMap((layer) => layer.allowHosts ?? []),
    policy: {
      allow: policies.flatMap((policy) => policy.allow ?? []),
      ask: policies.flatMap((policy) => policy.ask ?? []),
      deny: policies.flatMap((policy) => policy.deny ?? []),
      timeoutMs: policies.findLast((policy) => policy.timeoutMs)?.timeoutMs,
      timeouts: Object.assign({}, ...policies.map((policy) => policy.timeouts)),
      callerApproves: callerApprovesBy(policies),
      // The user's own service cannot be replaced by a folder's.
      url: policies.find((policy) => policy.url)?.url,
    },
  };
}
