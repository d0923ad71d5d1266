import { cpSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { estimateTokenCount } from "tokenx";
import { describe, expect, test, vi } from "vitest";
import { everySource, FACTS, research, TEA } from "./support/research.ts";
import { startSearch } from "./support/search.ts";
import { page, redirect, startSite } from "./support/site.ts";
import { workspace } from "./support/workspace.ts";

const firstQuotes = ({ sections }) => sections.map(({ quotes }) => quotes[0]?.text);
const briefWith = (...references) =>
  `# Tea\n\n## Oxidation of leaves\n\n## Sources\n\n${references.map((one) => `- ${one}\n`).join("")}`;

test("the example gives quotes for what its sources cover, and a gap for the rest", async () => {
  const work = workspace();
  const filter = (file) => !/\.nova|research.*\.md/.test(path.basename(file));
  cpSync(new URL("../examples/tool-use", import.meta.url), path.join(work.cwd, "tea"), { recursive: true, filter });
  const { sources, sections, stderr } = await research(work, "--strict");
  expect(sources).toHaveLength(6);
  expect(sections.map(({ title, quotes, gaps }) => [title, quotes.length > 0, gaps.length > 0])).toEqual([
    ["The tool-calling loop", true, false],
    ["Writing tool descriptions and schemas", true, false],
    ["When a tool call fails", true, false],
    ["Prompt injection through tool results", true, false],
    ["Fine-tuning small models with reinforcement learning", false, true],
  ]);
  expect(stderr).toContain("--search tavily");
  expect(stderr).toContain("--model");
  expect(stderr).not.toContain("\x1b");
  expect((await work.nova("verify", "tea/research.md")).code).toBe(0);
});

describe("a brief with every kind of source", () => {
  test("takes three search rounds, and gives the same evidence by command and by MCP", async () => {
    const { work, site, search } = await everySource();
    const result = await research(work);
    expect(search.queries).toHaveLength(3 + 2 + 1);
    expect(result.sections.flatMap(({ gaps }) => gaps)).toEqual([]);
    const [oxidation, temperature, matcha, timer, retries, ...found] = firstQuotes(result);
    expect([oxidation, temperature]).toEqual([FACTS.oxidation, FACTS.temperature]);
    expect(matcha).toContain(FACTS.matcha);
    expect(timer).toContain("def steep_timer");
    expect(retries).toContain("idempotency key");
    found.forEach((text, at) => void expect(text).toContain([FACTS.kombucha, FACTS.tariffs, FACTS.samovar][at]));
    expect(result.sections.slice(0, 5).map(({ quotes }) => quotes[0].link)).toEqual([
      "notes/making.md#L3",
      expect.stringContaining("/brewing#:~:text=Green%20tea%20is%20brewed%20at,boiling%20water%20makes%20it%20bitter."),
      "https://www.youtube.com/watch?v=abcdefghijk&t=30s",
      expect.stringMatching(/github.com\/leaf\/timer\/blob\/\w+\/timer.py.*#L1-L3$/),
      `${site.url}/paper#page=2`,
    ]);
    expect(result.sources.filter(({ status }) => status === "failed")).toMatchObject([
      { origin: `${site.url}/gone`, reason: expect.stringContaining("404") },
    ]);
    expect(site.requests.filter(({ path }) => /brewing|socks/.test(path))).toHaveLength(1);

    const report = work.read("tea/research.md");
    expect(report.match(/^## .*/gm).map((heading) => heading.slice(3))).toEqual([
      ...["Overview", "Evidence", "Sources", "Research Results", "Sources Scraped From Research Results"],
      ...["Code Sources", "YouTube Video Transcripts", "Additional Sources Scraped", "Local Files"],
    ]);
    expect(report).toMatch(/^1\. \*\*leaf\/timer\*\*/m);
    expect(report).not.toMatch(/Woollen|pplx-secret/);
    expect(await work.nova("verify", "tea/research.md")).toMatchObject({ code: 0 });

    work.write({
      "again/article_guideline.md": work.read("tea/article_guideline.md"),
      "again/notes/making.md": TEA["tea/making.md"],
    });
    const client = await work.serve();
    const call = async (name, more = {}) => {
      const reply = await client.callTool({ name, arguments: { research_directory: "again", ...more } });
      expect(reply.isError, JSON.stringify(reply)).toBeFalsy();
      return reply.structuredContent;
    };
    const lists = {
      github_urls: ["https://github.com/leaf/timer"],
      youtube_videos_urls: ["https://youtu.be/abcdefghijk"],
      other_urls: ["brewing", "paper", "gone"].map((name) => `${site.url}/${name}`),
      local_file_paths: ["notes/"],
    };
    expect(await call("extract_guidelines_urls")).toMatchObject({
      ...lists,
      research_directory: path.join(work.cwd, "again"),
    });
    expect(JSON.parse(work.read("again/.nova/guidelines_filenames.json"))).toMatchObject(lists);
    await Promise.all(
      ["process_local_files", "scrape_and_clean_other_urls", "process_github_urls", "transcribe_youtube_urls"].map(
        (name) => call(name),
      ),
    );
    for (let round = 0; round < 3; round++) {
      const { queries } = await call("generate_next_queries");
      expect(queries).toHaveLength(3 - round);
      await call("run_perplexity_research", { queries: queries.map(({ query }) => query) });
    }
    expect(await call("generate_next_queries")).toMatchObject({ status: "skipped", queries: [] });
    expect((await call("select_research_sources_to_keep")).dropped).toHaveLength(3);
    for (const name of ["select_research_sources_to_scrape", "scrape_research_urls", "create_research_file"])
      await call(name);
    expect(JSON.parse(work.read("again/.nova/research.json")).sections).toEqual(result.sections);
  });

  test("a second run fetches only what failed, and --refresh revalidates", async () => {
    const { work, site, github, search, ytDlp } = await everySource();
    await research(work);
    const report = work.read("tea/research.md");
    const videos = ytDlp.calls().length;
    for (const server of [site, github, search]) server.requests.length = 0;

    expect((await research(work)).usage.calls).toBe(0);
    expect([site, github, search].flatMap(({ requests }) => requests.map(({ path }) => path))).toEqual(["/gone"]);
    expect(ytDlp.calls()).toHaveLength(videos);
    expect(work.read("tea/research.md")).toBe(report);

    await research(work, "--refresh");
    expect(site.requests.find(({ path }) => path === "/brewing").headers["if-none-match"]).toBe('"1"');
    expect(search.requests).toEqual([]);
  });

  test("it waits out a 429 in round three", async () => {
    let refused = 0;
    const { work, search } = await everySource((_, round) =>
      round === 3 && refused++ === 0 ? { status: 429, headers: { "retry-after": "1" } } : undefined,
    );
    expect((await research(work)).sections.flatMap(({ gaps }) => gaps)).toEqual([]);
    expect(search.requests.at(-1).at - search.requests.at(-2).at).toBeGreaterThanOrEqual(950);
  });

  test("after a kill in round three, no finished search is paid for again", async () => {
    let running: ReturnType<typeof work.nova>;
    const { work, search } = await everySource(async (_, round) => {
      if (round === 3 && running.child.kill("SIGKILL")) await running;
    });
    running = work.nova("research", "tea");
    await running;
    expect(search.queries).toHaveLength(6);
    expect((await work.nova("runs")).stdout).toContain("interrupted");
    expect((await research(work)).sections.flatMap(({ gaps }) => gaps)).toEqual([]);
    expect(search.queries.slice(6)).toEqual([search.queries[5]]);
  });

  test("after kills at other moments, the next run finishes with the same evidence", async () => {
    const { work } = await everySource();
    work.write({
      "whole/article_guideline.md": work.read("tea/article_guideline.md"),
      "whole/notes/making.md": TEA["tea/making.md"],
    });
    const start = performance.now();
    const whole = JSON.parse((await work.nova("research", "whole", "--json")).stdout);
    const duration = performance.now() - start;
    for (const share of [0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7]) {
      const running = work.nova("research", "tea");
      await sleep(duration * share);
      running.child.kill("SIGKILL");
      await running;
    }
    expect((await research(work)).sections).toEqual(whole.sections);
    expect(readdirSync(path.join(work.cwd, "tea")).sort()).toEqual([
      ".nova",
      "article_guideline.md",
      "notes",
      "research.md",
    ]);
  });

  test("two runs at once take turns", async () => {
    const { work, search } = await everySource();
    const [first, second] = await Promise.all([research(work), research(work)]);
    expect(second.sections).toEqual(first.sections);
    expect(search.queries).toHaveLength(6);
  });

  test("Ctrl-C exits 130", async () => {
    const { work, search } = await everySource(() => new Promise(() => {}));
    const running = work.nova("research", "tea");
    await vi.waitUntil(() => search.queries.length > 0, 20_000);
    running.child.kill("SIGINT");
    expect((await running).code).toBe(130);
  });

  test("the budget stops paid searches, and the rest is written", async () => {
    const { work, search } = await everySource();
    const { usage } = await research(work, "--budget", "0.016");
    expect(search.queries).toHaveLength(2);
    expect(usage.costUsd).toBeLessThanOrEqual(0.016);
    expect(work.read("tea/research.md")).toContain("--budget");
  });
});

describe("local files", () => {
  test("are read however the brief names them, and kept apart however alike their names", async () => {
    const files = ["notes.md", "a/b.py", "a_b.py", "my plan.txt", "お茶.md", "緑茶.md"];
    const brief =
      '# Tea\n\n## Oxidation\n\nNode.js is no file. See "notes.md", `a/b.py`, `a_b.py`, [plan](my%20plan.txt), “お茶.md” and 緑茶.md.\n';
    const work = workspace({
      "tea/article_guideline.md": brief,
      ...Object.fromEntries(files.map((file, at) => [`tea/${file}`, `marker${at}\n`])),
    });
    const { sources } = await research(work, "--strict");
    expect(sources.map(({ origin }) => origin).sort()).toEqual(files.toSorted());
    expect(new Set(sources.map(({ file }) => file)).size).toBe(files.length);
    files.forEach((_, at) => void expect(work.read("tea/research.md")).toContain(`marker${at}`));
  });

  test("outside the folder, or private, are refused", async () => {
    const work = workspace({ ...TEA, "outside.md": "SECRET", "tea/.env": "SECRET=1" });
    symlinkSync(path.join(work.cwd, "outside.md"), path.join(work.cwd, "tea/link.md"));
    work.write({
      "tea/article_guideline.md": briefWith(
        "making.md",
        "../outside.md",
        `"${work.cwd}/outside.md"`,
        "link.md",
        "`.env`",
        "missing.md",
      ),
    });
    const { sources } = await research(work);
    expect(sources.slice(1).map(({ reason }) => reason)).toEqual(
      [/outside/, /absolute/, /link/, /dotfiles/, /no such file/].map((reason) => expect.stringMatching(reason)),
    );
    expect(work.read("tea/research.md")).not.toContain("SECRET");
    expect((await work.nova("research", "tea", "--strict")).code).toBe(1);
  });

  test("are read again when they change, and leave when the brief drops them", async () => {
    const work = workspace(TEA);
    await research(work);
    work.write({
      "tea/making.md": "Oxidation of leaves is halted by steaming them at once.\n",
      "tea/article_guideline.md": briefWith("making.md"),
    });
    expect(firstQuotes(await research(work))).toEqual(["Oxidation of leaves is halted by steaming them at once."]);
    expect(work.read("tea/research.md")).not.toMatch(/brewing|theaflavins/i);
  });

  test("that the brief marks out are quoted and listed first", async () => {
    const brief = `${briefWith("making.md")}\n## Golden Sources\n\n- gold.md\n`;
    const work = workspace({
      ...TEA,
      "tea/article_guideline.md": brief,
      "tea/gold.md": "Among many other things, growers watch the oxidation that the leaves undergo.\n",
    });
    const { sources, sections } = await research(work);
    expect(sources[0].origin).toBe("gold.md");
    expect(sections[0].quotes.map(({ source }) => source)).toEqual(sources.map(({ id }) => id));
  });
});

test("a wordy point is judged by its subject, and a passage headed by a point is its evidence", async () => {
  const brief = `## Pouring tea

- Explain the difference between the spout and the strainer, as this confuses many beginners.
- Give step-by-step instructions on how to warm the teapot. Use the code from the provided sources.
- Use a representative image from the research.
- Gaiwan

guide.md`;
  const parts = {
    Pouring: "Tea leaves the spout through a strainer. Some pour tea from a gaiwan, and some from a jug.",
    Preparing: "Warm the teapot with a rinse of hot water first.",
    Gaiwan: "A lidded bowl is tilted so that the lid holds back the leaves.",
  };
  const guide = Object.entries(parts)
    .map(([heading, text]) => `## ${heading}\n\n${text}\n`)
    .join("\n");
  const [{ gaps, quotes }] = (await research(workspace({ "tea/article_guideline.md": brief, "tea/guide.md": guide })))
    .sections;
  expect(gaps).toEqual([]);
  expect(quotes.find(({ answers }) => answers.includes("Gaiwan")).text).toBe(parts.Gaiwan);
});

describe("the folder", () => {
  test("one word, or a path that does not exist, is a mistyped folder", async () => {
    const work = workspace({ "my notes/a.md": "" });
    for (const target of ["teaa", "./my tea", "my notes/old tea drafts of mine", "some/where else"]) {
      expect(await work.nova("research", target)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("no such folder"),
      });
    }
    expect(readdirSync(work.cwd)).toEqual(["my notes"]);
  });

  test("with no brief gets a minimal one shown, and is left alone", async () => {
    const work = workspace({ "tea/a.md": "" });
    expect(await work.nova("research", "tea")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("## Outline"),
    });
    expect(readdirSync(path.join(work.cwd, "tea"))).toEqual(["a.md"]);
  });

  test("keeps an edited research.md under a dated name", async () => {
    const work = workspace(TEA);
    expect((await research(work)).backup).toBeUndefined();
    const edited = `${work.read("tea/research.md")}\nMy own notes.\n`;
    work.write({ "tea/research.md": edited });
    const { backup, stderr } = await research(work);
    expect(backup).toMatch(/research\.\d{4}-\d\d-\d\d\.md$/);
    expect(stderr).toContain(backup);
    expect(work.read(path.relative(work.cwd, backup))).toBe(edited);
  });

  test("keeps its research.md, with exit 1, when nothing can be read", async () => {
    const work = workspace({ "tea/article_guideline.md": briefWith("missing.md"), "tea/research.md": "Earlier" });
    const { code, stdout } = await work.nova("research", "tea", "--json");
    expect([code, JSON.parse(stdout).sources[0].status, work.read("tea/research.md")]).toEqual([
      1,
      "failed",
      "Earlier",
    ]);
  });

  test("mends a damaged index or stored text, and refuses state from a newer Nova", async () => {
    const work = workspace(TEA);
    const { sections, sources } = await research(work);
    work.write({
      "tea/.nova/index.db": "rubbish".repeat(999),
      [`tea/${sources[0].file}`]: "Forged.",
      [`tea/${sources[1].file.replace(/md$/, "json")}`]: "{",
    });
    expect((await research(work)).sections).toEqual(sections);
    work.write({ "tea/.nova/search.json": '{ "version": 99 }' });
    expect(await work.nova("research", "tea")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("newer Nova"),
    });
  });

  test("keeps a stored page that has gone since, and says so", async () => {
    const routes = { "/a": page("Making", FACTS.oxidation) };
    const site = await startSite(routes);
    const work = workspace({ "tea/article_guideline.md": briefWith(`${site.url}/a`) }, { allowHosts: [site.host] });
    await research(work);
    delete routes["/a"];
    expect(firstQuotes(await research(work, "--refresh"))).toEqual([FACTS.oxidation]);
    expect(work.read("tea/research.md")).toMatch(/404.*The earlier copy is used/);
  });
});

test("--max-tokens trims the full texts by relevance, and marks each cut", async () => {
  const filler = Array.from(
    { length: 200 },
    (_, at) =>
      `## Part ${at}\n\n${`Chest number ${at} was weighed on the quay and entered in the ledger. `.repeat(8)}\n`,
  );
  filler.splice(150, 0, `## Darkening\n\n${FACTS.oxidation} It takes some hours.\n`);
  const work = workspace({ "tea/article_guideline.md": briefWith("long.md"), "tea/long.md": filler.join("\n") });
  const { sources } = await research(work, "--max-tokens", "2000");
  const report = work.read("tea/research.md");
  expect(estimateTokenCount(report)).toBeLessThanOrEqual(2000);
  expect(report.split("## Local Files")[1]).toMatch(/Part 0[\s\S]*words cut[\s\S]*Darkening[\s\S]*words cut/);
  expect(report).toContain(`Trimmed. [The whole stored text](${sources[0].file})`);
});

describe("search", () => {
  const gaps = ["Kombucha", "Samovars", "Clippers", "Matcha", "Darjeeling"];
  const brief = `# Tea\n\n${gaps.map((gap) => `## ${gap}\n`).join("\n")}\n## Sources\n\n- making.md\n`;
  async function searching(find) {
    const search = await startSearch("tavily", find);
    return {
      search,
      work: workspace({ ...TEA, "tea/article_guideline.md": brief }, { services: { tavily: { url: search.url } } }),
    };
  }

  test("runs only when it was chosen", async () => {
    const { work, search } = await searching(() => []);
    await research(work);
    work.env.TAVILY_API_KEY = "key";
    await research(work, "--no-search");
    expect(search.requests).toEqual([]);
  });

  test("that finds nothing says so, stops, and sends no word of a local file", async () => {
    const { work, search } = await searching(() => []);
    const { sections, sources, stderr } = await research(work, "--search", "tavily");
    expect([search.queries.length, sources.length, sections.flatMap(({ quotes }) => quotes)]).toEqual([5, 1, []]);
    expect(stderr).toContain("nothing was found");
    expect(search.queries.join(" ")).not.toMatch(/oxidation|leaves|chests/i);
  });

  test("keeps four results when one query of five fails, and marks snippets", async () => {
    const closed = await startSite({});
    const { work } = await searching((query) => {
      const topic = gaps.find((gap) => query.includes(gap));
      return topic === "Matcha"
        ? { status: 400, json: {} }
        : [{ url: `${closed.url}/${topic}`, title: topic, snippet: `A whole book is devoted to ${topic}.` }];
    });
    const { sections, sources } = await research(work, "--search", "tavily", "--rounds", "1");
    expect(sections.filter(({ gaps }) => gaps.length > 0).map(({ title }) => title)).toEqual(["Matcha"]);
    expect(sources.filter(({ snippet }) => snippet)).toHaveLength(4);
    expect(work.read("tea/research.md")).toMatch(/Matcha \(tavily\): \*\*failed\*\*[\s\S]*search snippet/);
    // Search may name any address, and a private one is refused like any other.
    expect(closed.requests).toEqual([]);
  });

  test("a question makes its own folder, and names the service", async () => {
    const site = await startSite({ "/k": page("Kombucha", FACTS.kombucha) });
    const { work } = await searching(() => [{ url: `${site.url}/k`, title: "Kombucha", snippet: FACTS.kombucha }]);
    const { code, stdout, stderr } = await work.nova(
      "research",
      "What does kombucha fermentation rely on?",
      "--json",
      "--allow-host",
      site.host,
    );
    expect([code, firstQuotes(JSON.parse(stdout))]).toEqual([0, [FACTS.kombucha]]);
    expect(stderr).toContain("Searching with tavily");
    expect(existsSync(path.join(work.cwd, "what-does-kombucha-fermentation-rely-on/article_guideline.md"))).toBe(true);
  });
});

test("two links to one page give its quotes and its text once, and either may be cited", async () => {
  const site = await startSite({ "/new": page("Tea", FACTS.oxidation, FACTS.matcha), "/old": redirect("/new", 301) });
  const work = workspace(
    {
      "tea/article_guideline.md": briefWith(`${site.url}/new`, `${site.url}/old`),
      "tea/draft.md": `> ${FACTS.oxidation}\n\n— [Tea](${site.url}/old)\n`,
    },
    { allowHosts: [site.host] },
  );
  await research(work);
  const report = work.read("tea/research.md");
  expect(report.match(/<details>/g)).toHaveLength(1);
  expect(report).toMatch(/^2\. .*\/old.*the same text as source 1$/m);
  expect((await work.nova("verify", "tea/draft.md")).code).toBe(0);
});

test("a lock file that something has written into is emptied", async () => {
  const work = workspace({ ...TEA, "tea/.nova/lock": "Not a database. ".repeat(20) });
  expect(firstQuotes(await research(work))).toContain(FACTS.oxidation);
});

test("a question typed without quotes is told to take them", async () => {
  expect(await workspace().nova("research", "why", "is", "tea", "green")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nova research "why is tea green"'),
  });
});
