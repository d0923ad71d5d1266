import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { ServerDefinition } from "../core/server.ts";
import type { Gate } from "../host/gate.ts";
import { LongCalls } from "./long-calls.ts";
import { mcpFactory } from "./mcp.ts";

export interface StdioOptions {
  signal: AbortSignal;
  replyWithinMs?: number;
  onError(error: Error): void;
}

/** Serves until the host closes stdin or the signal aborts; then stops whatever is still running. */
export async function serveOverStdio(definition: ServerDefinition, gate: Gate, options: StdioOptions): Promise<void> {
  const calls = new LongCalls(gate, options.replyWithinMs);
  const connection = serveStdio(mcpFactory(definition, gate, calls), { onerror: options.onError });
  await new Promise((resolve) => {
    process.stdin.once("end", resolve).once("close", resolve);
    options.signal.addEventListener("abort", resolve);
  });
  await calls.close();
  await connection.close();
}
