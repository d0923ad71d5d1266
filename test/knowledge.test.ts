import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { startModel } from "./support/model.ts";
import { page, startSite } from "./support/site.ts";
import { workspace } from "./support/workspace.ts";

const HANDBOOK = fileURLToPath(new URL("../examples/handbook", import.meta.url));
const QUESTION = "How long does a refund take?";
const result = async (running) => JSON.parse((await running).stdout);
const ids = (hits) => hits.map(({ id }) => id);

function manyFiles(files, sections) {
  const text = (file) =>
    Array.from(
      { length: sections },
      (_, at) => `## Part ${file} ${at}\n\nword${file}x${at} ${"Plain words fill this line. ".repeat(30)}`,
    ).join("\n\n");
  return Object.fromEntries(Array.from({ length: files }, (_, file) => [`docs/${file}.md`, text(file)]));
}

test("index reads only what changed, writes nothing in the folder, and lists what fails", async () => {
  const work = workspace({
    "docs/a.md": "# Tea\n\nGreen.",
    "docs/b.html": "<h1>Kettles</h1><p>They boil water.</p>",
    "docs/c.pdf": "%PDF-1.4 broken",
  });
  const first = await work.nova("index", "docs");
  expect(first).toMatchObject({ code: 0, stdout: expect.stringMatching(/2 chunks from 2 files[\s\S]*failed +c\.pdf/) });
  work.write({ "docs/a.md": "# Tea\n\nBlack." });
  expect(await result(work.nova("index", "docs", "--json"))).toMatchObject({ read: 1, failed: [{ path: "c.pdf" }] });
  expect(await result(work.nova("search", "docs", "boiling", "water", "--json"))).toEqual([
    {
      id: "kettles",
      path: "b.html",
      heading: "Kettles",
      text: expect.stringContaining("They boil"),
      score: expect.any(Number),
    },
  ]);
  expect(fs.readdirSync(path.join(work.cwd, "docs"))).toHaveLength(3);
  expect(await work.nova("search", "nowhere", "x")).toMatchObject({
    code: 2,
    stderr: "nova: nowhere: no such folder.\n",
  });
});

test("a kill while indexing, and then three processes at once, end in right answers", async () => {
  const work = workspace(manyFiles(120, 100));
  const killed = work.nova("index", "docs");
  const cache = path.join(work.env.NOVA_HOME, "cache", "knowledge");
  const isWriting = () =>
    expect(fs.readdirSync(cache).some((name) => fs.statSync(path.join(cache, name)).size > 1e6)).toBe(true);
  await vi.waitFor(isWriting, { timeout: 40_000, interval: 5 });
  killed.child.kill("SIGKILL");
  await killed;
  const found = await Promise.all(
    [0, 60, 119].map((file) => result(work.nova("search", "docs", `word${file}x99`, "--json"))),
  );
  expect(found.map(([hit]) => hit.id)).toEqual(["part-0-99", "part-60-99", "part-119-99"]);
  expect(await result(work.nova("index", "docs", "--json"))).toMatchObject({ chunks: 12_000, read: 0 });
});

test("a research folder is searched by its gathered sources, and not by its report", async () => {
  const site = await startSite({ "/m": page("Matcha", "Matcha is ground from shaded leaves on granite mills.") });
  const work = workspace(
    { "tea/article_guideline.md": `## Matcha\n\n${site.url}/m "notes.md"`, "tea/notes.md": "Matcha froths." },
    { allowHosts: [site.host] },
  );
  await work.nova("research", "tea");
  const hits = await result(work.nova("search", "tea", "matcha", "--json"));
  expect(hits.map((hit) => hit.path).sort()).toEqual([expect.stringMatching(/^\.nova\/sources\//), "notes.md"]);
});

test.each(["auto", "legacy"])("the handbook is served with its tools, template and prompt (%s)", async (mode) => {
  const client = await workspace().serve([HANDBOOK], mode);
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["search_handbook", "read_handbook"]);
  expect(ids((await call("search_handbook", { query: QUESTION, limit: 2 })).hits).sort()).toEqual([
    "refund-timing",
    "refund-window",
  ]);
  expect(ids((await call("read_handbook", { id: "refund-window" })).chunks)).toEqual([
    "failed-payments",
    "refund-window",
    "refund-timing",
  ]);
  expect(await client.callTool({ name: "read_handbook", arguments: { id: "none" } })).toMatchObject({ isError: true });

  const [{ uriTemplate: uri }] = (await client.listResourceTemplates()).resourceTemplates;
  const { completion } = await client.complete({
    ref: { type: "ref/resource", uri },
    argument: { name: "id", value: "refund" },
  });
  expect(completion.values).toEqual(["refund-timing", "refund-window"]);
  const { contents } = await client.readResource({ uri: uri.replace("{id}", "refund-window") });
  expect(contents[0].text).toContain("within 30 days");
  await expect(client.readResource({ uri: uri.replace("{id}", "100%") })).rejects.toThrow("not found");
  const { messages } = await client.getPrompt({ name: "answer_with_citations", arguments: { question: QUESTION } });
  expect(messages[0].content.text).toMatch(/search_handbook[\s\S]*How long/);
});

test("several folders are served beside research, in pages, and edits are noticed", async () => {
  const work = workspace({
    ...manyFiles(5, 50),
    "eu/docs/a b.md": "# 返金\n\nFortnight.",
    "eu/docs/c.md": "# 返金\n\nMonth.",
  });
  const client = await work.serve(["research", "docs", "eu/docs"]);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["create_research_file", "search_work_docs", "search_eu_docs"]));
  expect((await client.request({ method: "resources/list" })).resources).toHaveLength(102);
  const { resources } = await client.listResources();
  expect(new Set(resources.map(({ uri }) => uri)).size).toBe(254);
  expect((await client.readResource({ uri: resources.at(-2).uri })).contents[0].text).toContain("Fortnight");
  await expect(client.listResources({ cursor: "nonsense" })).rejects.toThrow("cursor");

  work.write({ "eu/docs/c.md": "# Kettles\n\nThey boil." });
  const { structuredContent } = await client.callTool({ name: "search_eu_docs", arguments: { query: "kettle" } });
  expect(ids(structuredContent.hits)).toEqual(["kettles"]);
});

test("ask keeps only the sentences that its passages bear out", async () => {
  const answer = [
    { text: "It takes 5 to 10 business days.", cites: ["refund-timing"] },
    { text: "It takes 99 days.", cites: ["refund-timing"] },
    { text: "It is instant.", cites: ["made-up"] },
  ];
  const model = await startModel(({ prompt }) => ({ answer: prompt.includes(QUESTION) ? answer : [] }));
  const work = workspace({}, model.config);
  expect((await work.nova("ask", HANDBOOK, QUESTION)).stdout).toMatch(/^\[refund-timing\].*\n +An approved refund/);
  work.env.NOVA_MODEL = "openai-compatible:test";
  expect(await work.nova("ask", HANDBOOK, QUESTION)).toMatchObject({
    stdout: "It takes 5 to 10 business days. [refund-timing]\n\n[refund-timing] billing.md: Billing > Refund timing\n",
    stderr: expect.stringContaining("Dropped 2 sentences"),
  });
  expect((await work.nova("ask", HANDBOOK, "Who signs a refund?")).stdout).toBe("The folder does not tell.\n");
  expect(await result(work.nova("ask", HANDBOOK, "zebra", "--json"))).toMatchObject({
    answer: null,
    usage: { calls: 0 },
  });
});

/** Speaks OpenAI's and Gemini's formats. A text's meaning is which of two subjects it touches. */
async function startEmbeddings() {
  const texts: string[] = [];
  const vectorOf = (text) => {
    texts.push(text);
    const subjects = [/refund|money/i.test(text), /backup|copies/i.test(text), /zebra/.test(text)].map(Number);
    return [...subjects, subjects.includes(1) ? 0 : 1];
  };
  const server = createServer(async (request, response) => {
    const { input, requests, content } = await json(request);
    const values = (one) => ({ values: vectorOf(one.parts[0].text) });
    const reply = input
      ? { data: input.map((text, index) => ({ index, embedding: vectorOf(text) })) }
      : { embeddings: requests?.map((one) => values(one.content)), embedding: content && values(content) };
    response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const at = { url: `http://127.0.0.1:${server.address().port}` };
  return { texts, config: { providers: { openai: at, google: at, ollama: at } } };
}

test("with an embedding model the search is hybrid; only new text is embedded, unless the model changes", async () => {
  const { texts, config } = await startEmbeddings();
  const work = workspace(
    { "docs/a.md": "# Guide\n\n## Refunds\n\nThirty days.\n\n## Backups\n\nNightly, by crontab." },
    config,
  );
  const search = async (query) => ids(await result(work.nova("search", "docs", query, "--json")));
  expect(await search("money")).toEqual([]);
  Object.assign(work.env, { OPENAI_API_KEY: "k", GEMINI_API_KEY: "k" });
  for (const model of ["openai:text-embedding-3-small", "google:gemini-embedding-001", "ollama:nomic-embed-text"]) {
    work.env.NOVA_EMBEDDING_MODEL = model;
    expect(await search("money")).toEqual(["refunds"]);
    expect(texts.splice(0)).toContain("# Guide\n\n## Refunds\n\nThirty days.");
  }
  work.write({ "docs/a.md": "# Guide\n\n## Refunds\n\nSixty days.\n\n## Backups\n\nNightly, by crontab." });
  expect(await search("copies")).toEqual(["backups"]);
  expect(texts).toEqual(["# Guide\n\n## Refunds\n\nSixty days.", "copies"]);
  expect(await search("crontab")).toEqual(["backups"]);
  expect(await search("zebra")).toEqual([]);
});

test("a local embedding model without its package says what to install", async () => {
  const work = workspace({}, { embeddingModel: "Xenova/all-MiniLM-L6-v2" });
  expect(await work.nova("search", HANDBOOK, "refund")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("npm install"),
  });
});

test("the library searches, and gives a tool", async () => {
  vi.stubEnv("NOVA_HOME", workspace().env.NOVA_HOME);
  const handbook = (await import("../dist/index.js")).knowledge(HANDBOOK, { embeddingModel: "none" });
  onTestFinished(() => handbook.close());
  expect(ids(await handbook.search("max_results"))).toEqual(["pagination"]);
  const tool = handbook.asTool();
  expect(tool).toMatchObject({ name: "search_handbook", effects: "read" });
  expect(ids((await tool.handle({ query: QUESTION, limit: 1 }, {})).hits)).toEqual(["refund-timing"]);
});
