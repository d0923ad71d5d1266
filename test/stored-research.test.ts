// Each folder `research-N` in fixtures/ was written by a released Nova, and is never edited. Its sources came from
// loopback stand-ins, which are gone: whatever is read here is read from the folder.
import { cpSync, readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { research } from "./support/research.ts";
import { startSearch } from "./support/search.ts";
import { workspace } from "./support/workspace.ts";

const FIXTURES = path.join(import.meta.dirname, "fixtures");
const states = ({ sources }) => sources.map(({ id, origin, status, title }) => [id, origin, status, title]);

test.each(readdirSync(FIXTURES).filter((name) => name.startsWith("research-")))("%s opens whole", async (name) => {
  const search = await startSearch("perplexity", () => []);
  const work = workspace({}, { services: { perplexity: { url: search.url } } });
  work.env.PERPLEXITY_API_KEY = "pplx-secret";
  cpSync(path.join(FIXTURES, name), path.join(work.cwd, "tea"), { recursive: true });
  const stored = (file) => JSON.parse(work.read(`tea/.nova/${file}.json`));
  const before = { findings: stored("research"), search: stored("search"), dropped: stored("dropped") };

  const checked = JSON.parse((await work.nova("verify", "tea", "--json")).stdout);
  expect(checked.faults).toBe(0);
  expect(checked.quotes).toHaveLength(before.findings.sections.flatMap(({ quotes }) => quotes).length);
  expect((await work.nova("search", "tea", "bamboo", "chasen")).stdout).toContain("Matcha is whisked");

  const again = await research(work, "--rounds", "0");
  expect(again.backup).toBeUndefined();
  expect(states(again)).toEqual(
    expect.arrayContaining(states(before.findings).filter(([id]) => !id.includes("socks"))),
  );
  expect(again.sources.map(({ id }) => id)).not.toContain(before.dropped.sources[0].id);
  expect(again.sections.flatMap(({ gaps }) => gaps)).toEqual([]);

  const client = await work.serve();
  const queries = before.search.searches.map(({ query }) => query);
  const { structuredContent } = await client.callTool({
    name: "run_perplexity_research",
    arguments: { research_directory: "tea", queries },
  });
  expect([structuredContent.searches.length, search.queries]).toEqual([queries.length, []]);
  expect(stored("search").searches).toEqual(before.search.searches);
});
