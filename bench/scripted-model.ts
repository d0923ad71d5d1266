// A streaming model on loopback. It calls the tool that a message names, as in `Use note`, and otherwise says its line.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** Gives the variables that make it Nova's model. */
export async function startScriptedModel(say: () => string, delayMs = 0): Promise<Record<string, string>> {
  const server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: { role: string; content: string }[] };
    const last = messages.at(-1);
    const name = last?.role === "user" && /^Use (\w+)/.exec(last.content)?.[1];
    const call = { index: 0, id: "call", type: "function", function: { name, arguments: '{"order":"A1"}' } };
    const choice = name
      ? { delta: { tool_calls: [call] }, finish_reason: "tool_calls" }
      : { delta: { content: say() }, finish_reason: "stop" };
    await sleep(delayMs);
    response.setHeader("content-type", "text/event-stream");
    response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address() as AddressInfo;
  return { NOVA_MODEL: "openai-compatible:bench", NOVA_BASE_URL: `http://127.0.0.1:${port}/v1` };
}
