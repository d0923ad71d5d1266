import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { started, usePostgres } from "./support/cluster.ts";
import { freePort, hasServers, query, startNginx } from "./support/postgres.ts";
import { clientOf, shop, textOf, YES } from "./support/serving.ts";

const postgres = usePostgres();

const RUNS = 200;
const CALLERS = 25;

test.skipIf(!hasServers)(
  "three replicas and two workers finish 200 runs that pause, while they are killed and the database crashes",
  { timeout: 300_000 },
  async () => {
    const { work, writes } = await shop({ policy: { callerApproves: true } });
    const database = await postgres().database();
    work.env.NOVA_DATABASE_URL = database;
    const ports = [await freePort(), await freePort(), await freePort()];
    const replica = (at) => started(work, "serve", "shop.ts:bot", "--transport", "http", "--port", `${ports[at]}`);
    const worker = () => started(work, "worker");
    const [replicas, workers] = await Promise.all([
      Promise.all([0, 1, 2].map(replica)),
      Promise.all([0, 1].map(worker)),
    ]);
    const balancer = await startNginx(ports);
    onTestFinished(balancer.stop);

    // As a person would, it looks at the books before it lets a refund that was cut short run again.
    const asked = { once: new Set(), again: new Set() };
    function onForm({ message }) {
      const [order] = /order-\d+/.exec(message);
      const isRepeat = message.includes("cut short");
      asked[isRepeat ? "again" : "once"].add(order);
      return isRepeat && writes().includes(`refund ${order}`) ? { action: "decline" } : YES;
    }
    const client = await clientOf(balancer.url, { onForm });
    const orders = Array.from({ length: RUNS }, (_, at) => `order-${at}`);
    const results = new Map();

    async function refund(order) {
      const _meta = { "nova/idempotency-key": crypto.randomUUID() };
      for (;;) {
        const result = await client
          .callTool({ name: "Shop_bot", arguments: { input: `refund ${order}` }, _meta })
          .catch(() => {});
        if (result && result.structuredContent?.status !== "running") return results.set(order, textOf(result));
        await sleep(100);
      }
    }
    const waiting = [...orders];
    const callers = Array.from({ length: CALLERS }, async () => {
      while (waiting.length > 0) await refund(waiting.shift());
    });

    const after = (finished) => vi.waitUntil(() => results.size >= finished, { timeout: 200_000, interval: 5 });
    async function replace(all, at, start) {
      await all[at].kill();
      all[at] = await start(at);
    }
    await after(10);
    work.write({ "die-in-refund": "" });
    const dead = () => workers.findIndex(({ child }) => child.signalCode);
    await vi.waitUntil(() => dead() >= 0, { timeout: 60_000 });
    await replace(workers, dead(), worker);
    for (const [finished, harm] of [
      [40, () => replace(replicas, 0, replica)],
      [70, () => postgres().crash(2000)],
      [100, () => Promise.all([replace(workers, 0, worker), replace(replicas, 1, replica)])],
      [130, () => Promise.all([replace(workers, 1, worker), replace(replicas, 2, replica)])],
    ]) {
      await after(finished);
      expect(results.size).toBeLessThan(RUNS);
      await harm();
    }
    await Promise.all(callers);

    for (const order of orders)
      expect(results.get(order)).toMatch(asked.again.has(order) ? /Refunded|denied by the user/ : /^Refunded\.$/);
    expect(writes().sort()).toEqual(orders.map((order) => `refund ${order}`).sort());
    expect([asked.once.size, asked.again.size > 0]).toEqual([RUNS, true]);
    expect(await query(database, "SELECT status, count(*)::int FROM nova.runs GROUP BY status")).toEqual([
      { status: "done", count: RUNS },
    ]);
  },
);
