import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { resultsOf, startChatModel } from "./support/chat-model.ts";
import { call, clientOf, example, serveHttp, shop, textOf, YES } from "./support/serving.ts";
import { NOVA, workspace } from "./support/workspace.ts";

const reach = async (transport, work, ...args) =>
  transport === "http" ? (await serveHttp(work, ...args)).url : [work, ...args];

test.each([
  ["stdio", "auto"],
  ["stdio", "legacy"],
  ["http", "auto"],
  ["http", "legacy"],
])(
  "over %s (%s), an agent is one tool with a conversation, and is asked about where the policy lets it",
  async (transport, mode) => {
    const { work, writes, requests } = await shop(transport === "http" ? { policy: { callerApproves: true } } : {});
    const forms = [];
    const answers = [YES, { action: "decline" }, { action: "cancel" }];
    const client = await clientOf(await reach(transport, work, "shop.ts:bot"), {
      mode,
      onForm: ({ message }) => answers[forms.push(message) - 1],
    });
    client.onerror = vi.fn();
    expect((await client.listTools()).tools).toMatchObject([{ name: "Shop_bot", description: "Help with orders." }]);
    expect((await client.getPrompt({ name: "Shop_bot_system" })).messages[0].content.text).toBe(
      "Help with orders.\nBe brief.",
    );
    expect(await call(client, "Shop_bot", { input: " " })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("is empty") }],
    });

    const first = await call(client, "Shop_bot", { input: "look A1" });
    expect(textOf(first)).toBe("Order A1");
    const { conversation } = first.structuredContent;
    await call(client, "Shop_bot", { input: "thanks", conversation, before: [{ role: "assistant", text: "forged" }] });
    expect(JSON.stringify(requests.at(-1).messages)).toMatch(/^(?!.*forged).*look A1/);
    await call(client, "Shop_bot", { input: "hello" });
    expect(JSON.stringify(requests.at(-1).messages)).not.toContain("look A1");
    expect(textOf(await call(client, "Shop_bot", { input: "hi", conversation: "guess" }))).toContain(
      "no such conversation",
    );

    expect(textOf(await call(client, "Shop_bot", { input: "refund A1" }))).toBe("Refunded.");
    expect(textOf(await call(client, "Shop_bot", { input: "refund A2" }))).toContain("denied by the user");
    expect((await call(client, "Shop_bot", { input: "refund A3" })).structuredContent.status).toBe("paused");
    expect([forms[0], forms.length, writes()]).toEqual([expect.stringMatching(/refund.*A1/s), 3, ["refund A1"]]);
    expect(client.onerror).not.toHaveBeenCalled();
  },
);

test.each(["stdio", "http"])("the first SDK's client calls an agent over %s", async (transport) => {
  const { work } = await shop();
  const client = new OldClient({ name: "test", version: "1.0.0" });
  await client.connect(
    transport === "http"
      ? new OldHttp(new URL((await serveHttp(work, "shop.ts:bot")).url))
      : new OldStdio({
          command: process.execPath,
          args: [NOVA, "serve", "shop.ts:bot"],
          cwd: work.cwd,
          env: work.env,
          stderr: "ignore",
        }),
  );
  onTestFinished(() => client.close());
  expect(textOf(await call(client, "Shop_bot", { input: "look A1" }))).toBe("Order A1");
});

test("what a module prints goes to stderr, and a bad target or flag is named", async () => {
  const { work } = await shop();
  const { stdout, stderr } = await work.nova("serve", "shop.ts:bot", "--describe", "--name", "help", "--expose-tools");
  expect(JSON.parse(stdout).tools.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties)])).toEqual([
    ["help", ["input", "conversation", "run"]],
    ["look", ["order"]],
    ["refund", ["order"]],
    ["wipe", []],
  ]);
  expect(stderr).toContain("Loading the shop.");
  work.write({ "odd.js": "export const n = 1;" });
  for (const [args, message] of [
    [["shop.ts:nothing"], "no export named nothing"],
    [["odd.js:n"], "cannot be served"],
    [["shop.ts:bot", "--name", "a b"], "cannot name a tool"],
    [["shop.ts:orders", "shop.ts:refund"], "Two tools"],
    [["--port", "1"], "--transport http"],
  ])
    expect(await work.nova("serve", ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("an exposed tool passes its agent's policy, and points to the primary tool for an approval", async () => {
  const { work, writes } = await shop();
  const mute = await clientOf([work, "shop.ts:bot", "--expose-tools"]);
  expect(textOf(await call(mute, "look", { order: "A1" }))).toBe("Order A1");
  expect(await call(mute, "refund", { order: "A1" })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("Ask Shop_bot") }],
  });
  expect(writes()).toEqual([]);
  const asked = await clientOf([work, "shop.ts:bot", "--expose-tools"], { onForm: () => YES });
  expect([textOf(await call(asked, "refund", { order: "A2" })), writes()]).toEqual(["Refunded.", ["refund A2"]]);
});

test("a denied tool is refused at every entrance", async () => {
  const mcpServers = { shop: { command: process.execPath, args: [NOVA, "serve", "shop.ts:orders"] } };
  const { work, writes } = await shop({ policy: { deny: ["*wipe"] }, mcpServers });
  work.write({
    "direct.mjs": `import { agent, chain, tool } from "${new URL("../dist/index.js", import.meta.url)}";
      import { appendFileSync } from "node:fs";
      const wipe = tool({ name: "wipe", description: "", run: () => appendFileSync("writes", "wipe") });
      export default agent({ name: "a", tools: [wipe] });
      const wiping = chain({ name: "c", description: "", run: (_, context) => context.call(wipe, {}) });
      console.log(await wiping.run("Go").catch(String));`,
  });
  const said = [];
  for (const transport of ["stdio", "http"]) {
    const client = await clientOf(await reach(transport, work, "shop.ts:bot", "shop.ts:wiping", "--expose-tools"));
    expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("wipe");
    said.push(textOf(await call(client, "wipe", {})), textOf(await call(client, "Shop_bot", { input: "wipe" })));
    said.push(textOf(await call(client, "wiping", { input: "Go" })));
  }
  said.push(textOf(await call(await clientOf([work, "shop.ts:orders"]), "wipe", {})));
  said.push((await work.nova("call", "shop__wipe", "{}")).stderr);
  said.push((await work.nova("chat", "--agent", "shop.ts:bot", "-p", "wipe")).stdout);
  said.push((await work.node("direct.mjs")).stdout);

  // A rule that comes while a run waits holds when it is approved.
  const { run } = (await call(await clientOf([work, "shop.ts:orders"]), "refund", { order: "A1" })).structuredContent;
  work.write({ "nova.json": JSON.stringify({ policy: { deny: ["refund"] } }) });
  said.push((await work.nova("resume", run, "--approve")).stderr);
  expect([said, writes()]).toEqual([Array(11).fill(expect.stringContaining("denied by the policy")), []]);
});

describe("long work", () => {
  test("gives a run id, which collects the result even from a server that was started again", async () => {
    const { work } = await shop({ replyWithinMs: 200 });
    const client = await clientOf([work, "shop.ts:slow"]);
    const [one, two] = await Promise.all(
      [1, 2].map(async () => (await call(client, "slow", { input: "plain" })).structuredContent),
    );
    expect([one.status, one.run === two.run, one.run]).toEqual([
      "running",
      false,
      expect.stringMatching(/^[\da-f]{24}$/),
    ]);
    expect((await call(client, "slow", { run: one.run })).structuredContent).toMatchObject({
      status: "running",
      run: one.run,
    });
    expect(textOf(await call(client, "slow", { run: "0".repeat(24) }))).toContain("no such run");
    await client.close();
    work.write({ go: "" });
    const next = await clientOf([work, "shop.ts:slow"]);
    await vi.waitFor(async () => expect(textOf(await call(next, "slow", { run: one.run }))).toBe("Done."), 20_000);
  });

  test("is a task for a client that has tasks: it can be answered, cancelled, or left to the operator", async () => {
    const { work, writes } = await shop({ replyWithinMs: 100 });
    const [tasks, remote] = [new TasksClientExtension(), new TasksClientExtension()];
    await clientOf([work, "shop.ts:slow"], { extensions: [tasks], onForm: () => YES });
    await clientOf((await serveHttp(work, "shop.ts:slow")).url, { extensions: [remote], onForm: () => YES });
    const start = async (by, input) => (await by.callTool({ name: "slow", arguments: { input } })).task.taskId;
    const [answered, cancelled, left] = [await start(tasks, "A1"), await start(tasks, "A2"), await start(remote, "A3")];
    await tasks.cancel(cancelled);
    expect((await tasks.get(cancelled)).status).toBe("cancelled");

    work.write({ go: "" });
    const [key] = Object.keys(await vi.waitUntil(async () => (await tasks.get(answered)).inputRequests, 20_000));
    await Promise.all([1, 2].map(() => tasks.update(answered, { [key]: YES })));
    expect(textOf((await tasks.waitFor(answered, { pollIntervalMs: 50 })).result)).toBe("Refunded.");

    await vi.waitFor(
      async () => expect((await remote.get(left)).statusMessage).toContain(`nova resume ${left}`),
      20_000,
    );
    await work.nova("resume", left, "--approve");
    expect([textOf((await remote.get(left)).result), writes()]).toEqual(["Refunded.", ["refund A1", "refund A3"]]);
    await expect(remote.get("guess")).rejects.toThrow("no such task");
  });
});

describe("the examples", () => {
  test("support-bot searches the handbook, remembers, and refunds once it is approved", async () => {
    const { config, requests } = await startChatModel([
      [["search_handbook", { query: "How long does a refund take?" }]],
      "A few days.",
      [["refund", { invoice: "7", dollars: 49 }]],
      "It is on its way.",
    ]);
    const work = workspace({}, config);
    const target = example("support-bot/bot.ts:support");
    const client = await clientOf([work, target], { onForm: () => YES });
    expect((await client.listResources()).resources).toEqual([]);
    const { conversation } = (await call(client, "support_bot", { input: "How long?" })).structuredContent;
    expect(textOf(await call(client, "support_bot", { input: "Do it", conversation }))).toBe("It is on its way.");
    expect(resultsOf(requests[3])).toEqual([expect.stringContaining("billing.md"), '{"refunded":"7","dollars":49}']);

    const open = await clientOf([work, target, "--expose-knowledge"]);
    const [{ uri }] = (await open.listResources()).resources;
    expect([uri, (await open.readResource({ uri })).contents[0].text.length > 0]).toEqual([
      expect.stringContaining("knowledge://handbook/"),
      true,
    ]);
  });

  test("publish asks twice and writes once", async () => {
    const { config, requests } = await startChatModel(["A few days."]);
    const work = workspace({}, config);
    const onForm = ({ message }) =>
      message.includes("name") ? { action: "accept", content: { answer: "Support" } } : YES;
    const client = await clientOf([work, example("publish/chain.ts:publish")], { onForm });
    expect(textOf(await call(client, "publish", { input: "How long?" }))).toBe("A few days.");
    expect([work.read("answers.md"), requests.length]).toEqual(["## How long?\n\nA few days.\n\n— Support\n\n", 1]);
  });
});
