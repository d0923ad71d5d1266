// A travel agent on the A2A SDK's own request handler and task store. What it does depends on the first word it is sent.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { LegacyJsonRpcTransportHandler } from "@a2a-js/sdk/compat/v0_3/server";
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ServerCallContext,
} from "@a2a-js/sdk/server";
import { onTestFinished } from "vitest";

const about = {
  name: "Travel",
  description: "Books trips.",
  version: "2.0",
  capabilities: {},
  defaultInputModes: ["text/plain"],
  defaultOutputModes: ["text/plain"],
  skills: [{ id: "book", name: "Booking", description: "Finds a train.", tags: [] }],
};

/** `cardOrigin` is where its card says that it is. */
export async function startTravelAgent({ isLegacy = false, cardOrigin = "" } = {}) {
  const heard: string[] = [];
  const cancelled: string[] = [];
  const requests = [];
  const state = { isHeld: false, isDown: false };

  function reporter(bus, taskId, contextId) {
    const messageOf = (text) => ({ messageId: crypto.randomUUID(), role: "ROLE_AGENT", parts: [{ text }], contextId });
    return {
      say: (text) => bus.publish(AgentEvent.message(Message.fromJSON(messageOf(text)))),
      status(name, text?) {
        const status = { state: `TASK_STATE_${name}`, message: text && messageOf(text) };
        bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
      },
      make(artifactId, parts, append = false) {
        const event = { taskId, contextId, append, artifact: { artifactId, parts } };
        bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(event)));
      },
    };
  }

  const executor = {
    async execute({ userMessage, task, taskId, contextId }, bus) {
      const text = userMessage.parts[0].content.value;
      const { say, status, make } = reporter(bus, taskId, contextId);
      heard.push(text);
      if (text === "hello") return say(`Hello in ${contextId}.`);
      const submitted = { id: taskId, contextId, status: { state: "TASK_STATE_SUBMITTED" } };
      bus.publish(AgentEvent.task(task ?? Task.fromJSON(submitted)));
      await sleep(30);
      status("WORKING", "Looking.");
      while (state.isHeld) await sleep(20);
      if (text === "book") return status("INPUT_REQUIRED", "Which day?");
      if (text === "fail") return status("FAILED", "No trains.");
      make("ticket", [{ text: "Booked " }]);
      make("ticket", [{ text: `for ${text}.` }], true);
      make("more", [{ data: { seat: 7 } }, { url: `${url}/ticket.pdf`, filename: "ticket.pdf" }]);
      status("COMPLETED");
    },
    async cancelTask(taskId, bus) {
      reporter(bus, taskId, "").status("CANCELED");
    },
  };

  const server = createServer(async (request, response) => {
    requests.push(request);
    if (state.isDown) return response.writeHead(503).end();
    if (request.url === "/.well-known/agent-card.json") return response.end(JSON.stringify(card));
    if (request.url === "/rpc") return response.writeHead(307, { location: "/rpc/" }).end();
    if (request.url !== "/rpc/") return response.writeHead(404).end();
    const body = await json(request);
    if (/cancel/i.test(body.method)) cancelled.push(body.params.id);
    response.end(JSON.stringify(await transport.handle(body, new ServerCallContext())));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    state.isHeld = false;
    server.close().closeAllConnections();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  const rpc = `${cardOrigin || url}/rpc`;
  const modern = { ...about, supportedInterfaces: [{ url: rpc, protocolBinding: "JSONRPC", protocolVersion: "1.0" }] };
  const card = isLegacy ? { ...about, url: rpc, protocolVersion: "0.3.0", preferredTransport: "JSONRPC" } : modern;
  const handler = new DefaultRequestHandler(AgentCard.fromJSON(modern), new InMemoryTaskStore(), executor);
  const transport = new (isLegacy ? LegacyJsonRpcTransportHandler : JsonRpcTransportHandler)(handler);
  return { url, heard, cancelled, requests, state };
}
