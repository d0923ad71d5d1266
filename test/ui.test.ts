// What `nova ui` and `--html` promise, as far as that needs no browser.
import { once } from "node:events";
import { readdirSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { HttpAgent } from "@ag-ui/client";
import { expect, test } from "vitest";
import { usePostgres } from "./support/cluster.ts";
import { startModel } from "./support/model.ts";
import { hasServers } from "./support/postgres.ts";
import { FACTS, research, TEA } from "./support/research.ts";
import { page, startSite } from "./support/site.ts";
import { startUi } from "./support/ui.ts";
import { workspace } from "./support/workspace.ts";

const postgres = usePostgres();
const DATABASES = hasServers ? ["SQLite", "PostgreSQL"] : ["SQLite"];

const agentAt = ({ origin, headers }, route) => new HttpAgent({ url: `${origin}/api/${route}`, headers });

test("only its own page, with the token, is answered, and only about the folder that it serves", async () => {
  const work = workspace({ ...TEA, "other/article_guideline.md": "# Other\n" });
  symlinkSync(path.join(work.cwd, "other"), path.join(work.cwd, "tea", "link"), "junction");
  const { origin, headers, api, running } = await startUi(work, "tea");
  async function status(given) {
    const [response] = await once(get(`${origin}/api/research/desk`, { headers: given }), "response");
    return response.resume().statusCode;
  }
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await status({ ...headers, origin })).toBe(200);
  expect(await status({})).toBe(401);
  expect(await status({ authorization: "Bearer wrong" })).toBe(401);
  expect(await status({ ...headers, host: "rebound.example" })).toBe(403);
  for (const other of ["https://a.example", "http://127.0.0.1:1", "null"])
    expect(await status({ ...headers, origin: other })).toBe(403);
  for (const folder of ["../other", "link"])
    expect((await (await api(`research/desk?folder=${folder}`)).json()).error).toContain("outside the folder");
  expect((await api("research/verify", { draft: "a".repeat(4_000_001) })).status).toBe(413);

  const script = await fetch(`${origin}/app.js`);
  expect(script.headers.get("content-security-policy")).toMatch(/^default-src 'none';.*script-src 'self';/);
  expect(gzipSync(await script.text()).length).toBeLessThan(200_000);
  const taken = await work.nova("ui", "--port", new URL(origin).port);
  expect([taken.code, taken.stderr]).toEqual([2, expect.stringContaining("in use")]);
  running.child.kill("SIGINT");
  expect((await running).code).toBe(0);
});

test.each(DATABASES)(
  "on %s, AG-UI's own client follows a run to its pause, and the answer counts once",
  async (database) => {
    const work = workspace(TEA, { policy: { ask: ["create_research_file"] } });
    if (database === "PostgreSQL") work.env.NOVA_DATABASE_URL = await postgres().database();
    const ui = await startUi(work, "tea");
    const agent = agentAt(ui, "research/run");
    await agent.runAgent({ forwardedProps: { action: "research" } });
    expect(agent.messages.flatMap(({ toolCalls = [] }) => toolCalls.map((call) => call.function.name))).toContain(
      "process_local_files",
    );
    expect(agent.messages.map(({ content }) => content)).toContainEqual(
      expect.objectContaining({ item: "making.md", status: "done" }),
    );

    const [{ id }] = agent.pendingInterrupts;
    const follower = agentAt(ui, "runs/follow");
    await follower.runAgent({ forwardedProps: { id } });
    const answer = (mark) => ui.api("runs/answer", { id, mark, verdict: "approve" });
    expect((await (await answer("stale")).json()).error).toContain("has been answered");
    const both = await Promise.all([1, 2].map(() => answer(follower.state.waiting.mark)));
    expect(both.filter(({ ok }) => ok)).toHaveLength(1);
    expect(work.read("tea/research.md")).toContain(FACTS.oxidation);
  },
);

test("a run that is stopped goes on later", async () => {
  const routes = { "/slow": () => "handled" };
  const site = await startSite(routes);
  const work = workspace({
    ...TEA,
    "tea/article_guideline.md": `${TEA["tea/article_guideline.md"]}- ${site.url}/slow\n`,
  });
  const { api } = await startUi(work, "tea", "--allow-host", site.host);
  const events = await api("research/run", { threadId: "t", runId: "r", forwardedProps: { action: "research" } });
  await expect.poll(() => site.requests).toHaveLength(1);
  await api("research/stop", {});
  expect(await events.text()).toContain('"outcome":{"type":"cancelled"}');

  routes["/slow"] = page("Slow", FACTS.matcha);
  const [{ id }] = await (await api("runs")).json();
  expect(await (await api("runs/answer", { id })).json()).toEqual({});
  expect(work.read("tea/research.md")).toContain(FACTS.matcha);
});

test("a late denial does not set going a run that was approved elsewhere and then cut short", async () => {
  const work = workspace({
    "pay.mjs": `import { appendFileSync } from "node:fs";
import { chain } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
export const pay = chain({ name: "pay", description: "Pays.", async run(_, context) {
  await context.confirm("Pay?");
  appendFileSync("attempts", "x");
  process.kill(process.pid, "SIGKILL");
} });`,
    "start.mjs": 'import { pay } from "./pay.mjs"; await pay.run("a bill");',
  });
  await work.node("start.mjs");
  const ui = await startUi(work);
  const [{ id }] = await (await ui.api("runs")).json();
  const follower = agentAt(ui, "runs/follow");
  await follower.runAgent({ forwardedProps: { id } });
  await work.nova("resume", id, "--approve");

  const answer = await ui.api("runs/answer", { id, mark: follower.state.waiting.mark, verdict: "deny" });
  expect((await work.nova("resume", id, "--deny")).code).toBe(2);
  expect(work.read("attempts")).toBe("x");
  expect((await answer.json()).error).toContain("waits for no answer");
});

test("saving a brief keeps its line ends, and a copy of one that changed on disk meanwhile", async () => {
  const work = workspace({ "article_guideline.md": "\uFEFF# Tea\r\n" });
  const { api } = await startUi(work);
  const { brief } = await (await api("research/desk")).json();
  expect(brief.text).toBe("# Tea\n");
  work.write({ "article_guideline.md": "# Coffee\r\n" });
  const { copy } = await (await api("research/brief", { text: "# Green tea\n", base: brief.hash })).json();
  expect([work.read("article_guideline.md"), work.read(copy)]).toEqual(["# Green tea\r\n", "# Coffee\r\n"]);
  expect((await api("research/brief", { text: "# New\n", isNew: true })).status).toBe(400);
});

test("a search hit is not cut off within a link", async () => {
  const sentence = `Chests are lined with [foil](https://a.example/${"long/".repeat(80)}) against the damp.`;
  const work = workspace({ ...TEA, "tea/making.md": `# Making\n\n${sentence} ${FACTS.oxidation}\n` });
  await research(work);
  const { api } = await startUi(work, "tea");
  expect(await (await api("research/find", { query: "chests" })).json()).toMatchObject([{ text: sentence, line: 3 }]);
});

test("an export holds no key, path or unquoted text, and one that was edited is kept", async () => {
  const site = await startSite({ "/matcha": page("Matcha", FACTS.matcha) });
  const sources = `- "making.md"\n- "diary.md"\n- "lost.md"\n- ${site.url}/matcha?api_key=hush123456\n`;
  const work = workspace({
    ...TEA,
    "tea/article_guideline.md": `# Tea\n\n## Oxidation of leaves\n\n## Whisking matcha\n\n## Sources\n\n${sources}`,
    "tea/diary.md": "# Diary\n\nThe safe opens with 4711.\n",
  });
  await research(work, "--html", "--allow-host", site.host);
  const html = work.read("tea/research.html");
  expect(html).toContain(FACTS.matcha);
  for (const secret of ["hush123456", work.cwd, "The safe opens"]) expect(html).not.toContain(secret);

  const copies = () => readdirSync(path.join(work.cwd, "tea")).filter((name) => /^research\..+\.html$/.test(name));
  await research(work, "--html");
  expect(copies()).toEqual([]);
  work.write({ "tea/research.html": `${html}mine` });
  await research(work, "--html");
  expect(copies().map((name) => work.read(`tea/${name}`))).toEqual([`${html}mine`]);
});

test("nothing of a dropped source is exported, even while research.md cannot be written again", async () => {
  const work = workspace(TEA, (await startModel()).config);
  await research(work, "--model", "openai-compatible:small");
  work.write({ "../home/nova.json": JSON.stringify({ policy: { ask: ["create_research_file"] } }) });
  const ui = await startUi(work, "tea");
  const { sources } = (await (await ui.api("research/desk")).json()).dossier;
  const source = sources.find(({ origin }) => origin === "making.md").id;
  await agentAt(ui, "research/run").runAgent({ forwardedProps: { action: "drop", source } });
  const html = await (await ui.api("research/export")).json();
  expect([FACTS.temperature, FACTS.oxidation].map((fact) => html.includes(fact))).toEqual([true, false]);
});
