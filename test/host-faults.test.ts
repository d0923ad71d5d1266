// The harness among files as people save them, failing disks and servers that never end.
import { expect, test } from "vitest";
import { call, clientOf, shop } from "./support/serving.ts";
import { startSite } from "./support/site.ts";
import { NOVA, workspace } from "./support/workspace.ts";

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
const SUITE = `target: shop.ts:orders\ntasks:\n  - prompt: look A1\n    calls: [{ tool: look, args: { order: "A1" } }]\n    answer: "Order A1"\n`;

test("a suite and a .env mean the same with smart quotes, CRLF and a byte-order mark, and UTF-16 is named", async () => {
  const { work } = await shop({ model: "none" });
  const asSaved = (text) => `\uFEFF${text.replace(/"(.*?)"/g, "“$1”").replaceAll("\n", "\r\n")}`;
  work.write({ "mon été.yaml": asSaved(SUITE), ".env": asSaved('NOVA_MODEL="openai-compatible:scripted"\n') });
  expect(await work.nova("eval", "mon été.yaml")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("1 of 1 passed"),
  });

  work.write({ "suite.yaml": utf16(SUITE), "other.json": utf16("{}"), ".env": utf16("EXA_API_KEY=key\n") });
  for (const [code, file, ...command] of [
    [2, "suite.yaml", "eval", "suite.yaml"],
    [2, "other.json", "serve", "--config", "other.json"],
    [0, ".env", "runs"],
  ])
    expect(await work.nova(...command)).toMatchObject({ code, stderr: expect.stringContaining(`${file}: not UTF-8`) });
});

function flood(response, type, opening) {
  const more = () => {
    while (!response.destroyed && response.write("x".repeat(2 ** 16)));
  };
  response.writeHead(200, { "content-type": type }).on("drain", more).write(opening);
  more();
  return "handled";
}

const capped = (work, ...args) => work.node("--max-old-space-size=300", NOVA, ...args);

test("a model whose reply never ends is cut off, under a cap on memory", async () => {
  const site = await startSite(({ body }, response) =>
    JSON.parse(body).stream ? flood(response, "text/event-stream", "data: ") : flood(response, "application/json", '"'),
  );
  const work = workspace({ "notes/tea.md": "Green tea steeps for two minutes." });
  Object.assign(work.env, { NOVA_MODEL: "openai-compatible:endless", NOVA_BASE_URL: site.url });
  for (const command of [
    ["chat", "-p", "Hello"],
    ["ask", "notes", "green tea"],
  ])
    expect(await capped(work, ...command)).toMatchObject({ code: 1, stderr: expect.stringContaining("passed 32 MB") });
  expect(site.requests).toHaveLength(2);
});

test.each([
  ["floods JSON", (response) => flood(response, "application/json", '"'), "over 64 MB"],
  ["floods one event", (response) => flood(response, "text/event-stream", "data: "), "ended before the result came"],
  [
    "trickles",
    (response) => {
      const timer = setInterval(() => response.write(": wait\n\n"), 50);
      response.writeHead(200, { "content-type": "text/event-stream" }).on("close", () => clearInterval(timer));
      return "handled";
    },
    "not done after 1 s",
  ],
])("a remote server that %s fails its call, under a cap on memory", async (_, answer, message) => {
  const results = {
    initialize: {
      protocolVersion: "2025-11-25",
      capabilities: { tools: {} },
      serverInfo: { name: "far", version: "1" },
    },
    "tools/list": { tools: [{ name: "look", inputSchema: { type: "object" } }] },
  };
  const site = await startSite(({ method: verb, body }, response) => {
    const { id, method } = JSON.parse(body || "{}");
    if (id === undefined) return { status: verb === "POST" ? 202 : 405 };
    if (method === "tools/call") return answer(response);
    const reply = results[method] ? { result: results[method] } : { error: { code: -32601, message: "Unknown" } };
    return { json: { jsonrpc: "2.0", id, ...reply } };
  });
  const policy = message.startsWith("not done") ? { timeoutMs: 1000 } : {};
  const work = workspace({}, { mcpServers: { far: { url: site.url } }, policy });
  expect(await capped(work, "call", "far__look")).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});

test.skipIf(process.platform === "win32")(
  "a run whose log cannot grow stops, and repeats no write when there is room",
  async () => {
    const big = `import { appendFileSync } from "node:fs"; import { chain } from "nova-agent";
    export const big = chain({ name: "big", description: "Writes.", async run(_, context) {
      await context.confirm("Go?");
      for (const at of [1, 2, 3, 4]) await context.step("pay", () => appendFileSync("writes", at + "\\n") ?? "x".repeat(400_000));
    } });`;
    const { work, writes } = await shop({ policy: { callerApproves: false } });
    work.write({ "big.mjs": big });
    const { run } = (await call(await clientOf([work, "big.mjs:big"]), "big", { input: "Go" })).structuredContent;
    const limited = `require("node:child_process").spawnSync("/bin/sh", ["-c", 'ulimit -f 2000; exec "$@"', "sh", ...process.argv], { stdio: "inherit" })`;
    const { stderr } = await work.node("-e", limited, NOVA, "resume", run, "--approve");
    expect(stderr).toMatch(/runs\.db: the run log cannot be written.*nova resume/);
    const made = writes();
    expect(await work.nova("resume", run)).toMatchObject({ code: 3, stderr: expect.stringContaining("cut short") });
    expect([made.length < 4, writes()]).toEqual([true, made]);
  },
);
