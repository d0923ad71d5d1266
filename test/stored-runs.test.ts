// fixtures/runs-1.db was written by format 1, with its working folder changed to ".". It must open in every later release.
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { call, clientOf, shop, textOf } from "./support/serving.ts";

test("a run log of format 1 opens whole; a damaged or newer one is named, and left as it is", async () => {
  const { work, writes, requests } = await shop();
  const file = path.join(work.env.NOVA_HOME, "runs.db");
  cpSync(new URL("fixtures/runs-1.db", import.meta.url), file);
  const runs = JSON.parse((await work.nova("runs", "--json")).stdout);
  expect(runs.map(({ tool, status }) => `${tool} ${status}`)).toEqual([
    "steps paused",
    "Shop bot! paused",
    "Shop bot! done",
  ]);
  const [chain, agent] = runs;
  expect(await work.nova("resume", chain.id, "--approve", "--agent", "shop.ts:steps")).toMatchObject({
    stdout: "All done.\n",
  });
  const client = await clientOf([work, "shop.ts:bot"], { onForm: () => ({ action: "accept" }) });
  expect(textOf(await call(client, "Shop_bot", { run: agent.id }))).toBe("Refunded.");
  // Only what was still to do is done, and the model is sent the earlier turn.
  expect([writes(), requests.length]).toEqual([["refund B2", "refund A1"], 1]);
  expect(JSON.stringify(requests[0].messages)).toContain("Order A1");
  await client.close();

  const altered = (sql) => () => {
    const database = new DatabaseSync(file);
    database.exec(sql);
    database.close();
  };
  for (const [harm, message] of [
    [altered("UPDATE runs SET input = '{'"), "is damaged in the run log"],
    [altered("PRAGMA user_version = 2"), "written by a newer Nova"],
    [() => work.write({ "../home/runs.db": "Not a database. ".repeat(500) }), "Move it away"],
  ]) {
    harm();
    const before = readFileSync(file);
    expect(await work.nova("runs")).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    expect(readFileSync(file).equals(before)).toBe(true);
  }
});
