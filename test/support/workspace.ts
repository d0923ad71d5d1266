// A temporary folder, and the built command running in it with a home and an environment of its own.
import { type ChildProcess, execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";

export const NOVA = fileURLToPath(new URL("../../dist/nova.js", import.meta.url));

export type Files = Record<string, string | Uint8Array>;

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Workspace {
  cwd: string;
  /** It may be changed between commands. */
  env: Record<string, string>;
  write(files: Files): void;
  read(file: string): string;
  node(...args: string[]): Promise<Ended> & { child: ChildProcess };
  nova(...args: string[]): Promise<Ended> & { child: ChildProcess };
  /** A client of `nova serve`. `auto` speaks the newest protocol revision, and `legacy` that of 2025. */
  serve(args?: string[], mode?: "auto" | "legacy"): Promise<Client>;
}

/** `config` becomes the user's own nova.json. */
export function workspace(files: Files = {}, config?: object): Workspace {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), "nova-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  const cwd = path.join(root, "work");
  const env = { NOVA_HOME: path.join(root, "home"), PATH: "" };

  function write(more: Files): void {
    for (const [name, content] of Object.entries(more)) {
      mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
      writeFileSync(path.join(cwd, name), content);
    }
  }

  function node(...args: string[]): ReturnType<Workspace["node"]> {
    const running = promisify(execFile)(process.execPath, args, { cwd, env, maxBuffer: 2 ** 28 });
    onTestFinished(() => void running.child.kill());
    const ended = ({ stdout, stderr }: Omit<Ended, "code">): Ended => ({
      code: running.child.exitCode,
      stdout,
      stderr,
    });
    return Object.assign(running.then(ended, ended), { child: running.child });
  }

  mkdirSync(cwd);
  write({ ...files, ...(config && { "../home/nova.json": JSON.stringify(config) }) });

  return {
    cwd,
    env,
    write,
    read: (file) => readFileSync(path.join(cwd, file), "utf8"),
    node,
    nova: (...args) => node(NOVA, ...args),
    async serve(args = [], mode = "auto") {
      const client = new Client({ name: "test", version: "1.0.0" }, { versionNegotiation: { mode } });
      await client.connect(
        new StdioClientTransport({ command: process.execPath, args: [NOVA, "serve", ...args], cwd, env }),
      );
      onTestFinished(() => client.close());
      return client;
    },
  };
}
