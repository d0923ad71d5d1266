import { existsSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startTravelAgent } from "./support/a2a-agent.ts";
import { started, usePostgres } from "./support/cluster.ts";
import { freePort, hasServers, query, startNginx } from "./support/postgres.ts";
import { call, clientOf, serveHttp, shop, textOf, YES } from "./support/serving.ts";
import { startSite } from "./support/site.ts";
import { workspace } from "./support/workspace.ts";

const postgres = usePostgres();

const WAITING = `
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { asMcpServer, chain } from "nova-agent";

const write = (line) => appendFileSync("writes", line + "\\n");
export const waiting = chain({ name: "waiting", description: "Waits for a file.", async run(_, context) {
  context.signal.addEventListener("abort", () => write("stopped"));
  write("began");
  while (!existsSync("go")) await sleep(20, undefined, context);
  await context.step("pay", () => write("paid by " + process.pid));
  return "Done.";
} });
`;

async function team(config) {
  const made = await shop(config);
  made.work.write({ "waiting.ts": WAITING });
  made.work.env.NOVA_DATABASE_URL = await postgres().database();
  return { ...made, url: made.work.env.NOVA_DATABASE_URL };
}

const replicas = (count, work, ...args) => Promise.all(Array.from({ length: count }, () => serveHttp(work, ...args)));
const until = (isSo) => vi.waitUntil(isSo, { timeout: 50_000 });

describe.skipIf(!hasServers)("with PostgreSQL", () => {
  test("a task starts on one replica, is polled on a second and approved on a third", async () => {
    const { work, writes } = await team({ policy: { callerApproves: true } });
    const [servers, worker] = await Promise.all([replicas(3, work, "shop.ts:slow"), started(work, "worker")]);
    const [first, second, third] = servers.map(() => new TasksClientExtension());
    for (const [at, tasks] of [first, second, third].entries())
      await clientOf(servers[at].url, { extensions: [tasks], onForm: () => YES });
    const { taskId } = (await first.callTool({ name: "slow", arguments: { input: "A1" } })).task;
    servers[0].running.child.kill("SIGKILL");
    work.write({ go: "" });
    const [key] = Object.keys(await until(async () => (await second.get(taskId)).inputRequests));
    await Promise.all([third, second].map((tasks) => tasks.update(taskId, { [key]: YES })));
    expect(textOf((await second.waitFor(taskId, { pollIntervalMs: 50 })).result)).toBe("Refunded.");
    expect([writes(), existsSync(path.join(work.env.NOVA_HOME, "runs.db"))]).toEqual([["refund A1"], false]);
    expect(await worker.kill("SIGTERM")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`${taskId}  slow  done`),
    });
  });

  test("behind a balancer, a 2025 client keeps a conversation and collects what the operator approved elsewhere", async () => {
    const { work, writes, requests, url } = await team();
    const [servers] = await Promise.all([replicas(3, work, "shop.ts:bot"), started(work, "worker")]);
    const balancer = await startNginx(servers.map((server) => new URL(server.url).port));
    onTestFinished(balancer.stop);
    const client = await clientOf(balancer.url, { mode: "legacy" });
    const { conversation } = (await call(client, "Shop_bot", { input: "Hello" })).structuredContent;
    const { run } = (await call(client, "Shop_bot", { input: "refund A1", conversation })).structuredContent;
    expect(JSON.stringify(requests.at(-1).messages)).toContain("You said Hello");

    // The operator's machine has neither the module nor a model.
    const operator = workspace();
    operator.env.NOVA_DATABASE_URL = url;
    expect((await operator.nova("runs", "--paused")).stdout).toMatch(new RegExp(`^${run} .*paused`));
    expect(await operator.nova("resume", run, "--approve")).toMatchObject({ code: 0, stdout: "Refunded.\n" });
    expect([textOf(await call(client, "Shop_bot", { run })), writes()]).toEqual(["Refunded.", ["refund A1"]]);
    expect((await operator.nova("runs", "--prune", "0s")).stdout).toBe(
      "Deleted 2 runs, 1 conversation and 0 stored results.\n",
    );
  });

  test("a cancellation reaches the worker, from a request or from another replica", async () => {
    const { work, writes } = await team();
    const [[one, other]] = await Promise.all([replicas(2, work, "waiting.ts:waiting"), started(work, "worker")]);
    const request = new AbortController();
    const calling = (await clientOf(one.url)).callTool(
      { name: "waiting", arguments: { input: "Go" } },
      { signal: request.signal },
    );
    await until(() => writes().length === 1);
    request.abort();
    await expect(calling).rejects.toThrow();
    await until(() => writes().length === 2);

    const [here, there] = [new TasksClientExtension(), new TasksClientExtension()];
    await Promise.all([clientOf(one.url, { extensions: [here] }), clientOf(other.url, { extensions: [there] })]);
    await there.cancel((await here.callTool({ name: "waiting", arguments: { input: "Go" } })).task.taskId);
    await until(() => writes().length === 4);
    expect(writes()).toEqual(["began", "stopped", "began", "stopped"]);
  });

  test("a worker that stalls loses its run to another, and does no more of it when it wakes", async () => {
    const { work, writes } = await team();
    const [[{ url }], late] = await Promise.all([replicas(1, work, "waiting.ts:waiting"), started(work, "worker")]);
    const result = call(await clientOf(url), "waiting", { input: "Go" });
    await until(() => writes().length === 1);
    late.child.kill("SIGSTOP");
    work.write({ go: "" });
    const next = await started(work, "worker");
    expect(textOf(await result)).toBe("Done.");
    late.child.kill("SIGCONT");
    await until(() => /cancelled|back to the queue/.test(late.said()));
    expect(writes().filter((line) => line.startsWith("paid"))).toEqual([`paid by ${next.child.pid}`]);
    expect(JSON.parse((await work.nova("runs", "--json")).stdout)).toMatchObject([{ status: "done" }]);
  });

  test("a run waits for a worker and says so, is made once for one key, and keeps its server's rules", async () => {
    const { work, writes, url } = await team({ replyWithinMs: 300, policy: { deny: ["wipe"] } });
    const client = await clientOf((await serveHttp(work, "shop.ts:wiping")).url);
    const send = (key) =>
      client.callTool({ name: "wiping", arguments: { input: "Go" }, _meta: { "nova/idempotency-key": key } });
    const key = crypto.randomUUID();
    const [first, again] = [(await send(key)).structuredContent, (await send(key)).structuredContent];
    expect([first.progress, again.run]).toEqual([expect.stringContaining("nova worker"), first.run]);
    expect(textOf(await send("1"))).toContain("16 characters");

    // It has the module at another path, and none of the server's config.
    const machine = workspace({ "app.ts": work.read("shop.ts") });
    machine.env.NOVA_DATABASE_URL = url;
    await started(machine, "worker", "app.ts:wiping");
    await until(async () => (await send(key)).isError);
    expect([textOf(await send(key)), writes(), existsSync(path.join(machine.cwd, "writes"))]).toEqual([
      "wipe: denied by the policy.",
      [],
      false,
    ]);
  });

  test("a call that is sent again after its connection closed goes on with its run", async () => {
    const { work, writes } = await team();
    const [[{ url }]] = await Promise.all([replicas(1, work, "waiting.ts:waiting"), started(work, "worker")]);
    const [client, request] = [await clientOf(url), new AbortController()];
    const params = { name: "waiting", arguments: { input: "Go" }, _meta: { "nova/idempotency-key": "a".repeat(16) } };
    client.callTool(params, { signal: request.signal }).catch(() => {});
    await until(() => writes().includes("began"));
    request.abort();
    await until(() => writes().includes("stopped"));
    work.write({ go: "" });
    expect(textOf(await client.callTool(params))).toBe("Done.");
  });

  test("a run whose latest writes the database has lost fails, and does not hang or go on", async () => {
    const { work, writes, url } = await team({ replyWithinMs: 8000 });
    const [[server]] = await Promise.all([replicas(1, work, "waiting.ts:waiting"), started(work, "worker")]);
    const result = call(await clientOf(server.url), "waiting", { input: "Go" });
    await until(() => writes().includes("began"));
    // As after a failover to a standby that was behind.
    await query(url, "UPDATE nova.runs SET writes = -2");
    work.write({ go: "" });
    expect([textOf(await result), writes()]).toEqual([expect.stringContaining("has lost"), ["began", "stopped"]]);
  });

  test("a run that no worker can set up fails at its tenth try, with the reason", async () => {
    const { work, url } = await team();
    const result = call(await clientOf((await serveHttp(work, "waiting.ts:waiting")).url), "waiting", { input: "Go" });
    await until(async () => (await query(url, "UPDATE nova_queue.job SET retry_count = 9 RETURNING id")).length > 0);
    work.write({ "waiting.ts": "throw new Error('No such key');" });
    await started(work, "worker");
    expect(textOf(await result)).toMatch(/given up after 10 tries.*No such key/);
  });

  test("a run whose only worker has died says that there is none", async () => {
    const { work, writes } = await team({ replyWithinMs: 300 });
    const [[{ url }], worker] = await Promise.all([replicas(1, work, "waiting.ts:waiting"), started(work, "worker")]);
    const client = await clientOf(url);
    const { run } = (await call(client, "waiting", { input: "Go" })).structuredContent;
    await until(() => writes().includes("began"));
    await worker.kill();
    await expect
      .poll(async () => (await call(client, "waiting", { run })).structuredContent.progress, { timeout: 10_000 })
      .toContain("nova worker");
  });

  test.each([[[]], [["shop.ts:bot"]]])(
    "a worker in another folder has its own .env's keys and the server's root (targets: %j)",
    async (targets) => {
      const { work, url } = await team();
      const model = await startSite(() => ({ status: 400 }));
      work.write({ "shared/.keep": "" });
      const machine = workspace({ ".env": "NOVA_API_KEY=own", "shop.ts": work.read("shop.ts") });
      Object.assign(machine.env, { NOVA_DATABASE_URL: url, NOVA_BASE_URL: model.url });
      const [[server], worker] = await Promise.all([
        replicas(1, work, "shop.ts:bot", "--root", "shared"),
        started(machine, "worker", ...targets),
      ]);
      call(await clientOf(server.url), "Shop_bot", { input: "Hello" }).catch(() => {});
      await until(() => model.requests.length > 0 || worker.said().includes("try 1"));
      expect(model.requests[0]?.headers.authorization).toBe("Bearer own");
    },
  );

  test("a remote agent's task outlives a worker that loses the run, and ends when the run is cancelled", async () => {
    const { work, url } = await team({ policy: { allow: ["travel__*"] } });
    const travel = await startTravelAgent();
    travel.state.isHeld = true;
    work.write({
      "trip.ts": `import { chain, connect } from "nova-agent";
        const { tools } = await connect({ travel: { type: "a2a", url: "${travel.url}" } });
        export const trip = chain({ name: "trip", description: "Books.", run: (input, { call }) => call(tools[0], { input }) });`,
    });
    const [[server], worker] = await Promise.all([replicas(1, work, "trip.ts:trip"), started(work, "worker")]);
    const tasks = new TasksClientExtension();
    await clientOf(server.url, { extensions: [tasks] });
    const { taskId } = (await tasks.callTool({ name: "trip", arguments: { input: "Monday" } })).task;
    const polled = async () => {
      const before = travel.requests.length;
      await until(() => travel.cancelled.length > 0 || travel.requests.length > before + 4);
    };
    await polled();

    // As pg-boss does to the job of a worker that it has not heard from.
    await query(url, "UPDATE nova_queue.job SET state = 'retry'");
    await until(() => /cancelled|back to the queue|failed/.test(worker.said()));
    await polled();
    expect(travel.cancelled).toEqual([]);
    await tasks.cancel(taskId);
    await until(() => travel.cancelled.length === 1);
    expect(travel.heard).toEqual(["Monday"]);
  });

  test("a worker finds the chain of a program that serves itself, from any folder", async () => {
    const { work, writes, url } = await team();
    const port = await freePort();
    const serving = `await asMcpServer(waiting, { transport: "http", port: ${port} }).run();`;
    const library = JSON.stringify(new URL("../dist/index.js", import.meta.url).href);
    work.write({ go: "", "program.mjs": WAITING.replace('"nova-agent"', library) + serving });
    work.node("program.mjs");
    const elsewhere = workspace();
    elsewhere.env.NOVA_DATABASE_URL = url;
    const worker = await started(elsewhere, "worker");
    const client = await vi.waitFor(() => clientOf(`http://127.0.0.1:${port}/mcp`), 20_000);
    expect([textOf(await call(client, "waiting", { input: "Go" })), writes()]).toEqual([
      "Done.",
      ["began", `paid by ${worker.child.pid}`],
    ]);
  });

  test("workers take turns in a research folder, by a lock in the database that is waited for again if the wait is cut", async () => {
    const { work, url } = await team();
    const reply = Promise.withResolvers();
    const site = await startSite({ "/tea": () => reply.promise });
    work.write({
      "shared/tea/article_guideline.md": `# Tea\n\n## Steeping\n\nGreen tea steeps for two minutes: ${site.url}/tea\n`,
    });
    const worker = () => started(work, "worker", "--concurrency", "1");
    const [[one, other], ...workers] = await Promise.all([
      replicas(2, work, "--root", "shared", "--allow-host", site.host),
      worker(),
      worker(),
    ]);
    const [first, second] = await Promise.all([clientOf(one.url), clientOf(other.url)]);
    const input = { research_directory: "tea" };
    const reading = call(first, "scrape_and_clean_other_urls", input);
    await until(() => site.requests.length > 0);
    const writing = call(second, "create_research_file", input);
    const waiter = async () =>
      (await query(url, "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"))[0]?.pid;
    // A database that shuts down in good order ends the wait so.
    await query(url, "SELECT pg_terminate_backend($1, 5000)", await until(waiter));
    await Promise.race([writing, until(waiter)]);
    reply.resolve(
      `<title>Tea</title><p>${"Green tea steeps for two minutes, in water that is well off the boil. ".repeat(9)}</p>`,
    );
    expect((await Promise.all([reading, writing])).map(({ isError }) => isError)).toEqual([undefined, undefined]);
    expect(work.read("shared/tea/research.md")).toContain("well off the boil");
    await until(() => workers.every(({ said }) => said().includes("  done")));
  });

  test("a role needs only the right to create in its database, and is told so; an outage is told of once", async () => {
    const { work, url } = await team();
    await query(url, "CREATE ROLE plain LOGIN");
    work.env.NOVA_DATABASE_URL = url.replace("nova:", "plain:");
    const grant = /GRANT CREATE ON DATABASE \w+ TO/.exec((await work.nova("worker")).stderr)[0];
    await query(url, `${grant} plain`);
    const worker = await started(work, "worker");

    // Each of its eight slots meets an outage, many times.
    await query(url, "ALTER ROLE plain NOLOGIN");
    await query(url, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'plain'");
    await until(() => worker.said().includes("keeps trying"));
    await sleep(2500);
    expect(worker.said().match(/the database cannot be used/g)).toHaveLength(1);
  });
});

test("a database that is missing, misspelt or out of reach is named, without its password", async () => {
  const work = workspace();
  expect(await work.nova("worker")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Set NOVA_DATABASE_URL"),
  });
  for (const [url, code, message] of [
    ["mysql://nova:s3cret@127.0.0.1/nova", 2, "must look like postgres://"],
    [`postgres://nova:s3cret@127.0.0.1:${await freePort()}/nova`, 1, "ECONNREFUSED"],
  ]) {
    work.env.NOVA_DATABASE_URL = url;
    for (const command of [["worker"], ["runs"], ["serve", "--transport", "http", "--port", "0"]]) {
      const ended = await work.nova(...command);
      expect(ended).toMatchObject({ code, stderr: expect.stringContaining(message) });
      expect(ended.stderr).not.toContain("s3cret");
    }
  }
});
