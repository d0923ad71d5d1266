// Runs a second with one worker and with four, and what each run costs PostgreSQL. It reads /proc, so it needs Linux,
// and NOVA_TEST_SERVERS must be the folder that holds `initdb` and `postgres`.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { hasServers, query, startPostgres } from "../test/support/postgres.ts";
import { cpuMs, ENV, NOVA, scratch } from "./command.ts";
import { startScriptedModel } from "./scripted-model.ts";

const [MODEL_MS, CONCURRENCY, WARM_UP_MS, TIMED_MS] = [200, 4, 8000, 15_000];
/** The server's counts lag by up to 10 s. */
const COUNTS_MS = 11_000;

if (!hasServers) {
  console.log("Skipped: set NOVA_TEST_SERVERS to the folder of PostgreSQL's programs.");
  process.exit();
}

const postgres = await startPostgres();
const database = await postgres.database();
const env = { ...ENV, ...(await startScriptedModel(() => "Noted.", MODEL_MS)), NOVA_DATABASE_URL: database };

async function start(...args: string[]): Promise<{ child: ChildProcess; said: string }> {
  const child = spawn(process.execPath, [NOVA, ...args], { cwd: scratch, env, stdio: ["ignore", "ignore", "pipe"] });
  process.on("exit", () => child.kill("SIGKILL"));
  const [said] = await once(child.stderr.resume(), "data");
  return { child, said: String(said) };
}

const target = `${path.join(import.meta.dirname, "workers", "clerk.mjs")}:clerk`;
const replica = await start("serve", target, "--transport=http", "--port=0");
const client = new Client({ name: "bench", version: "1" }, { versionNegotiation: { mode: "auto" } });
await client.connect(new StreamableHTTPClientTransport(new URL(/http\S+/.exec(replica.said)?.[0] ?? replica.said)));
const workers: ChildProcess[] = [];

/** Keeps twice as many runs under way as the workers have room for. */
async function runFor(ms: number): Promise<{ inTime: number; all: number }> {
  const end = performance.now() + ms;
  const counts = { inTime: 0, all: 0 };
  async function caller(): Promise<void> {
    while (performance.now() < end) {
      const { isError, content } = await client.callTool({ name: "clerk", arguments: { input: "Use note" } });
      if (isError || !JSON.stringify(content).includes("Noted.")) throw new Error(JSON.stringify(content));
      counts.all++;
      if (performance.now() <= end) counts.inTime++;
    }
  }
  await Promise.all(Array.from({ length: 2 * CONCURRENCY * workers.length }, caller));
  return counts;
}

/** Of the server, its living children and those that have ended. Fields 14 to 17 of stat count hundredths of a second. */
function databaseCpuMs(): number {
  const read = (file: string): string => readFileSync(`/proc/${file}`, "utf8");
  const pids = [postgres.pid(), ...read(`${postgres.pid()}/task/${postgres.pid()}/children`).trim().split(" ")];
  const ticks = pids.flatMap((pid) => read(`${pid}/stat`).replace(/.*\) /, "").split(" ").slice(11, 15));
  return 10 * ticks.reduce((sum, one) => sum + Number(one), 0);
}

async function written(): Promise<Record<string, number>> {
  await sleep(COUNTS_MS);
  const [row] = await query(
    database,
    `SELECT pg_snapshot_xmax(pg_current_snapshot())::text::float AS "transactions that write",
       sum(n_tup_ins + n_tup_upd + n_tup_del)::float AS "rows written",
       (pg_current_wal_insert_lsn() - '0/0')::float / 1000 AS "kB of write-ahead log",
       pg_database_size(current_database())::float / 1000 AS "kB stored" FROM pg_stat_user_tables`,
  );
  return row;
}

const cpu = (): Record<string, number> => ({
  "ms of PostgreSQL's CPU": databaseCpuMs(),
  "ms of the replica's CPU": cpuMs(replica.child.pid),
  "ms of workers' CPU": workers.reduce((sum, { pid }) => sum + cpuMs(pid), 0),
});

console.log("| Workers | Runs a second | Against one | For each run |\n| --- | --- | --- | --- |");
let first: number | undefined;
for (const size of [1, 4]) {
  while (workers.length < size) workers.push((await start("worker", `--concurrency=${CONCURRENCY}`)).child);
  await runFor(WARM_UP_MS);
  const before = { ...(await written()), ...cpu() };
  const { inTime, all } = await runFor(TIMED_MS);
  const after = { ...cpu(), ...(await written()) };
  const each = Object.keys(before).map((name) => `${((after[name] - before[name]) / all).toFixed(1)} ${name}`);
  const rate = (inTime * 1000) / TIMED_MS;
  first ??= rate;
  console.log(`| ${size} | ${rate.toFixed(1)} | ${(rate / first).toFixed(2)} | ${each.join(", ")} |`);
}
await postgres.stop();
process.exit();
