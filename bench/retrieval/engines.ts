// Runs Nova and its peers in processes of their own, and Nova as an MCP server.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { ENV, NOVA, scratch } from "../command.ts";

export type Engine = "nova" | "minisearch" | "lancedb";
type Env = Record<string, string | undefined>;

export interface Used {
  stdout: string;
  /** Wall time, from before the process starts until it has ended. */
  ms: number;
  cpu: number;
  mb: number;
}

export function measured(args: string[], env: Env = {}): Used {
  const start = performance.now();
  const flags = ["--require", path.join(import.meta.dirname, "..", "usage.cjs")];
  const options = { env: { ...ENV, ...env }, cwd: scratch, maxBuffer: 2 ** 30, encoding: "utf8" } as const;
  const { stdout, stderr, status } = spawnSync(process.execPath, [...flags, ...args], options);
  if (status !== 0) throw new Error(`${args.join(" ")}: ${stderr}`);
  return { stdout, ms: performance.now() - start, ...JSON.parse(/^USED (.*)/m.exec(stderr)?.[1] ?? "") };
}

function engineJob(engine: Engine, job: string, folder: string, rest: string[], env?: Env): Used {
  return measured(
    [path.join(import.meta.dirname, "engine.mjs"), engine, job, folder, `${folder}.${engine}`, ...rest],
    env,
  );
}

export function indexWith(engine: Engine, folder: string, env?: Env): Used {
  return engineJob(engine, "index", folder, [], env);
}

export function queryWith(
  engine: Engine,
  folder: string,
  queries: string[],
  env?: Env,
): Used & { results: { ms: number; paths: string[] }[] } {
  const file = path.join(scratch, "queries.json");
  writeFileSync(file, JSON.stringify(queries));
  const used = engineJob(engine, "query", folder, [file], env);
  return { ...used, results: JSON.parse(used.stdout) };
}

export interface Served {
  pid: number;
  /** The paths of the hits. */
  search(query: string): Promise<string[]>;
  close(): Promise<void>;
}

export async function served(folder: string): Promise<Served> {
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [NOVA, "serve", folder],
    env: ENV as Record<string, string>,
    cwd: scratch,
  });
  await client.connect(transport);
  const name = (await client.listTools()).tools[0]?.name ?? "";
  return {
    pid: transport.pid ?? 0,
    async search(query) {
      const { structuredContent } = await client.callTool({ name, arguments: { query, limit: 10 } });
      return (structuredContent as { hits: { path: string }[] }).hits.map((hit) => hit.path);
    },
    close: () => client.close(),
  };
}
