import type { Writable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { ServerDefinition } from "../core/server.ts";
import type { Gate } from "../host/gate.ts";
import { Calls } from "./calls.ts";
import { mcpFactory } from "./mcp.ts";

export interface StdioOptions {
  output: Writable;
  signal?: AbortSignal;
  replyWithinMs?: number;
  onError?(error: Error): void;
}

/** Serves until the host closes stdin or the signal aborts; then stops whatever is still running. */
export async function serveOverStdio(definition: ServerDefinition, gate: Gate, options: StdioOptions): Promise<void> {
  const { output, signal, replyWithinMs, onError } = options;
  const calls = new Calls(gate, { replyWithinMs });
  const connection = serveStdio(mcpFactory(definition, calls, { isLocal: true }), {
    transport: new StdioServerTransport(process.stdin, output),
    onerror: onError,
  });
  await new Promise<unknown>((resolve) => {
    process.stdin.once("end", resolve).once("close", resolve);
    signal?.addEventListener("abort", resolve);
    if (signal?.aborted) resolve(undefined);
  });
  await calls.close();
  await connection.close();
}
