import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { awkward, filesystem } from "./support/servers.ts";
import { SHOP } from "./support/serving.ts";
import { workspace } from "./support/workspace.ts";

const example = (target) => fileURLToPath(new URL(`../examples/${target}`, import.meta.url));

test("Nova's own servers and examples have no findings", async () => {
  const examples = [
    "handbook",
    "support-bot/bot.ts:support",
    "tickets/server.ts:tickets",
    "recipes/server.ts:recipes",
    "arxiv/server.ts:arxiv",
  ].map(example);
  const { code, stdout, stderr } = await workspace().nova(
    "inspect",
    "research",
    ...examples,
    "--fail-on",
    "info",
    "--json",
  );
  const { servers, findings } = JSON.parse(stdout);
  expect([findings, code, stderr]).toEqual([[], 0, ""]);
  expect(servers.map(({ name, definitions }) => `${name} ${definitions}`)).toEqual([
    "nova 11",
    "handbook 2",
    "support 1",
    "tickets 3",
    "recipes 2",
    "arxiv 2",
  ]);
});

test("the compact server has no findings", async () => {
  const { stdout } = await workspace().nova("inspect", "research", "--compact", "--json");
  expect(JSON.parse(stdout)).toMatchObject({ findings: [], servers: [{ name: "nova" }] });
});

test("a host's config gives a ledger that adds up, its price, and the names that clash", async () => {
  const work = workspace({}, { prices: { "openai:x": { input: 2, output: 0 } } });
  work.write({ "mcp.json": JSON.stringify({ servers: { one: filesystem(work.cwd), two: filesystem(work.cwd) } }) });
  const { servers, tokens, prices, findings } = JSON.parse(
    (await work.nova("inspect", "mcp.json", "--model", "openai:x", "--json")).stdout,
  );
  expect(servers.map(({ share, tools }) => [share, tools.reduce((total, tool) => total + tool.tokens, 0)])).toEqual(
    Array(2).fill([0.5, tokens / 2]),
  );
  expect(prices[0].thousandRequestsUsd).toBeCloseTo((tokens * 2) / 1000);
  expect(findings.filter(({ rule }) => rule === "name-clash")).toHaveLength(servers[0].definitions);
});

test("a command's definitions can be locked, and a change or a failure exits 1", async () => {
  const work = workspace();
  const inspect = (flags, ...args) =>
    work.nova("inspect", ...flags, "--fail-on", "never", "--", process.execPath, ...awkward(...args).args);
  expect((await inspect(["--lock"])).code).toBe(0);
  expect(await inspect(["--check"])).toMatchObject({ code: 0, stdout: expect.stringContaining("Nothing has changed") });
  const changed = await inspect(["--check"], "", "Does more.");
  expect(changed).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('changed awkward.tools.pid.description\n  - "Does it."\n  + "Does more."'),
  });
  expect(await inspect([], "dies")).toMatchObject({ code: 1, stderr: expect.stringContaining("licence") });
});

test("--trace shows both sides, and no secret", async () => {
  const work = workspace({}, { mcpServers: { odd: { ...awkward(), env: { SERVICE_KEY: "hunter2-hunter2" } } } });
  const { stderr } = await work.nova("call", "odd__env", '{ "password": "swordfish" }', "--trace");
  expect(stderr).toMatch(/→ odd .*tools\/call.*\n← odd .*SERVICE_KEY/);
  expect(stderr).not.toMatch(/hunter2|swordfish/);
  expect((await work.nova("inspect", "--trace")).stderr).toContain("tools/list");
});

test("--lock never writes over a config that is named after it", async () => {
  const config = JSON.stringify({ servers: { odd: awkward() } });
  const work = workspace({ "mcp.json": config });
  const { code, stderr } = await work.nova("inspect", "--lock", "mcp.json");
  expect([code, work.read("mcp.json")]).toEqual([2, config]);
  expect(stderr).toContain("name it before --lock");
});

test("two targets of one name stay two servers", async () => {
  const work = workspace({ "a/docs/x.md": "One.", "b/docs/x.md": "Two." });
  await work.nova("inspect", "a/docs", "b/docs", "--lock");
  expect(Object.keys(JSON.parse(work.read("nova-tools.lock.json")).servers)).toEqual(["docs", "docs-2"]);
});

test.each([
  [["server.ts"], "server.ts:NAME"],
  [["a.json", "b.json"], "inspected alone"],
  [["research", "dcos"], "dcos is not"],
])("%j is not run as a command", async (words, advice) => {
  expect(await workspace().nova("inspect", ...words)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(advice),
  });
});

test("a command is named for its package, and not for dist/index.js", async () => {
  const work = workspace();
  const { command, args } = filesystem(work.cwd);
  const { stdout } = await work.nova("inspect", "--json", "--", command, ...args);
  expect(JSON.parse(stdout).servers[0].name).toBe("server-filesystem");
});

test("a package's export is a target", async () => {
  const work = workspace({
    "node_modules/@acme/shop/package.json": '{ "name": "@acme/shop", "type": "module", "exports": "./index.js" }',
    "node_modules/@acme/shop/index.js": SHOP.replace("nova-agent", new URL("../dist/index.js", import.meta.url).href),
  });
  const { servers } = JSON.parse((await work.nova("inspect", "@acme/shop:orders", "--json")).stdout);
  expect([servers[0].name, servers[0].tools.length]).toEqual(["orders", 3]);
});
