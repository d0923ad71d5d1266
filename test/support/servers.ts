// Entries of `mcpServers` for the servers that tests connect to.
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

interface Entry {
  command: string;
  args: string[];
}

function reference(name: string, ...args: string[]): Entry {
  const manifest = createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/package.json`);
  return { command: process.execPath, args: [path.join(path.dirname(manifest), "dist", "index.js"), ...args] };
}

export const everything = (...args: string[]): Entry => reference("everything", ...args);
export const filesystem = (folder: string): Entry => reference("filesystem", folder);

function own(file: string, args: string[]): Entry {
  return { command: process.execPath, args: [fileURLToPath(new URL(`../servers/${file}`, import.meta.url)), ...args] };
}

export const awkward = (...args: string[]): Entry => own("awkward.mjs", args);
export const modern = (): Entry => own("modern.mjs", []);

/** A process that has ended, but that nobody has waited for, counts as gone. */
export function isRunning(pid: number): boolean {
  const { stdout } = process
    .getBuiltinModule("node:child_process")
    .spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  return /^\s*[^Z\s]/.test(stdout);
}
