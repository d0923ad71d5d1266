import { SendMessageRequest, TaskState } from "@a2a-js/sdk";
import { ClientFactory, JsonRpcTransportFactory } from "@a2a-js/sdk/client";
import { expect, test, vi } from "vitest";
import { started, usePostgres } from "./support/cluster.ts";
import { startCollector } from "./support/collector.ts";
import { hasServers } from "./support/postgres.ts";
import { example, serveHttp, shop } from "./support/serving.ts";
import { workspace } from "./support/workspace.ts";

const postgres = usePostgres();
const APPROVING = { policy: { callerApproves: true } };
const TWICE = `import { chain } from "nova-agent";
export const twice = chain({ name: "twice", description: "Asks.", async run(_, context) {
  return { name: await context.ask("Who?"), first: await context.confirm("First?"), second: await context.confirm("Second?") };
} });`;

const stateOf = ({ status }) => TaskState[status.state].replace("TASK_STATE_", "");
const saidBy = ({ status }) => status.message.parts[0].content.value;
const resultOf = ({ artifacts }) => artifacts[0].parts[0].content.value;

function request(said, more = {}, configuration = {}) {
  const parts = typeof said === "string" ? [{ text: said }] : said;
  const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts, ...more };
  return SendMessageRequest.fromJSON({ message, configuration });
}

async function serve(work, ...targets) {
  const { url, running } = await serveHttp(work, ...targets, "--a2a");
  const { origin } = new URL(url);
  const fetchImpl = (to, init) =>
    fetch(to, { ...init, headers: { ...init.headers, authorization: `Bearer ${work.env.NOVA_TOKEN}` } });
  const client = await new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl })] }).createFromUrl(
    origin,
  );
  const rpc = async (method, params, headers = {}) =>
    fetch(`${origin}/a2a`, {
      method: "POST",
      headers,
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    });
  return { origin, running, client, rpc, send: (...args) => client.sendMessage(request(...args)) };
}

test("the SDK's client finishes a task that pauses, on another process than it began on", async () => {
  const { work, writes } = await shop(APPROVING);
  const first = await serve(work, "shop.ts:bot");
  expect(await first.client.getAgentCard()).toMatchObject({ name: "Shop_bot", skills: [{ id: "Shop_bot" }] });
  const paused = await first.send("refund A1");
  expect([stateOf(paused), writes()]).toEqual(["INPUT_REQUIRED", []]);
  expect(saidBy(paused)).toMatch(/Run refund\?.*"order": "A1".*yes or no/s);
  first.running.child.kill("SIGKILL");

  const { send, client } = await serve(work, "shop.ts:bot");
  const about = { taskId: paused.id, contextId: paused.contextId };
  expect(stateOf(await send("yes, but only half", about))).toBe("INPUT_REQUIRED");
  const done = await send("Yes.", about);
  expect([stateOf(done), resultOf(done), writes()]).toEqual(["COMPLETED", "Refunded.", ["refund A1"]]);
  expect(await client.getTask({ id: paused.id })).toEqual(done);
  await expect(send("yes", about)).rejects.toThrow("has ended");
  await expect(client.cancelTask({ id: paused.id })).rejects.toMatchObject({ name: "TaskNotCancelableError" });

  const refused = await send("no, it is too old", { taskId: (await send("refund B2")).id });
  expect([resultOf(refused), writes()]).toEqual([expect.stringContaining("it is too old"), ["refund A1"]]);
});

test("by default a caller cannot approve, and sees no arguments; the operator can", async () => {
  const { work, writes } = await shop();
  const { send, client } = await serve(work, "shop.ts:bot");
  const { id } = await send("refund ZEBRA");
  const still = await send([{ data: { approve: true } }], { taskId: id });
  expect([stateOf(still), saidBy(still), writes()]).toEqual([
    "INPUT_REQUIRED",
    expect.stringContaining(`nova resume ${id}`),
    [],
  ]);
  expect(JSON.stringify(still)).not.toContain("ZEBRA");
  await work.nova("resume", id, "--approve");
  expect(resultOf(await client.getTask({ id }))).toBe("Refunded.");
});

test("a context is a conversation, and an answer that is sent twice counts once", async () => {
  const { work, requests } = await shop(APPROVING);
  work.write({ "twice.ts": TWICE });
  const { send } = await serve(work, "shop.ts:bot", "twice.ts:twice");
  const { contextId } = await send("apples");
  expect((await send("pears", { contextId })).contextId).toBe(contextId);
  await send("plums", { contextId: "mine" });
  expect(requests.map(({ messages }) => JSON.stringify(messages).includes("apples"))).toEqual([true, true, false]);

  const asked = await send("go", { metadata: { skill: "twice" }, contextId: "mine.1" });
  const about = { taskId: asked.id, contextId: "mine.1" };
  expect([asked.contextId, saidBy(asked)]).toEqual(["mine.1", "Who?"]);
  await send("Ada", about);
  for (const _ of [1, 2]) expect(saidBy(await send("yes", { ...about, messageId: "again" }))).toContain("Second?");
  expect(resultOf(await send([{ data: { approve: false } }], about))).toEqual({
    name: "Ada",
    first: true,
    second: false,
  });
});

test("a task streams, outlives a client that hangs up, and can be cancelled", async () => {
  const { work } = await shop();
  const { send, client } = await serve(work, "shop.ts:slow");
  const doomed = await send("plain", {}, { returnImmediately: true });
  expect([stateOf(doomed), stateOf(await client.cancelTask({ id: doomed.id }))]).toEqual(["WORKING", "CANCELED"]);

  const leaving = new AbortController();
  const { value } = await client.sendMessageStream(request("plain"), { signal: leaving.signal }).next();
  leaving.abort();
  const events = [];
  for await (const { payload } of client.resubscribeTask({ id: value.payload.value.id })) {
    events.push([payload.$case, payload.value.artifact?.parts[0].content.value ?? stateOf(payload.value)]);
    setTimeout(() => events.length === 1 && work.write({ go: "" }), 1200);
  }
  expect(events).toEqual([
    ["task", "WORKING"],
    ["artifactUpdate", "Done."],
    ["statusUpdate", "COMPLETED"],
  ]);
});

test("a task whose server died goes on when it is asked after", async () => {
  const { work } = await shop();
  const first = await serve(work, "shop.ts:slow");
  const { id } = await first.send("plain", {}, { returnImmediately: true });
  first.running.child.kill("SIGKILL");
  await first.running;
  work.write({ go: "" });
  const { client } = await serve(work, "shop.ts:slow");
  await vi.waitFor(async () => expect(resultOf(await client.getTask({ id }))).toBe("Done."), 5000);
});

test("the token, the policy and a task's owner hold, and bad requests get A2A's errors", async () => {
  const { work, writes } = await shop({ policy: { deny: ["wipe"] } });
  const open = await serve(work, "shop.ts:orders");
  const { id } = await open.send("A1");
  work.env.NOVA_TOKEN = "sesame";
  const { send, client, rpc } = await serve(work, "shop.ts:orders");
  expect(await client.getAgentCard()).toMatchObject({
    skills: [{ id: "look" }, { id: "refund" }],
    securitySchemes: { bearer: {} },
  });
  expect((await rpc("GetTask", { id })).status).toBe(401);
  expect(resultOf(await send("A1"))).toBe("Order A1 nova:token");
  expect(stateOf(await send([{ data: { order: 7 } }]))).toBe("REJECTED");

  const codeOf = async (method, params, version = "1.0") =>
    (await (await rpc(method, params, { authorization: "Bearer sesame", "a2a-version": version })).json()).error.code;
  const message = (more) => ({ message: { messageId: "1", parts: [{ text: "A1" }], ...more } });
  expect(
    await Promise.all([
      codeOf("GetTask", { id }),
      codeOf("SubscribeToTask", { id: "" }),
      codeOf("SendMessage", message({ metadata: { skill: "wipe" } })),
      codeOf("SendStreamingMessage", message({ parts: [] })),
      codeOf("SendMessage", {}),
      codeOf("SendMessage", message({ parts: [{ raw: "AAAA" }] })),
      codeOf("CreateTaskPushNotificationConfig", { taskId: id }),
      codeOf("ListTasks", {}),
      codeOf("GetTask", { id }, "2.0"),
    ]),
  ).toEqual([-32001, -32001, -32602, -32602, -32602, -32005, -32003, -32004, -32009]);
  expect(writes()).toEqual([]);
});

test("a client of version 0.3 can read the card and ask a folder", async () => {
  const { origin, rpc } = await serve(workspace(), example("handbook"));
  const card = await (await fetch(`${origin}/.well-known/agent-card.json`)).json();
  expect(card).toMatchObject({ url: `${origin}/a2a`, protocolVersion: "0.3.0" });
  const message = { kind: "message", messageId: "1", role: "user", parts: [{ kind: "text", text: "refund" }] };
  const { result } = await (await rpc("message/send", { message, configuration: { blocking: true } })).json();
  expect(result).toMatchObject({ kind: "task", status: { state: "completed" } });
  expect(JSON.stringify(result.artifacts)).toMatch(/refund/i);
});

test("one Nova calls another over A2A, in one trace", async () => {
  const collector = await startCollector();
  const { work, writes } = await shop(APPROVING);
  work.env.OTEL_EXPORTER_OTLP_ENDPOINT = collector.url;
  const { origin, running } = await serve(work, "shop.ts:bot");
  const host = workspace({}, { mcpServers: { shop: { type: "a2a", url: `${origin}/a2a` } } });
  host.env.OTEL_EXPORTER_OTLP_ENDPOINT = collector.url;
  const { run } = JSON.parse((await host.nova("call", "shop__ask", '{"input":"refund A1"}', "--json")).stdout);
  expect((await host.nova("resume", run, "--input", "yes")).stdout).toContain("Refunded.");
  expect(writes()).toEqual(["refund A1"]);
  running.child.kill("SIGTERM");
  await running;
  const paths = collector.spans.filter(({ name }) => name === "execute_tool refund").map(collector.pathTo);
  expect(paths).toEqual(Array(2).fill(["execute_tool shop__ask", "invoke_agent Shop bot!", "execute_tool refund"]));
});

test.skipIf(!hasServers)(
  "on PostgreSQL, any replica shows, answers or cancels a task, in its caller's trace",
  async () => {
    const collector = await startCollector();
    const { work, writes } = await shop(APPROVING);
    Object.assign(work.env, {
      NOVA_DATABASE_URL: await postgres().database(),
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    });
    const [one, other] = await Promise.all([1, 2].map(() => serve(work, "shop.ts:bot")));
    const first = request("refund A1", {}, { returnImmediately: true });
    const trace = "ab".repeat(16);
    const { id } = await one.client.sendMessage(first, {
      serviceParameters: { traceparent: `00-${trace}-${"cd".repeat(8)}-01` },
    });
    expect(await other.client.sendMessage(first)).toMatchObject({
      id,
      status: { state: TaskState.TASK_STATE_SUBMITTED },
    });

    const worker = await started(work, "worker");
    await vi.waitFor(async () => expect(stateOf(await other.client.getTask({ id }))).toBe("INPUT_REQUIRED"), 15_000);
    expect(resultOf(await other.send("yes", { taskId: id }))).toBe("Refunded.");
    expect(stateOf(await one.client.cancelTask(await other.send("refund B2")))).toBe("CANCELED");
    await worker.kill("SIGTERM");
    expect([writes(), collector.named("execute_tool refund").trace]).toEqual([["refund A1"], trace]);
  },
);

test("--a2a alone serves research over HTTP, and refuses stdio", async () => {
  const work = workspace();
  const { client } = await serve(work);
  expect((await client.getAgentCard()).skills.map(({ id }) => id)).toEqual([
    "research",
    "search_sources",
    "read_source",
  ]);
  expect((await work.nova("serve", "--a2a", "--transport", "stdio")).code).toBe(2);
});
