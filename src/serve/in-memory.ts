import { InMemoryTransport, type Transport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { ServerDefinition } from "../core/server.ts";
import type { Gate } from "../host/gate.ts";
import { Calls } from "./calls.ts";
import { mcpFactory } from "./mcp.ts";

/** Serves in this process, just as over stdio, and gives the client's end. Closing that closes the gate. */
export function serveInMemory(definition: ServerDefinition, gate: Gate, replyWithinMs?: number): Transport {
  const [client, transport] = InMemoryTransport.createLinkedPair();
  const calls = new Calls(gate, { replyWithinMs });
  serveStdio(mcpFactory(definition, calls, { isLocal: true }), { transport });
  const { onclose } = transport;
  transport.onclose = () => {
    onclose?.();
    calls.close().then(() => gate.close());
  };
  return client;
}
