// The three ways in which a case runs Nova: as a command, as a library, and as an MCP server. Linux only.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { cpuMs, ENV, NOVA, scratch } from "../command.ts";

export interface Used {
  /** Milliseconds. */
  cpu: number;
  /** Peak resident memory. */
  mb: number;
}

export interface Case {
  name: string;
  /** What `sizes` count. */
  unit: string;
  sizes: [small: number, usual: number, tenTimes: number];
  /** Gives a row of the table for each entrance that it timed. */
  measure(size: number): Promise<Record<string, Used>>;
}

interface Options {
  env?: Record<string, string>;
  /** The exit code that is expected. Any other ends the benchmark. */
  code?: number;
  /** For stdin. */
  input?: string;
}

function node(args: string[], { env, code = 0, input }: Options): Promise<Used & { stdout: string }> {
  const flags = ["--require", path.join(import.meta.dirname, "..", "usage.cjs")];
  const options = { env: { ...ENV, ...env }, cwd: scratch, maxBuffer: 2 ** 30 };
  return new Promise((resolve, reject) => {
    const child = execFile(process.execPath, [...flags, ...args], options, (_, stdout, stderr) => {
      if (child.exitCode === code) resolve({ stdout, ...JSON.parse(/^USED (.*)/m.exec(stderr)?.[1] ?? "") });
      else reject(new Error(`${args.join(" ")}: exit ${child.exitCode}: ${stderr.slice(-2000)}`));
    });
    child.stdin?.end(input);
  });
}

/** A whole run of the built command, its start included. */
export function command(args: string[], options: Options = {}): Promise<Used & { stdout: string }> {
  return node([NOVA, ...args], options);
}

/** A whole run of a program, which has the built library as `nova`. */
export function program(source: string, options: Options = {}): Promise<Used & { stdout: string }> {
  const library = JSON.stringify(pathToFileURL(path.join(NOVA, "..", "index.js")));
  return node(["--input-type=module", "--eval", `import * as nova from ${library};\n${source}`], options);
}

export interface Served {
  client: Client;
  /** Calls a tool until it has finished, and throws if it failed. */
  call(name: string, input: Record<string, unknown>): Promise<Record<string, unknown>>;
  /** The server's CPU time during `work`, and its peak memory until then. */
  during(work: () => Promise<unknown>): Promise<Used>;
}

/** Runs `nova serve` on stdio for as long as `work` takes. */
export async function served<T>(args: string[], work: (server: Served) => Promise<T>, { env }: Options = {}) {
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [NOVA, "serve", ...args],
    env: { ...ENV, ...env } as Record<string, string>,
    cwd: scratch,
  });
  await client.connect(transport);

  const call: Served["call"] = async (name, input) => {
    const { structuredContent, content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(`${name}: ${JSON.stringify(content)}`);
    const result = (structuredContent ?? {}) as Record<string, unknown>;
    return result.status === "running" ? call(name, input) : result;
  };
  const during: Served["during"] = async (timed) => {
    const before = cpuMs(transport.pid);
    await timed();
    const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${transport.pid}/status`, "utf8"))?.[1];
    return { cpu: cpuMs(transport.pid) - before, mb: Number(kilobytes) / 1024 };
  };
  return work({ client, call, during }).finally(() => client.close());
}
