import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { expect, test, vi } from "vitest";
import { call, clientOf, post, SHOP, serveHttp, shop, textOf, YES } from "./support/serving.ts";
import { NOVA, workspace } from "./support/workspace.ts";

const LIBRARY = new URL("../dist/index.js", import.meta.url);
const resultOf = async (url, params) => (await (await post(url, "tools/call", params)).json()).result;
const latestRun = async (work) => JSON.parse((await work.nova("runs", "--json")).stdout)[0];

test("over HTTP the caller cannot approve: the operator does, once, and the caller collects", async () => {
  const { work, writes } = await shop();
  const { url } = await serveHttp(work, "shop.ts:bot");
  const client = await clientOf(url, { onForm: () => YES });
  const paused = await call(client, "Shop_bot", { input: "refund SECRET7" });
  const { run } = paused.structuredContent;
  expect([paused.isError, textOf(paused)]).toEqual([
    true,
    expect.stringContaining(`run ${run} waits for approval of refund`),
  ]);
  expect(JSON.stringify(paused)).not.toContain("SECRET7");

  // A local client is given the pause's state. Sent over HTTP, even that approves nothing.
  const local = await clientOf([work, "shop.ts:bot"], { onForm: () => YES });
  const { requestState } = await local.callTool({ name: "Shop_bot", arguments: { run } }, { allowInputRequired: true });
  const forged = await resultOf(url, { name: "Shop_bot", requestState, inputResponses: { answer: YES } });
  expect([typeof requestState, forged.isError, writes()]).toEqual(["string", true, []]);

  const both = await Promise.all([1, 2].map(() => work.nova("resume", run, "--approve", "--json")));
  expect(both.map(({ code }) => code).sort()).toEqual([0, 2]);
  expect(JSON.parse(both.find(({ code }) => code === 0).stdout)).toBe("Refunded.");
  expect([textOf(await call(client, "Shop_bot", { run })), writes()]).toEqual(["Refunded.", ["refund SECRET7"]]);
});

test("an approval that is sent again and again, to two servers at once, runs its tool once", async () => {
  const { work, writes } = await shop({ policy: { callerApproves: true } });
  const urls = await Promise.all([1, 2].map(async () => (await serveHttp(work, "shop.ts:orders")).url));
  const request = { name: "refund", arguments: { order: "A1" } };
  const { requestState } = await resultOf(urls[0], request);
  const approve = (url) => resultOf(url, { ...request, requestState, inputResponses: { answer: YES } });
  const results = [...(await Promise.all([...urls, ...urls].map(approve))), await approve(urls[0])];
  expect([results.map(textOf), writes()]).toEqual([Array(5).fill("Refunded."), ["refund A1"]]);
});

test("an approval followed by a kill is not run again, by the same approval or without asking", async () => {
  const { work, writes } = await shop({ policy: { callerApproves: true } });
  const request = { name: "refund", arguments: { order: "A1" } };
  const first = await serveHttp(work, "shop.ts:orders");
  const { requestState } = await resultOf(first.url, request);
  const approval = { ...request, requestState, inputResponses: { answer: YES } };
  work.write({ "die-in-refund": "" });
  await expect(resultOf(first.url, approval)).rejects.toThrow();
  await first.running;
  expect((await latestRun(work)).status).toBe("interrupted");

  const { url } = await serveHttp(work, "shop.ts:orders");
  for (const _ of [1, 2])
    expect((await resultOf(url, approval)).inputRequests.answer.params.message).toContain("cut short");
  expect((await work.nova("resume", (await latestRun(work)).id, "--deny")).code).toBe(1);
  expect(writes()).toEqual(["refund A1"]);
});

test("a kill after each step of a chain repeats no finished write", async () => {
  const { work, writes } = await shop();
  const points = ["after-a", "after-parallel", "after-loop-1", "after-loop-2", "after-refund"];
  work.write(Object.fromEntries(points.map((point) => [`die-${point}`, ""])));
  await expect(call(await clientOf([work, "shop.ts:steps"]), "steps", { input: "A1" })).rejects.toThrow();
  const { id } = await latestRun(work);
  const seen = [writes().length];
  for (const flags of [[], [], [], [], ["--approve"], []])
    seen.push([(await work.nova("resume", id, ...flags)).code, writes().length]);
  expect(seen).toEqual([1, [null, 3], [null, 4], [null, 5], [3, 5], [null, 6], [0, 6]]);
  expect(writes()).toEqual(["a", "b", "c", "loop 1", "loop 2", "refund A1"]);
});

const program = (last) => `
  import { appendFileSync } from "node:fs";
  import { asMcpServer, chain } from "${LIBRARY}";
  const send = chain({ name: "send", description: "Sends.", async run(input, context) {
    await context.step("draft", () => appendFileSync("writes", "draft\\n"));
    return input + " " + (await context.ask("Sign as?"));
  } });
  ${last}`;

test("nova resume finds a program's chain, and does not start the program's own work again", async () => {
  const { work, writes } = await shop();
  work.write({ "main.mjs": program('console.log((await send.run("Hi")).run); appendFileSync("writes", "end\\n");') });
  const [one, two] = [(await work.node("main.mjs")).stdout.trim(), (await work.node("main.mjs")).stdout.trim()];
  expect(await work.nova("resume", one, "--input", "Ann")).toMatchObject({ code: 0, stdout: "Hi Ann\n" });
  expect(writes()).toEqual(["draft", "end", "draft", "end"]);

  rmSync(path.join(work.cwd, "main.mjs"));
  work.write({ "moved.mjs": program("export { send };") });
  expect(await work.nova("resume", two, "--input", "Bo")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--agent"),
  });
  expect((await work.nova("resume", two, "--input", "Bo", "--agent", "shop.ts:bot")).stderr).toContain("does not have");
  expect((await work.nova("resume", two, "--input", "Bo", "--agent", "moved.mjs:send")).stdout).toBe("Hi Bo\n");
});

test("a program that serves itself can be resumed, and can be served by the command too", async () => {
  const { work } = await shop();
  work.write({ "main.mjs": program('export { send }; await asMcpServer(send, { toolName: "post" }).run();') });
  work.write({
    "../home/nova.json": JSON.stringify({
      mcpServers: { own: { command: process.execPath, args: ["main.mjs"], env: work.env } },
    }),
  });
  const { stderr } = await work.nova("call", "own__post", '{ "input": "Hi" }');
  const { id, origin } = JSON.parse((await work.nova("runs", "--json")).stdout).find(({ tool }) => tool === "send");
  expect([stderr, origin.options.file]).toEqual([expect.stringContaining(id), path.join(work.cwd, "main.mjs")]);
  expect((await work.nova("resume", id, "--input", "Ann")).stdout).toBe("Hi Ann\n");
  expect(textOf(await call(await clientOf([work, "main.mjs:send"]), "send", { run: id }))).toBe("Hi Ann");
});

test("a pause that cannot be stored says so", async () => {
  const { work, writes } = await shop();
  work.write({ "../home/runs.db/in-the-way": "" });
  const result = await call(await clientOf([work, "shop.ts:orders"]), "refund", { order: "A1" });
  expect([result.isError, textOf(result), writes()]).toEqual([
    true,
    expect.stringContaining("pause could not be stored"),
    [],
  ]);
});

test("a package's chain is served, and resumed from another folder", async () => {
  const { work, writes } = await shop();
  work.write({
    "node_modules/@acme/shop/package.json": '{ "name": "@acme/shop", "type": "module", "exports": "./index.js" }',
    "node_modules/@acme/shop/index.js": SHOP.replace("nova-agent", LIBRARY),
  });
  const { run } = (await call(await clientOf([work, "@acme/shop:steps"]), "steps", { input: "A1" })).structuredContent;
  const elsewhere = { cwd: path.dirname(work.cwd), env: { NOVA_HOME: "home" } };
  const { stdout } = await promisify(execFile)(process.execPath, [NOVA, "resume", run, "--approve"], elsewhere);
  expect([stdout, writes().at(-1)]).toEqual(["All done.\n", "refund A1"]);
});

test("the command that a pause prints answers that pause alone", async () => {
  const work = workspace({
    "twice.mjs": `import { chain } from "${LIBRARY}";
      export const twice = chain({ name: "twice", description: "Asks twice.",
        run: async (_, context) => [await context.confirm("One?"), await context.confirm("Two?")] });`,
  });
  const paused = await call(await clientOf([work, "twice.mjs:twice"]), "twice", { input: "go" });
  const command = /nova (resume \S+ --approve --at [\w-]+)/.exec(textOf(paused))[1].split(" ");
  expect((await work.nova(...command)).code).toBe(3);
  expect(await work.nova(...command)).toMatchObject({ code: 2, stderr: expect.stringContaining("has been answered") });
  expect((await latestRun(work)).status).toBe("paused");
});

test("a run stays paused when the shell that approves it cannot reach its model", async () => {
  const { work, writes } = await shop();
  const { url } = await serveHttp(work, "shop.ts:bot");
  const { run } = (await call(await clientOf(url), "Shop_bot", { input: "refund A1" })).structuredContent;
  work.write({ "../home/nova.json": "{}" });
  expect(await work.nova("resume", run, "--approve")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("openai-compatible"),
  });
  expect([(await latestRun(work)).status, writes()]).toEqual(["paused", []]);
});

test("nova runs --cancel ends another process's run for good, and leaves a finished one alone", async () => {
  const { work, writes } = await shop({ replyWithinMs: 200, policy: { callerApproves: false } });
  const client = await clientOf([work, "shop.ts:slow"]);
  const start = async (input) => (await call(client, "slow", { input })).structuredContent.run;
  const [run, other] = [await start("A1"), await start("plain")];
  expect(await work.nova("runs", run, "--cancel")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Cancelled"),
  });
  work.write({ go: "" });
  const collected = async (id) => textOf(await call(client, "slow", { run: id }));
  await vi.waitFor(async () => expect(await collected(run)).toBe("The operator cancelled this run."), 20_000);
  expect([(await work.nova("resume", run)).code, writes()]).toEqual([2, []]);
  await vi.waitFor(async () => expect(await collected(other)).toBe("Done."), 20_000);
  expect(await work.nova("runs", other, "--cancel")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("it is done"),
  });
});
