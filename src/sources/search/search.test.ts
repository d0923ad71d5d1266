import { describe, expect, test } from "vitest";
import { startSearch } from "../../../test/support/search.ts";
import { redirect, startSite } from "../../../test/support/site.ts";
import { bareSettings, testSources } from "../../../test/support/sources.ts";
import { NotSetUpError } from "../../core/errors.ts";
import { chosenByKey, PROVIDERS } from "./providers.ts";

const KEYS = { PERPLEXITY_API_KEY: "pplx-secret", TAVILY_API_KEY: "tvly-secret", EXA_API_KEY: "exa-secret" };

async function open(provider, find, env = KEYS) {
  const service = await startSearch(provider, find);
  const sources = testSources({ env, services: { [provider]: { url: service.url } } });
  return { service, sources, search: (query, options) => sources.search(provider, query, options) };
}

describe.each(PROVIDERS)("%s", (provider) => {
  test("gives plain, distinct http(s) results in order", async () => {
    const { service, search } = await open(provider, () => [
      { url: "https://a.test/1", title: "A <b>kettle</b>\n", snippet: "Boils \x1b[31ma Vec<T>\n& more." },
      { url: "javascript:alert(1)", title: "No", snippet: "" },
      { url: "https://a.test/1?utm_source=x", title: "Again", snippet: "" },
      { url: "https://b.test/2", title: "", snippet: "Untitled." },
      { url: "https://c.test/3", title: "Over the limit", snippet: "" },
    ]);
    const { results } = await search("kettle boiling time", { limit: 2 });
    expect(results).toEqual([
      { url: "https://a.test/1", title: "A kettle", snippet: "Boils a Vec<T> & more." },
      { url: "https://b.test/2", title: "b.test", snippet: "Untitled." },
    ]);
    expect(service.queries).toEqual(["kettle boiling time"]);
  });

  test("gives nothing when nothing is found", async () => {
    const { search } = await open(provider, () => []);
    expect((await search("kettle")).results).toEqual([]);
  });

  test.each([
    [{ status: 429, headers: { "retry-after": "3600" } }, /rate limited.*60 minutes/],
    [{ body: "<html>Log in to the Wi-Fi</html>" }, /does not understand/],
    [{ json: {} }, /does not understand/],
    [{ status: 400, json: { detail: { error: "Bad query" } } }, /HTTP 400.*Bad query/],
  ])("never takes %j for an empty result", async (answer, message) => {
    const { search } = await open(provider, () => answer);
    await expect(search("kettle")).rejects.toThrow(message);
  });
});

test("dates, authors and costs are kept", async () => {
  const found = [{ url: "https://a.test/", title: "A", snippet: "B", date: "2024-03-09T00:00:00.000Z", author: "Ann" }];
  const { search } = await open("exa", () => found);
  expect(await search("kettle")).toMatchObject({ results: [{ date: "2024-03-09", author: "Ann" }], costUsd: 0.007 });
});

test("a wrong key is named, and never shown", async () => {
  const { search } = await open("perplexity", () => ({
    status: 401,
    json: { error: { message: "Bad: pplx-secret" } },
  }));
  await expect(search("kettle")).rejects.toThrow("(Bad: [key]). Check PERPLEXITY_API_KEY.");
});

test.each(["perplexity", "exa"])("%s without a key is not set up", async (provider) => {
  const { service, search } = await open(provider, () => [], {});
  await expect(search("kettle")).rejects.toThrow(NotSetUpError);
  expect(service.requests).toEqual([]);
});

test("Tavily works without a key, waits as its body says, and names the key at its cap", async () => {
  const cap = (seconds) => ({ status: 429, json: { error: { code: "cap", retry_after_seconds: seconds } } });
  const answers = [cap(1), [], cap(7200)];
  const { service, search } = await open("tavily", () => answers.shift(), {});
  expect(await search("kettle")).toEqual({ results: [] });
  expect(service.requests[1].at - service.requests[0].at).toBeGreaterThanOrEqual(990);
  await expect(search("kettle")).rejects.toThrow(/rate limited.*TAVILY_API_KEY/);
});

test("SearXNG explains a 403 and silent engines, and takes no operators from the query", async () => {
  const answers = [{ status: 403 }, { json: { results: [], unresponsive_engines: [["brave", "CAPTCHA"]] } }];
  const { service, search } = await open("searxng", () => answers.shift());
  await expect(search("!!g kettle :fr")).rejects.toThrow("JSON switched off");
  await expect(search("kettle")).rejects.toThrow("brave: CAPTCHA");
  expect(service.queries[0]).toBe("g kettle fr");
  await expect(testSources().search("searxng", "kettle")).rejects.toThrow(NotSetUpError);
});

test("a configured address may hold a path and a login", async () => {
  const site = await startSite({ "/searx/search": { json: { results: [] } } });
  await testSources({ services: { searxng: { url: `http://ann:p%40ss@${site.host}/searx/` } } }).search(
    "searxng",
    "tea",
  );
  expect(site.requests[0].headers.authorization).toBe(`Basic ${btoa("ann:p@ss")}`);
});

test("arXiv and Wikipedia are not asked for every word, and get no operators", async () => {
  const query = 'tool-use "agents" NOT ti:survey';
  const arxiv = await open("arxiv", () => []);
  await arxiv.search(query);
  expect(arxiv.service.requests[0].query.get("search_query")).toMatch(
    /^all:tool OR all:use OR all:agents OR .*all:survey$/,
  );
  const wikipedia = await open("wikipedia", () => []);
  await wikipedia.search(query);
  expect(Object.fromEntries(wikipedia.service.requests[0].query)).toMatchObject({
    gsrsearch: "tool use agents not ti survey",
    gsrqdprofile: "perfield_builder_relaxed",
  });
});

test("errors that arXiv and Wikipedia send as results are failures", async () => {
  const arxiv = await open("arxiv", () => [
    { url: "http://arxiv.org/api/errors#x", title: "Error", snippet: "bad start" },
  ]);
  await expect(arxiv.search("kettle")).rejects.toThrow("bad start");
  const wikipedia = await open("wikipedia", () => ({ json: { error: { code: "ratelimited", info: "Slow down" } } }));
  await expect(wikipedia.search("kettle")).rejects.toThrow(/rate limited.*"contact"/);
});

test("a service's address is allowed for that service alone, and its query follows no redirect elsewhere", async () => {
  const other = await startSite({});
  const { service, sources, search } = await open("exa", () => redirect(other.url, 307));
  await expect(search("kettle")).rejects.toThrow("redirects to");
  await expect(sources.read(`${service.url}/search`)).rejects.toThrow("private or local address");
  expect(other.requests).toEqual([]);
  expect(service.requests).toHaveLength(1);
});

test("a search key or SearXNG's address chooses a provider, and other keys do not", () => {
  expect(chosenByKey(bareSettings({ env: { PPLX_API_KEY: "k" } }))).toBe("perplexity");
  expect(chosenByKey(bareSettings({ services: { searxng: { url: "http://searx.test" } } }))).toBe("searxng");
  expect(chosenByKey(bareSettings({ env: { EXA_API_KEY: " ", GITHUB_TOKEN: "k" } }))).toBeUndefined();
});

test("an account at its limit, and a feed that lacks the results it counts, are failures that say so", async () => {
  const tavily = await open("tavily", () => ({ status: 432, json: { detail: { error: "Over the plan" } } }));
  await expect(tavily.search("kettle")).rejects.toThrow(/432 \(Over the plan\).*plan and credit/);
  const feed = "<feed><opensearch:totalResults>7</opensearch:totalResults></feed>";
  await expect((await open("arxiv", () => ({ body: feed }))).search("kettle")).rejects.toThrow("sent none");
});
