import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { freePort } from "./support/postgres.ts";
import { startSite } from "./support/site.ts";
import { NOVA, workspace } from "./support/workspace.ts";

async function doctor(work, ...args) {
  const { code, stdout, stderr } = await work.nova("doctor", "--json", ...args);
  const said = JSON.parse(stdout).checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`]);
  return { code, all: stdout + stderr, ...Object.fromEntries(said) };
}

test("with nothing set up there is no problem, each lack says how to mend it, and nothing is written", async () => {
  const work = workspace();
  expect(await doctor(work)).toMatchObject({
    code: 0,
    Model: expect.stringMatching(/^off.*NOVA_MODEL/),
    Search: expect.stringMatching(/^off.*--search tavily/),
    YouTube: expect.stringMatching(/^off.*install yt-dlp/),
    "PDF, Office": expect.stringMatching(/^ok/),
  });
  expect((await work.nova("doctor")).stdout).toMatch(/^ok +Runs +SQLite/m);
  expect(existsSync(work.env.NOVA_HOME)).toBe(false);
});

test("what is set up wrongly is a problem, and no secret is shown", async () => {
  const ollama = await startSite({ "/v1/models": { json: { data: [{ id: "small:latest" }] } } });
  const leaky = `console.error("Bad key", process.env.SHOP_KEY, process.argv[1]); process.exit(1)`;
  const mcpServers = {
    own: { command: process.execPath, args: [NOVA, "serve"], env: { NOVA_HOME: `\${NOVA_HOME}` } },
    leaky: {
      command: process.execPath,
      args: ["-e", leaky, "--", "--token=hush-flag"],
      env: { SHOP_KEY: "hush-config" },
    },
  };
  const work = workspace({ ".env": "GITHUB_TOKEN=hush-github\n" }, { mcpServers, search: "exa" });
  Object.assign(work.env, {
    NOVA_MODEL: "ollama:large",
    OLLAMA_HOST: ollama.url,
    NOVA_DATABASE_URL: `postgres://nova:hush-database@127.0.0.1:${await freePort()}/nova`,
  });
  const found = await doctor(work);
  expect(found).toMatchObject({
    code: 1,
    Model: expect.stringMatching(/^problem.*ollama pull large/),
    Search: expect.stringMatching(/^problem.*EXA_API_KEY/),
    Runs: expect.stringMatching(/^problem.*ECONNREFUSED/),
    GitHub: expect.stringMatching(/^ok/),
    "Server own": "ok: 11 tools",
    "Server leaky": expect.stringMatching(/^problem.*Bad key/),
  });
  expect(found.all).not.toContain("hush");
  work.env.NOVA_MODEL = "ollama:small";
  expect((await doctor(work)).Model).toMatch(/^ok/);
});

test("a broken config, or one that has not been agreed to, is a problem", async () => {
  const work = workspace({ "nova.json": '{ "mcpServers": { "shop": { "command": "shop" } } }', "broken.json": "{" });
  expect(await doctor(work)).toMatchObject({ code: 1, Config: expect.stringContaining("not agreed to") });
  expect(await doctor(work, "--config", "broken.json")).toMatchObject({
    code: 1,
    Config: expect.stringContaining("broken.json"),
  });
});
