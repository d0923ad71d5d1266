import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { FACTS, TEA } from "./support/research.ts";
import { page, startSite } from "./support/site.ts";
import { NOVA, workspace } from "./support/workspace.ts";

const PARAMETERS = {
  extract_guidelines_urls: [],
  process_local_files: [],
  scrape_and_clean_other_urls: ["concurrency_limit"],
  process_github_urls: [],
  transcribe_youtube_urls: [],
  generate_next_queries: ["n_queries"],
  run_perplexity_research: ["queries"],
  select_research_sources_to_keep: [],
  select_research_sources_to_scrape: ["max_sources"],
  scrape_research_urls: ["concurrency_limit"],
  create_research_file: [],
};
const inTea = (name, more = {}) => ({ name, arguments: { research_directory: "tea", ...more } });

async function oldClient({ cwd, env }) {
  const client = new OldClient({ name: "test", version: "1.0.0" });
  await client.connect(new OldTransport({ command: process.execPath, args: [NOVA, "serve"], cwd, env }));
  onTestFinished(() => client.close());
  return client;
}

/** A brief with a quick page, and one that answers only when it is let. */
async function slowPage(config = {}) {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const state = { dropped: false };
  const site = await startSite({
    "/quick": page("Quick", FACTS.oxidation),
    "/slow": async (_, response) => {
      response.on("close", () => Object.assign(state, { dropped: !response.writableEnded }));
      await released;
      return page("Slow", FACTS.matcha);
    },
  });
  const work = workspace(
    { "tea/article_guideline.md": `## Matcha\n\n${site.url}/quick ${site.url}/slow` },
    { allowHosts: [site.host], ...config },
  );
  return { work, site, release, state };
}

test.each([
  ["2026-07-28", (work) => work.serve([], "auto")],
  ["2025-11-25", (work) => work.serve([], "legacy")],
  ["the first SDK", oldClient],
])("a client of %s finds 11 tools, 2 resources and 1 prompt", async (era, connect) => {
  const work = workspace(TEA);
  work.env.DATABASE_URL = "postgres://user:hunter2@db.test/main";
  const client = await connect(work);
  if (/^\d/.test(era)) expect(client.getNegotiatedProtocolVersion()).toBe(era);
  const { tools } = await client.listTools();
  expect(tools.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties)])).toEqual(
    Object.entries(PARAMETERS).map(([name, more]) => [name, ["research_directory", ...more]]),
  );

  const uris = (await client.listResources()).resources.map(({ uri }) => uri);
  expect(uris).toEqual(["system://status", "system://memory"]);
  const [status, memory] = await Promise.all(
    uris.map(async (uri) => (await client.readResource({ uri })).contents[0].text),
  );
  expect(status).not.toMatch(/hunter2|db\.test/);
  expect(JSON.parse(memory).rss_mb).toBeGreaterThan(0);

  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(["full_research_instructions_prompt"]);
  const { text } = (await client.getPrompt({ name: "full_research_instructions_prompt" })).messages[0].content;
  expect(text).toMatch(new RegExp(Object.keys(PARAMETERS).join("[\\s\\S]*")));
  expect(text).toContain("quote its error");
  expect((await client.callTool(inTea("process_local_files"))).structuredContent).toMatchObject({
    status: "done",
    failures: [],
  });
});

test("a missing folder or a bad argument is an error result, and the server lives on", async () => {
  const work = workspace(TEA);
  const client = await work.serve();
  const missing = await client.callTool(inTea("create_research_file", { research_directory: "nowhere" }));
  expect(missing).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining(path.join(work.cwd, "nowhere")) }],
  });
  const bad = await client.callTool(inTea("generate_next_queries", { n_queries: "many" }));
  expect(bad).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("n_queries") }] });
  await expect(client.callTool(inTea("no_such_tool"))).rejects.toThrow("no_such_tool");
  expect((await client.callTool(inTea("extract_guidelines_urls"))).isError).toBeFalsy();
});

test("nothing to do, or no service, is skipped; succeeding with none is an error", async () => {
  const work = workspace({ "tea/article_guideline.md": '## Matcha\n\nhttps://youtu.be/abcdefghijk and "missing.md"' });
  const client = await work.serve();
  for (const [call, advice] of [
    [inTea("process_github_urls"), "no GitHub"],
    [inTea("transcribe_youtube_urls"), "yt-dlp"],
    [inTea("run_perplexity_research", { queries: ["matcha"] }), "--search tavily"],
    [inTea("scrape_research_urls"), "picked"],
  ]) {
    const reply = await client.callTool(call);
    expect([reply.isError, reply.structuredContent]).toMatchObject([
      undefined,
      { status: "skipped", message: expect.stringContaining(advice) },
    ]);
  }
  expect(await client.callTool(inTea("process_local_files"))).toMatchObject({
    isError: true,
    structuredContent: { failures: [{ item: "missing.md", reason: expect.stringContaining("no such file") }] },
  });
});

test("a long call reports progress, answers with what is done, and is joined by the next", async () => {
  const { work, site, release } = await slowPage({ replyWithinMs: 500 });
  const client = await work.serve();
  const messages = [];
  const call = async () =>
    (
      await client.callTool(inTea("scrape_and_clean_other_urls"), {
        onprogress: ({ message }) => messages.push(message),
      })
    ).structuredContent;
  await vi.waitFor(
    async () =>
      expect(await call()).toMatchObject({
        status: "running",
        done: [`${site.url}/quick`],
        message: expect.stringContaining("again"),
      }),
    20_000,
  );
  release();
  await sleep(300);
  expect(await vi.waitUntil(async () => (await call()).read, 20_000)).toHaveLength(2);
  expect(site.requests).toHaveLength(2);
  expect(messages[0]).toContain("started");
});

test("a cancelled call drops its requests, and keeps what it had read", async () => {
  const { work, site, release, state } = await slowPage();
  const client = await work.serve();
  const controller = new AbortController();
  const onprogress = ({ message }) => message.includes("quick: done") && controller.abort();
  await expect(
    client.callTool(inTea("scrape_and_clean_other_urls"), { signal: controller.signal, onprogress }),
  ).rejects.toThrow();
  await vi.waitUntil(() => state.dropped, 20_000);
  release();
  expect((await client.callTool(inTea("scrape_and_clean_other_urls"))).structuredContent.read).toHaveLength(2);
  expect(site.requests.filter(({ path }) => path === "/quick")).toHaveLength(1);
});

test("when stdin closes during a call, the server stops it and exits", async () => {
  const { work, site } = await slowPage();
  const running = work.nova("serve");
  const opening = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  for (const [id, method, params] of [
    [1, "initialize", opening],
    [2, "tools/call", inTea("scrape_and_clean_other_urls")],
  ]) {
    running.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  }
  await vi.waitUntil(() => site.requests.length === 2, 20_000);
  running.child.stdin.end();
  expect((await running).code).toBe(0);
  expect((await work.nova("runs")).stdout).toContain("cancelled");
});

test("the policy holds over MCP and in the workflow", async () => {
  const work = workspace(TEA, { policy: { deny: ["nova__process_github_*"], ask: ["create_research_file"] } });
  const client = await work.serve();
  expect((await client.listTools()).tools).toHaveLength(10);
  expect(await client.callTool(inTea("process_github_urls"))).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("denied") }],
  });

  const paused = await work.nova("research", "tea", "--json");
  expect([paused.code, paused.stderr]).toEqual([3, expect.stringContaining("process_github_urls: denied")]);
  expect(() => work.read("tea/research.md")).toThrow();
  const { run } = JSON.parse(paused.stdout);
  expect((await work.nova("runs", run)).stdout).toContain("Run create_research_file?");
  const codes = await Promise.all([1, 2].map(async () => (await work.nova("resume", run, "--approve")).code));
  expect(codes.sort()).toEqual([0, 2]);
  expect(work.read("tea/research.md")).toContain(FACTS.oxidation);
});
