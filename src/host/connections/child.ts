// The stdio transport. The SDK's own ends only the process that it started, which leaves a wrapper script's children
// behind, and it drops a stray line of output without a word.
import type { ChildProcess } from "node:child_process";
import { createWriteStream, existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { deserializeMessage, type JSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { spawn, spawnSync } from "cross-spawn";
import { onExit } from "signal-exit";
import type { ServerConfig } from "../../config/servers.ts";
import { codeOf, messageOf, NovaError } from "../../core/errors.ts";
import { tracing } from "../../core/trace.ts";

const GRACE_MS = 1000;
const LONGEST_LINE = 64_000_000;
const MOST_LOGGED = 5_000_000;
const TAIL = 1000;
const isWindows = process.platform === "win32";

/** A server that is started again adds to its log, which says why it crashed. */
const begunLogs = new Set<string>();
const running = new Set<number>();
// In groups of their own, they do not get the Ctrl-C that ends this process.
onExit(() => {
  for (const pid of running) signalTree(pid, "SIGKILL");
});

/** Whether any process was there to get it. */
function signalTree(pid: number, signal: NodeJS.Signals | 0): boolean {
  if (isWindows) return signal !== 0 && spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]).status === 0;
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}

async function graceWhile(isRunning: () => boolean): Promise<void> {
  const end = Date.now() + GRACE_MS;
  while (isRunning() && Date.now() < end) await sleep(10);
}

export class ChildTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The end of what it wrote that was not protocol. With `pid`, this is also how the SDK knows a stdio transport. */
  stderr = "";
  readonly #config: ServerConfig;
  readonly #logFile: string;
  #child?: ChildProcess;
  #closing?: Promise<void>;

  constructor(config: ServerConfig, logFile: string) {
    this.#config = config;
    this.#logFile = logFile;
  }

  get pid(): number | null {
    return this.#child?.pid ?? null;
  }

  async start(): Promise<void> {
    const { command = "", args, env, cwd } = this.#config;
    // It gets none of Nova's keys, and a process group of its own, so that all it starts can be ended with it.
    const child = spawn(command, args, {
      cwd,
      env: { ...getDefaultEnvironment(), ...tracing.tracer?.childVariables, ...env },
      detached: !isWindows,
      windowsHide: true,
    });
    this.#child = child;
    child.stdin?.on("error", () => {});
    await new Promise((resolve, reject) => child.once("spawn", resolve).on("error", reject)).catch((error) => {
      if (codeOf(error) !== "ENOENT")
        throw new NovaError(`${command} cannot be started (${codeOf(error) ?? messageOf(error)}).`);
      throw new NovaError(
        cwd && !existsSync(cwd)
          ? `its folder ${cwd} does not exist.`
          : `the command ${command} was not found. Install it, or give its full path.`,
      );
    });
    running.add(child.pid ?? 0);
    this.#listen(child);
    // Its children may hold the pipes open after it has gone.
    child.once("exit", () => sleep(20).then(() => this.close()));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#child?.stdin?.writable) throw new NovaError("it has exited.");
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  close(): Promise<void> {
    this.#closing ??= this.#end();
    return this.#closing;
  }

  #listen({ stdout, stderr }: ChildProcess): void {
    mkdirSync(path.dirname(this.#logFile), { recursive: true });
    const flags = begunLogs.has(this.#logFile) ? "a" : "w";
    begunLogs.add(this.#logFile);
    const file = createWriteStream(this.#logFile, { flags, mode: 0o600 }).on("error", () => {});
    stderr?.once("close", () => file.end());
    const log = (text: string): void => {
      this.stderr = (this.stderr + text).slice(-TAIL);
      if (file.writable && file.bytesWritten < MOST_LOGGED) file.write(text);
    };
    stderr?.setEncoding("utf8").on("data", log);

    let unfinished = "";
    stdout?.setEncoding("utf8").on("data", (chunk: string) => {
      const [first = "", ...rest] = chunk.split("\n");
      const lines = [unfinished + first, ...rest];
      unfinished = lines.pop() ?? "";
      for (const line of lines) {
        const message = parsed(line);
        if (message) this.onmessage?.(message);
        else if (line.trim()) log(`${line}\n`);
      }
      if (unfinished.length <= LONGEST_LINE) return;
      log(`It sent a message of over ${LONGEST_LINE / 1e6} MB.\n`);
      stdout.destroy();
      this.close();
    });
  }

  async #end(): Promise<void> {
    const { pid, stdin, stdout, stderr } = this.#child ?? {};
    stdin?.end();
    if (pid) {
      await graceWhile(() => this.#child?.exitCode === null && this.#child.signalCode === null);
      signalTree(pid, "SIGTERM");
      await graceWhile(() => signalTree(pid, 0));
      signalTree(pid, "SIGKILL");
      running.delete(pid);
    }
    stdout?.destroy();
    stderr?.destroy();
    this.onclose?.();
  }
}

function parsed(line: string): JSONRPCMessage | undefined {
  try {
    return deserializeMessage(line);
  } catch {
    return undefined;
  }
}
