import { existsSync } from "node:fs";
import path from "node:path";
import { loadSettings, type Settings } from "../../config/settings.ts";
import { messageOf } from "../../core/errors.ts";
import { placesFor } from "../../core/places.ts";
import { count, oneLine } from "../../core/text.ts";
import { VERSION } from "../../core/version.ts";
import { Connections, configuredServers } from "../../host/connections/connections.ts";
import { withoutSecrets } from "../../host/connections/trace.ts";
import { CHECKS, type Finding, off, ok } from "../checks.ts";
import { EXIT, interruption } from "../exit.ts";
import { print, printJson } from "../output.ts";
import type { CommonFlags } from "../settings.ts";

type Row = Finding & { name: string };

const problem = (error: unknown): Finding => ({ status: "problem", detail: messageOf(error) });

function configFiles(named = "nova.json"): Finding {
  const { config } = placesFor(process.env);
  const files = [path.join(config, "nova.json"), path.resolve(named), path.join(config, ".env"), path.resolve(".env")];
  return ok([...new Set(files)].filter(existsSync).join(", ") || "There are no files, and none is needed.");
}

/** Each is started, asked for its lists, and stopped. */
async function servers(settings: Settings): Promise<Row[]> {
  const entries = Object.entries(settings.mcpServers ?? {}).filter(
    ([name, { command, url }]) => name !== "nova" || command || url,
  );
  if (entries.length === 0)
    return [{ name: "MCP servers", ...off("Chat has Nova's own tools. Add others under mcpServers in nova.json.") }];
  const specs = configuredServers(Object.fromEntries(entries), settings, process.cwd());
  const connections = new Connections(specs, { places: settings.places });
  interruption().addEventListener("abort", () => connections.close());
  await connections.settled;
  const rows = connections.servers.map(({ name, state, error, tools }) => {
    const found = state === "ready" ? ok(count(tools.length, "tool")) : off("It is switched off.");
    return { name: `Server ${name}`, ...(error ? problem(error) : found) };
  });
  await connections.close();
  return rows;
}

async function examine({ config }: CommonFlags): Promise<Row[]> {
  const warnings: Row[] = [];
  const warn = (message: string): number => warnings.push({ name: "Config", ...problem(message) });
  let settings: Settings;
  try {
    settings = await loadSettings({ config, needsServers: true, warn });
  } catch (error) {
    return [{ name: "Config", ...problem(error) }];
  }
  const checked = Object.entries(CHECKS).map(async ([name, check]) => ({
    name,
    ...(await Promise.resolve(settings).then(check).catch(problem)),
  }));
  const rows = [
    { name: "Config", ...configFiles(config) },
    ...warnings,
    ...(await Promise.all([...checked, servers(settings)])).flat(),
  ];
  // A server's error may repeat what it was given.
  const given = { env: settings.env as Record<string, string>, args: [], trusted: false };
  return rows.map((row) => ({ ...row, detail: withoutSecrets(oneLine(row.detail), given) }));
}

export async function run(flags: CommonFlags): Promise<number> {
  const checks = await examine(flags);
  const problems = checks.filter(({ status }) => status === "problem").length;
  if (flags.json) printJson({ version: VERSION, node: process.version, platform: process.platform, checks });
  else {
    const width = Math.max(...checks.map(({ name }) => name.length));
    print(`Nova ${VERSION}, on Node ${process.version} and ${process.platform}\n`);
    for (const { status, name, detail } of checks) print(`${status.padEnd(8)} ${name.padEnd(width)}  ${detail}`);
    print(problems > 0 ? `\n${count(problems, "problem")} to mend.` : "\nNo problems. Nova works without what is off.");
  }
  return problems > 0 ? EXIT.failed : EXIT.done;
}
