import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { FACTS } from "./support/research.ts";
import { startSearch } from "./support/search.ts";
import { call, clientOf, textOf } from "./support/serving.ts";
import { page, startSite } from "./support/site.ts";
import { workspace } from "./support/workspace.ts";

async function compact(config = {}) {
  const site = await startSite({ "/k": { body: page("Kombucha", FACTS.kombucha), delayMs: 300 } });
  const search = await startSearch("tavily", () => [
    { url: `${site.url}/k`, title: "Kombucha", snippet: FACTS.kombucha },
  ]);
  const work = workspace({}, { allowHosts: [site.host], services: { tavily: { url: search.url } }, ...config });
  return { work, search, url: `${site.url}/k`, client: await clientOf([work, "--compact"]) };
}

test("a question is researched, followed, searched and read, with nothing in the working folder", async () => {
  const { work, url, client } = await compact({ replyWithinMs: 200 });
  const data = async (name, input) => (await call(client, name, input)).structuredContent;
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(["research", "follow_research", "search_sources", "read_source"]);
  const { run, message } = await data("research", { question: "What does kombucha fermentation rely on?" });
  expect(message).toContain(`follow_research with "run": "${run}"`);
  const { sections } = await vi.waitUntil(
    () => data("follow_research", { run }).then((found) => found.sections && found),
    30_000,
  );
  expect(sections[0].quotes[0].text).toBe(FACTS.kombucha);

  const [hit] = await vi.waitUntil(async () => (await data("search_sources", { run, query: "kombucha" })).hits, 30_000);
  expect(hit.origin).toBe(url);
  expect((await data("read_source", { run, source: hit.source })).text).toContain(FACTS.kombucha);
  expect(textOf(await call(client, "read_source", { run, source: "../../article_guideline" }))).toContain("no source");
  expect(textOf(await call(client, "search_sources", { run: "guess", query: "tea" }))).toContain("no such run");
  expect(readdirSync(work.cwd)).toEqual([]);
});

test("a brief is read without searching, and can wait for the operator", async () => {
  const { work, url, search, client } = await compact({ policy: { ask: ["create_research_file"] } });
  expect(textOf(await call(client, "research", {}))).toContain("either a question or a brief");
  const { run } = (await call(client, "research", { brief: `## Kombucha fermentation\n\n${url}` })).structuredContent;
  expect((await work.nova("resume", run, "--approve")).stdout).toContain(FACTS.kombucha);
  expect([textOf(await call(client, "follow_research", { run })), search.requests]).toEqual([
    expect.stringContaining(FACTS.kombucha),
    [],
  ]);
});
