import { libraryOrigin, type RunOptions } from "../agent/direct.ts";
import { isLoading, stopIfRecovering } from "../core/defined.ts";
import { UsageError } from "../core/errors.ts";
import type { Tool } from "../core/tool.ts";
import type { Server } from "./define.ts";
import type { HttpOptions, Listening } from "./http/server.ts";
import type { Description } from "./listing.ts";
import { divertStdout } from "./stdout.ts";
import { definitionOf, type Exposure } from "./targets.ts";

export type { Listening };

export interface McpServerOptions extends Exposure, HttpOptions, Pick<RunOptions, "settings"> {
  /** Default: `stdio`. */
  transport?: "stdio" | "http";
}

export interface McpServer {
  /** Serves until the host leaves, `signal` aborts or, with no `signal`, the process is told to stop. */
  run(): Promise<void>;
  /** Starts serving over HTTP, and gives the address at once. */
  listen(): Promise<Listening>;
  /** The tools, resources and prompts, as clients see them. */
  describe(): Promise<Description>;
}

async function untilStopped(serve: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  process.once("SIGINT", stop).once("SIGTERM", stop);
  try {
    await serve(controller.signal);
  } finally {
    process.off("SIGINT", stop).off("SIGTERM", stop);
  }
}

export function asMcpServer(target: (Tool & { file?: string }) | Server, options: McpServerOptions = {}): McpServer {
  const { transport = "stdio", onError = ({ message }) => process.emitWarning(message) } = options;
  if (transport !== "stdio" && transport !== "http")
    throw new UsageError(`There is no transport ${transport}. Use "stdio" or "http".`);
  definitionOf(target, options);

  async function open() {
    const [{ loadSettings }, { Gate }] = await Promise.all([
      import("../config/settings.ts"),
      import("../host/gate.ts"),
    ]);
    const settings = await loadSettings({ ...options.settings, warn: (message) => onError(new Error(message)) });
    const definition = definitionOf(target, options);
    const gate = new Gate(definition.tools, settings, libraryOrigin(target.name, target.file, options.settings));
    return { settings, definition, gate };
  }

  async function listen(signal = options.signal): Promise<Listening> {
    await stopIfRecovering(target.name);
    const [{ settings, definition, gate }, { serveOverHttp }] = await Promise.all([open(), import("./http/server.ts")]);
    const listening = await serveOverHttp(definition, gate, settings, { ...options, signal, onError });
    listening.closed.then(() => gate.close());
    return listening;
  }

  async function overStdio(signal: AbortSignal): Promise<void> {
    const output = divertStdout();
    const [{ settings, definition, gate }, { serveOverStdio }] = await Promise.all([open(), import("./stdio.ts")]);
    const { replyWithinMs } = settings;
    await serveOverStdio(definition, gate, { output: output.stream, signal, replyWithinMs, onError }).finally(() => {
      gate.close();
      output.restore();
    });
  }

  const serve = transport === "stdio" ? overStdio : async (signal: AbortSignal) => (await listen(signal)).closed;
  return {
    run() {
      // The command that is importing this module does the serving.
      if (isLoading()) return stopIfRecovering(target.name);
      return options.signal ? serve(options.signal) : untilStopped(serve);
    },
    listen: () => listen(),
    async describe() {
      const [{ definition, gate }, { describe }] = await Promise.all([open(), import("./listing.ts")]);
      return describe(definition, gate);
    },
  };
}
