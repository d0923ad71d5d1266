// Stateless HTTP calls for each CPU second of the server's process; then Nova under many clients, calls and sessions.
// It reads /proc, so it needs Linux.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Pool } from "undici";
import { cpuMs, ENV, folderWith, median, NOVA } from "./command.ts";

const [WARM_UP, ROUNDS, CALLS, AT_ONCE] = [6000, 5, 3000, 16];
const SESSION_IDLE_MS = 5000;
const file = (name: string): string => path.join(import.meta.dirname, "http", name);
const config = {
  policy: { allow: ["echo"], ask: ["*_add_*"], deny: ["*_delete_*"] },
  // The limiter counts every call, but must not refuse these.
  http: { requestsPerMinute: 10_000_000, sessionIdleMs: SESSION_IDLE_MS },
};
const cwd = folderWith({ "nova.json": JSON.stringify(config) });

interface Running {
  child: ChildProcess;
  url: string;
  pool: Pool;
  /** Each speaks the newest revision that it knows. */
  isModern: boolean;
}

async function start(argsFor: (port: string) => string[]): Promise<Running> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const child = spawn(process.execPath, argsFor(`${port}`), { cwd, env: ENV, stdio: "ignore" });
  process.on("exit", () => child.kill("SIGKILL"));
  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(origin).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(`${child.spawnargs.join(" ")} did not start.`);
    await sleep(100);
  }
  const server = { child, url: `${origin}/mcp`, pool: new Pool(origin), isModern: true };
  server.isModern = await echo(server, 0).then(Boolean, () => false);
  return server;
}

async function send({ pool }: Running, method: string, params: object, more = {}) {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream", ...more };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const response = await pool.request({ path: "/mcp", method: "POST", headers, body });
  return { status: response.statusCode, session: response.headers["mcp-session-id"], text: await response.body.text() };
}

async function echo(server: Running, n: number): Promise<true> {
  const version = server.isModern ? "2026-07-28" : "2025-11-25";
  const meta = { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {} };
  const params = { name: "echo", arguments: { text: `call ${n}.` }, _meta: server.isModern ? meta : undefined };
  const headers = { "mcp-protocol-version": version, "mcp-method": "tools/call", "mcp-name": "echo" };
  const { text } = await send(server, "tools/call", params, headers);
  if (!text.includes(`call ${n}.`)) throw new Error(text);
  return true;
}

async function repeat(times: number, work: (n: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < times) await work(next++);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
}

async function rate(server: Running, calls: number): Promise<number> {
  const before = cpuMs(server.child.pid);
  await repeat(calls, (n) => echo(server, n));
  return (calls * 1000) / (cpuMs(server.child.pid) - before);
}

const megabytes = ({ child }: Running): number =>
  Math.round(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024);

const nova = await start((port) => [
  NOVA,
  "serve",
  `${file("nova.mjs")}:echo`,
  "--config=nova.json",
  "--transport=http",
  `--port=${port}`,
]);
const servers = new Map([
  ["Nova", nova],
  ["fastmcp", await start((port) => [file("fastmcp.mjs"), port])],
  ["@mastra/mcp", await start((port) => [file("mastra.mjs"), port])],
]);
const rates = new Map([...servers.values()].map((server) => [server, [] as number[]]));
for (const server of servers.values()) await rate(server, WARM_UP);
for (let round = 0; round < ROUNDS; round++) for (const [server, all] of rates) all.push(await rate(server, CALLS));
console.log(
  `| Server, on Node ${process.version} | Revision | Calls a CPU second | Nova's ratio |\n| --- | --- | --- | --- |`,
);
for (const [name, server] of servers) {
  const [own, its] = [median(rates.get(nova) ?? []), median(rates.get(server) ?? [])];
  console.log(`| ${name} | ${server.isModern ? 2026 : 2025} | ${its.toFixed(0)} | ${(own / its).toFixed(2)} |`);
}

const sizes: number[] = [];
for (let part = 0; part < 10; part++) {
  await rate(nova, 10_000);
  sizes.push(megabytes(nova));
}
console.log(`\nResident MB after each 10,000 of 100,000 calls: ${sizes.join(", ")}`);

async function visit(n: number): Promise<void> {
  const client = new Client(
    { name: "bench", version: "1.0.0" },
    { versionNegotiation: { mode: n % 2 ? "auto" : "legacy" } },
  );
  await client.connect(new StreamableHTTPClientTransport(new URL(nova.url)));
  for (let call = 0; call < 20; call++) {
    const text = `${n} ${call}`;
    const { content } = await client.callTool({ name: "echo", arguments: { text } });
    if (JSON.stringify(content) !== JSON.stringify([{ type: "text", text }])) throw new Error(JSON.stringify(content));
  }
  await client.close();
}
const visits = await Promise.allSettled(Array.from({ length: 200 }, (_, n) => visit(n)));
const failed = visits.filter(({ status }) => status === "rejected").length;
console.log(`200 SDK clients at once, half of each revision, 20 calls each: ${failed} had an error`);

const sessions: unknown[] = [];
const opening = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
await repeat(2000, async () => sessions.push((await send(nova, "initialize", opening)).session));
const isAlive = async (id: unknown): Promise<boolean> =>
  (await send(nova, "ping", {}, { "mcp-session-id": id })).status === 200;
if (!(await isAlive(sessions.at(-1)))) throw new Error("No session was opened.");
await sleep(SESSION_IDLE_MS + 1000);
let alive = 0;
await repeat(sessions.length, async (n) => (await isAlive(sessions[n])) && alive++);
console.log(`Of ${sessions.length} abandoned sessions, ${alive} outlived their idle time`);
process.exit(failed + alive > 0 ? 1 : 0);
