// The CPU time of a server's process, from its spawn to its reply to tools/list. It reads /proc, so it needs Linux.
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { cpuMs, ENV, median, NOVA, scratch } from "./command.ts";

const REPEATS = 15;
const SERVERS = {
  "nova serve (11 tools)": [NOVA, "serve"],
  "fastmcp (1 tool)": [path.join(import.meta.dirname, "startup", "fastmcp.mjs")],
  "@mastra/mcp (1 tool)": [path.join(import.meta.dirname, "startup", "mastra.mjs")],
};

async function measure(args: string[], mode: "legacy" | "auto"): Promise<number> {
  const env = { NOVA_HOME: ENV.NOVA_HOME };
  const transport = new StdioClientTransport({ command: process.execPath, args, env, cwd: scratch, stderr: "ignore" });
  const client = new Client({ name: "bench", version: "1.0.0" }, { versionNegotiation: { mode } });
  await client.connect(transport);
  const { tools } = await client.listTools();
  const ms = cpuMs(transport.pid);
  await client.close();
  if (tools.length === 0) throw new Error(`${args[0]} listed no tools.`);
  return ms;
}

const times = new Map(Object.keys(SERVERS).map((name) => [name, [] as number[]]));
for (let repeat = 0; repeat < REPEATS; repeat++) {
  // Each server speaks the newest revision that it knows.
  for (const [name, args] of Object.entries(SERVERS)) times.get(name)?.push(await measure(args, "auto"));
}
const [own = 0] = [...times.values()].map(median);
console.log(`| Server, on Node ${process.version} | CPU ms | Nova's share |\n| --- | --- | --- |`);
for (const [name, all] of times)
  console.log(`| ${name} | ${median(all).toFixed(0)} | ${(own / median(all)).toFixed(2)} |`);
