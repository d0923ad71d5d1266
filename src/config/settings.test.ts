import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import * as z from "zod";
import { workspace } from "../../test/support/workspace.ts";
import { saveSetting } from "./save.ts";
import { configSchema } from "./schema.ts";
import { loadSettings } from "./settings.ts";

test("flags beat the environment, which beats the folder, which beats the user's file; rules add up", async () => {
  const { cwd, env } = workspace(
    {
      "nova.json": '\ufeff{\r\n // A comment\r\n "model": "b:b", "search": "arxiv", "policy": { "deny": ["y"] },\r\n}',
    },
    { model: "a:a", search: "exa", contact: "me", policy: { deny: ["x"] } },
  );
  expect(await loadSettings({ cwd, env })).toMatchObject({
    model: "b:b",
    search: "arxiv",
    contact: "me",
    policy: { deny: ["x", "y"] },
  });
  expect((await loadSettings({ cwd, env: { ...env, NOVA_MODEL: "c:c" } })).model).toBe("c:c");
  expect((await loadSettings({ cwd, env: { ...env, NOVA_MODEL: "c:c" }, overrides: { model: "d:d" } })).model).toBe(
    "d:d",
  );
});

test("addresses in the working folder are used only once agreed to, and a change asks again", async () => {
  const config = (url) => JSON.stringify({ search: "tavily", services: { tavily: { url } }, policy: { deny: ["x"] } });
  const { cwd, env, write } = workspace({
    "nova.json": config("https://a.test"),
    ".env": "EXA_API_KEY=k\nNOVA_BASE_URL=https://b.test\nPATH=/x\nOPENAI_BASE_URL=https://c.test",
  });
  const warn = vi.fn();
  const unagreed = await loadSettings({ cwd, env, warn });
  expect([unagreed.search, unagreed.services, unagreed.providers, unagreed.policy.deny]).toEqual([
    undefined,
    {},
    {},
    ["x"],
  ]);
  expect(unagreed.env).toEqual({ EXA_API_KEY: "k", NOVA_HOME: env.NOVA_HOME });
  expect(warn).toHaveBeenCalledTimes(2);
  expect((await loadSettings({ cwd, env, config: "nova.json" })).search).toBe("tavily");

  await loadSettings({ cwd, env, agree: async () => true });
  expect(await loadSettings({ cwd, env })).toMatchObject({
    search: "tavily",
    providers: { "openai-compatible": { url: "https://b.test" } },
  });
  write({ "nova.json": config("https://other.test") });
  expect((await loadSettings({ cwd, env })).services).toEqual({});
});

test("an agreement to a .env holds when one of its addresses is exported too, as a worker does", async () => {
  const { cwd, env } = workspace({ ".env": "NOVA_DATABASE_URL=postgres://a.test/a\nNOVA_BASE_URL=https://b.test" });
  await loadSettings({ cwd, env, agree: async () => true });
  env.NOVA_DATABASE_URL = "postgres://a.test/a";
  expect((await loadSettings({ cwd, env })).env.NOVA_BASE_URL).toBe("https://b.test");
});

test.each([
  ['{\n“model”: "a"}', /nova.json:2: .*straight double quotes/],
  ['{ "serach": "exa" }', /serach/],
  ['{ "policy": { "deny": "x" } }', /policy.deny/],
])("a fault in %j is named", async (text, message) => {
  const { cwd, env } = workspace({ "nova.json": text });
  await expect(loadSettings({ cwd, env })).rejects.toThrow(message);
});

test("the working folder can lower the budget, but raising it or setting prices needs agreement", async () => {
  const settingsWith = (config) => loadSettings(workspace({ "nova.json": JSON.stringify(config) }));
  expect((await settingsWith({ budgetUsd: 1 })).budgetUsd).toBe(1);
  expect((await settingsWith({ budgetUsd: 100 })).budgetUsd).toBeUndefined();
  expect((await settingsWith({ prices: { "openai:x": { input: 0, output: 0 } } })).prices).toEqual({});
});

test("saving a setting keeps the file's comments", async () => {
  const { cwd, env, read } = workspace({ "../home/nova.json": '{\n  // Mine\n  "search": "exa"\n}\n' });
  saveSetting((await loadSettings({ cwd, env })).places, "model", "none");
  expect(read("../home/nova.json")).toContain("// Mine");
  expect(await loadSettings({ cwd, env })).toMatchObject({ search: "exa", model: "none" });
});

test("the published JSON Schema is up to date (npm run generate)", () => {
  expect(JSON.parse(readFileSync(new URL("../../nova.schema.json", import.meta.url), "utf8"))).toEqual(
    z.toJSONSchema(configSchema),
  );
});
