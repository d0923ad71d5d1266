import { readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { HOST_NAMES } from "../src/config/services.ts";
import { TEA } from "./support/research.ts";
import { workspace } from "./support/workspace.ts";

function withHome(files = {}) {
  const work = workspace(files);
  Object.assign(work.env, { HOME: work.cwd, USERPROFILE: work.cwd, APPDATA: work.cwd });
  return work;
}

test.each(HOST_NAMES)("%s gets an entry that starts the server from anywhere", async (host) => {
  const work = withHome(TEA);
  const { code, stdout } = await work.nova("install", host, "tea");
  expect(code).toBe(0);
  const file = /to (.*)\. Restart/.exec(stdout)[1];
  const called = await workspace().nova("call", "tea__search_tea", '{ "query": "oxidation" }', "--config", file);
  expect(called).toMatchObject({ code: 0, stdout: expect.stringContaining("theaflavins") });
});

test.each([
  [
    "zed",
    "my.json",
    '\ufeff// Mine\r\n{\r\n\t"theme": "dark", // Kept\r\n\t"context_servers": { "other": { "command": "x" }, "nova": { "command": "old", "env": { "MINE": "1" } } },\r\n}\r\n',
  ],
  [
    "codex",
    "my.toml",
    '# Mine\nmodel = "dark"\n\n[mcp_servers.nova]\ncommand = "old"\n\n[mcp_servers.nova.env]\nMINE = "1"\n\n# Kept\n[mcp_servers.other]\ncommand = "x"\n',
  ],
])("%s's file keeps its comments and other entries, and gets a backup; no key is written", async (host, file, text) => {
  const work = withHome({ [file]: text });
  Object.assign(work.env, {
    NOVA_MODEL: "google:gemini-flash-latest",
    GEMINI_API_KEY: "secret",
    EXA_API_KEY: "secret",
  });
  const { stderr } = await work.nova("install", host, "--file", file);
  const written = work.read(file);
  for (const kept of ["Mine", "Kept", "dark", "other", "MINE", "google:gemini-flash-latest", '"exa"'])
    expect(written).toContain(kept);
  expect(written).not.toMatch(/secret|"old"/);
  expect(work.read(`${file}.backup`)).toBe(text);
  expect(stderr).toContain(`GEMINI_API_KEY and EXA_API_KEY in ${path.join(work.env.NOVA_HOME, ".env")}`);
  expect((await work.nova("install", host, "--file", file)).stdout).toContain("already");
});

test("another server of the same name is not replaced", async () => {
  const text = '{ "mcpServers": { "tea": { "command": "kettle" }, "nova": { "url": "https://x.test" } } }';
  const work = withHome({ ...TEA, ".mcp.json": text });
  for (const target of ["tea", "research"]) {
    const { code, stderr } = await work.nova("install", "claude-code", target, "--project");
    expect([code, stderr, work.read(".mcp.json")]).toEqual([2, expect.stringContaining("--name"), text]);
  }
});

test("--print changes nothing, and a damaged file is left alone", async () => {
  const work = withHome({ ".mcp.json": "{ oops" });
  const { stdout } = await work.nova("install", "claude-code", "--project", "--print");
  expect(JSON.parse(stdout).mcpServers.nova).toMatchObject({ type: "stdio", command: process.execPath });
  expect(await work.nova("install", "claude-code", "--project")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(".mcp.json:1"),
  });
  expect([readdirSync(work.cwd), work.read(".mcp.json")]).toEqual([[".mcp.json"], "{ oops"]);
});

test("the compact server is given a root only if one was named", async () => {
  const printed = async (...flags) =>
    (await workspace().nova("install", "cursor", "--compact", "--print", ...flags)).stdout;
  expect(await printed()).toContain('"--compact"');
  expect(await printed()).not.toContain("--root");
  expect(await printed("--root", ".")).toContain("--root");
});
