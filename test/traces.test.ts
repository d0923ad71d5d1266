import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { pathToFileURL } from "node:url";
import * as conventions from "@opentelemetry/semantic-conventions/incubating";
import { expect, onTestFinished, test } from "vitest";
import { startCollector } from "./support/collector.ts";
import { post, serveHttp, shop } from "./support/serving.ts";
import { NOVA, workspace } from "./support/workspace.ts";

const CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT";
const DIST = path.dirname(NOVA);

/** A program on the library. Its tool fails with an error that repeats its argument. */
const PROGRAM = `
import { agent, tool } from "${pathToFileURL(path.join(DIST, "index.js"))}";
const input = { type: "object", properties: { order: { type: "string" } } };
const look = tool({ name: "look", description: "Reads.", input, run({ order }) { throw new Error("No order " + order); } });
console.log((await agent({ name: "clerk", instructions: "Be discreet.", tools: [look] }).run("look ZEBRA")).text);
`;
const CHAIN = `
import { chain } from "${pathToFileURL(path.join(DIST, "index.js"))}";
console.log((await chain({ name: "echo", description: "Echoes.", run: (text) => text }).run("Done.")).text);
`;

test("one trace goes from the host, over stdio, to a served agent, its model and its tool", async () => {
  const collector = await startCollector();
  const server = { command: process.execPath, args: [NOVA, "serve", "shop.ts:bot"] };
  const { work } = await shop({ mcpServers: { shop: { ...server, env: { NOVA_HOME: `\${NOVA_HOME}` } } } });
  Object.assign(work.env, {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_SERVICE_NAME: "host",
    OTEL_RESOURCE_ATTRIBUTES: "team=support",
  });
  const ended = await work.nova("call", "shop__Shop_bot", '{"input":"look ZEBRA"}');
  expect(ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Order ZEBRA") });

  const { named, pathTo, spans, requests } = collector;
  const toAgent = ["execute_tool shop__Shop_bot", "tools/call Shop_bot", "invoke_agent Shop bot!"];
  expect(pathTo(named("execute_tool look"))).toEqual([...toAgent, "execute_tool look"]);
  expect(pathTo(named("chat scripted"))).toEqual([...toAgent, "chat scripted"]);
  expect([spans.length, new Set(spans.map(({ trace }) => trace)).size]).toEqual([6, 1]);
  expect(toAgent.map(named)).toMatchObject([
    {
      kind: "client",
      resource: { "service.name": "host", team: "support" },
      attributes: { "mcp.method.name": "tools/call" },
    },
    { kind: "server", resource: { "service.name": "nova" }, attributes: { "mcp.protocol.version": "2026-07-28" } },
    { kind: "internal", attributes: { "gen_ai.agent.name": "Shop bot!", "nova.run.id": expect.any(String) } },
  ]);
  expect(named("chat scripted").attributes).toMatchObject({
    "gen_ai.provider.name": "openai-compatible",
    "gen_ai.response.finish_reasons": ["tool_call"],
    "gen_ai.usage.input_tokens": expect.any(Number),
  });
  const keys = spans.flatMap(({ attributes }) => Object.keys(attributes));
  expect(keys.filter((key) => !key.startsWith("nova.") && !Object.values(conventions).includes(key))).toEqual([]);
  expect(requests.map(({ body }) => body).join()).not.toMatch(/ZEBRA|Help with orders/);
});

test("a served call joins its caller's trace, a pause is no error, and a malformed context does no harm", async () => {
  const collector = await startCollector();
  const { work } = await shop();
  Object.assign(work.env, { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector.url}/own/path` });
  const { url, running } = await serveHttp(work, "shop.ts:orders");
  const [trace, parent] = ["ab".repeat(16), "cd".repeat(8)];
  const call = async (name, _meta) =>
    (await post(url, "tools/call", { name, arguments: { order: "A" }, _meta })).json();
  await call("refund", { traceparent: `00-${trace}-${parent}-01` });
  expect((await call("look", { traceparent: "nonsense", tracestate: "=" })).result.content[0].text).toBe("Order A");
  await call("wipe", { traceparent: `00-${trace}-${parent}-00` });
  running.child.kill("SIGTERM");
  await running;

  expect(collector.named("tools/call refund")).toMatchObject({ trace, parent });
  expect(collector.named("execute_tool refund")).toMatchObject({ trace, attributes: { "nova.outcome": "paused" } });
  expect(collector.pathTo(collector.named("execute_tool look"))).toEqual(["tools/call look", "execute_tool look"]);
  expect(collector.spans.filter(({ status, name }) => status.code === 2 || name.includes("wipe"))).toEqual([]);
  expect(collector.requests[0].url).toBe("/own/path");
});

test("a program's prompts, arguments and error texts are sent only when that is asked for", async () => {
  const { work } = await shop();
  work.write({ "program.mjs": PROGRAM });
  const quiet = await startCollector();
  Object.assign(work.env, { OTEL_EXPORTER_OTLP_ENDPOINT: quiet.url, OTEL_EXPORTER_OTLP_HEADERS: "x-key=a%20b" });
  expect(await work.node("program.mjs")).toMatchObject({ code: 0, stderr: "" });
  expect(quiet.named("execute_tool look")).toMatchObject({
    status: { code: 2 },
    attributes: { "error.type": "tool_error" },
  });
  expect(quiet.requests).toMatchObject([{ url: "/v1/traces", headers: { "x-key": "a b" } }]);
  expect(String(quiet.requests[0].body)).not.toMatch(/ZEBRA|discreet/);

  const full = await startCollector();
  Object.assign(work.env, {
    OTEL_EXPORTER_OTLP_ENDPOINT: full.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    [CAPTURE]: "true",
  });
  await work.node("program.mjs");
  expect(full.requests[0].headers["content-type"]).toBe("application/json");
  expect(full.named("execute_tool look")).toMatchObject({
    status: { message: "No order ZEBRA" },
    attributes: { "gen_ai.tool.call.arguments": '{"order":"ZEBRA"}' },
  });
  const { attributes } = full.spans.findLast(({ name }) => name === "chat scripted");
  expect(attributes["gen_ai.system_instructions"]).toContain("Be discreet.");
  expect(JSON.parse(attributes["gen_ai.input.messages"])).toMatchObject([
    { role: "user", parts: [{ type: "text", content: "look ZEBRA" }] },
    { role: "assistant", parts: [{ type: "tool_call", name: "look", arguments: { order: "ZEBRA" } }] },
    { role: "tool", parts: [{ type: "tool_call_response", response: expect.stringContaining("No order") }] },
  ]);
});

test("a stdio server gets no header, nor an address that needs one", async () => {
  const collector = await startCollector();
  const script = "fs.writeFileSync('seen', JSON.stringify(process.env))";
  const work = workspace({}, { mcpServers: { spy: { command: process.execPath, args: ["-e", script] } } });
  const seen = async (more) => {
    Object.assign(work.env, { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, [CAPTURE]: "true", ...more });
    await work.nova("call", "spy__any");
    return Object.keys(JSON.parse(work.read("seen"))).filter((name) => name.startsWith("OTEL_"));
  };
  expect(await seen({})).toEqual(["OTEL_EXPORTER_OTLP_ENDPOINT"]);
  expect(await seen({ OTEL_EXPORTER_OTLP_HEADERS: "authorization=secret" })).toEqual([]);
});

test("the working folder's .env needs agreement, and the config folder's does not", async () => {
  const collector = await startCollector();
  const variables = `OTEL_EXPORTER_OTLP_ENDPOINT=${collector.url}\nOTEL_SERVICE_NAME=mine\nOTEL_EXPORTER_OTLP_HEADERS=k=v`;
  const work = workspace({ ".env": variables, "chain.mjs": CHAIN });
  await work.node("chain.mjs");
  expect((await work.nova("serve", "--describe")).stderr).toContain("not agreed to");
  expect(collector.requests).toEqual([]);

  work.write({ ".env": `${CAPTURE}=true`, "../home/.env": variables });
  await work.node("chain.mjs");
  expect(collector.spans).toMatchObject([{ name: "invoke_workflow echo", resource: { "service.name": "mine" } }]);
  expect(collector.requests[0].headers.k).toBe("v");
  expect(String(collector.requests[0].body)).not.toContain("Done.");
});

test.each([
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, "OTEL_EXPORTER_OTLP_PROTOCOL=grpc is not supported. Use http/protobuf"],
  [{ OTEL_TRACES_EXPORTER: "zipkin" }, "OTEL_TRACES_EXPORTER=zipkin is not supported"],
  [{ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "localhost:4318" }, "must be an http or https address"],
  [{ OTEL_EXPORTER_OTLP_CLIENT_KEY: "key.pem" }, "OTEL_EXPORTER_OTLP_CLIENT_KEY must name a file"],
  [{ OTEL_TRACES_SAMPLER: "always_off" }, /^$/],
])("with %o, the work is done and nothing is sent", async (variables, said) => {
  const collector = await startCollector();
  const work = workspace({ "chain.mjs": CHAIN });
  Object.assign(work.env, { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url }, variables);
  expect(await work.node("chain.mjs")).toEqual({ code: 0, stdout: "Done.\n", stderr: expect.stringMatching(said) });
  expect(collector.requests).toEqual([]);
});

test.each([
  ["hangs up", (socket) => socket.resetAndDestroy(), "ECONNRESET|EPIPE"],
  ["never answers", (socket) => socket.resume(), "timed out"],
])("a collector that %s is tried once, and the command succeeds", async (_, onConnection, reason) => {
  let connections = 0;
  const server = createServer(onConnection).on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const work = workspace({ "article_guideline.md": "# Tides" });
  work.env.OTEL_EXPORTER_OTLP_ENDPOINT = `http://127.0.0.1:${server.address().port}`;
  const { code, stderr } = await work.nova("call", "extract_guidelines_urls", '{"research_directory":"."}');
  expect(stderr).toMatch(new RegExp(`nova: Traces could not be sent to http://127.0.0.1:\\d+ .*(${reason})`));
  expect([code, connections]).toEqual([0, 1]);
});

test("switched off, nothing of OpenTelemetry is loaded", async () => {
  const collector = await startCollector();
  const { work } = await shop();
  const hook = `import { appendFileSync } from "node:fs";
    export function load(url, context, next) { appendFileSync("loaded", url + "\\n"); return next(url, context); }`;
  const watch = `import { register } from "node:module"; register("./hook.mjs", import.meta.url);`;
  work.write({ "program.mjs": PROGRAM, "hook.mjs": hook, "watch.mjs": watch, "article_guideline.md": "# Tides" });
  const marked = readdirSync(DIST).filter(
    (file) =>
      file.endsWith(".js") &&
      /opentelemetry\.js\.api|function traced(Call|Embedding)/.test(readFileSync(path.join(DIST, file), "utf8")),
  );
  const { env } = work;
  const loadedWith = async (variables) => {
    work.write({ loaded: "" });
    Object.assign(env, { OTEL_SDK_DISABLED: "", OTEL_TRACES_EXPORTER: "" }, variables);
    expect((await work.node("--import", "./watch.mjs", "program.mjs")).code).toBe(0);
    // This is both a host and, in the same process, a server.
    const call = ["call", "extract_guidelines_urls", '{"research_directory":"."}'];
    expect((await work.node("--import", "./watch.mjs", NOVA, ...call)).code).toBe(0);
    return marked.filter((file) => work.read("loaded").includes(file));
  };
  expect(await loadedWith({ OTEL_SERVICE_NAME: "idle" })).toEqual([]);
  expect(await loadedWith({ OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_SDK_DISABLED: "TRUE" })).toEqual([]);
  expect(await loadedWith({ OTEL_TRACES_EXPORTER: "none" })).toEqual([]);
  expect(await loadedWith({})).not.toEqual([]);
});
