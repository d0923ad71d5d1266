// What the benchmarks share: a scratch folder, and the built command with a home of its own.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";

export const NOVA = path.join(import.meta.dirname, "..", "dist", "nova.js");
export const scratch = mkdtempSync(path.join(tmpdir(), "nova-bench-"));
export const ENV = { PATH: process.env.PATH, NOVA_HOME: path.join(scratch, "home") };
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function folderWith(files: Record<string, string>): string {
  const folder = mkdtempSync(path.join(scratch, "folder-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

export async function nova(args: string[], env: Record<string, string> = {}): Promise<{ stdout: string; ms: number }> {
  const start = performance.now();
  const options = { env: { ...ENV, ...env }, cwd: scratch, maxBuffer: 2 ** 30 };
  const { stdout } = await promisify(execFile)(process.execPath, [NOVA, ...args], options);
  return { stdout, ms: performance.now() - start };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** A running process's CPU time, of all its threads, on Linux. schedstat counts nanoseconds, where stat counts only hundredths of a second. */
export function cpuMs(pid?: number | null): number {
  const threads = readdirSync(`/proc/${pid}/task`);
  return threads.reduce(
    (ms, thread) => ms + Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"), 10) / 1e6,
    0,
  );
}
