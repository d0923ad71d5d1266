import { cpSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { audit, button, choose, shows, tabTo, test, visit } from "../support/browser.ts";
import { startModel } from "../support/model.ts";
import { everySource, FACTS, research, TEA } from "../support/research.ts";
import { startSearch } from "../support/search.ts";
import { page as article, startSite } from "../support/site.ts";
import { startUi } from "../support/ui.ts";
import { workspace } from "../support/workspace.ts";

const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, "");
const marked = async (page) => (await page.locator("mark").allTextContents()).join("");
const finished = (page) => shows(page.locator(".activity"), "research.md is up to date");

test("a run shows its sources and rounds as they arrive, even across a reload, and a quote opens its place", async () => {
  let release: () => void;
  const held = new Promise<undefined>((resolve) => {
    release = resolve;
  });
  const { work } = await everySource((_, round) => (round === 2 ? held : undefined));
  const page = await visit((await startUi(work)).url);
  await button(page, "Run research").click();
  await shows(page.locator(".activity"), /notes\/making\.md.*round 2/);
  await page.reload();
  await shows(page.locator(".activity"), /\/gone.*404.*round 2/);
  await audit(page, "running");
  release();
  await finished(page);
  await shows(page.locator(".overview"), /Failed sources.*\/gone.*Search round 3/);
  await audit(page, "research");
  // A cell that is out of sight would make its section look like a gap.
  await page.setViewportSize({ width: 390, height: 844 });
  await expect.poll(() => page.locator(".scroller").evaluate((map) => map.scrollWidth - map.clientWidth)).toBe(0);

  await page.getByText(FACTS.samovar).click();
  await expect.poll(() => marked(page)).toContain(FACTS.samovar);
  await button(page, "Close the source").click();
  await page
    .getByRole("row", { name: "Whisking matcha" })
    .getByRole("button", { name: /quote.* from A bowl/ })
    .click();
  await expect.poll(() => marked(page)).toContain(FACTS.matcha);
});

test("every quote of every format is marked, word for word and in sight, by the keyboard alone", async () => {
  const work = workspace();
  cpSync(new URL("../../examples/tool-use", import.meta.url), path.join(work.cwd, "tea"), { recursive: true });
  const { sections } = await research(work);
  const page = await visit((await startUi(work, "tea")).url);
  await audit(page, "example");
  const cards = await page.locator(".passage").all();
  expect(cards).toHaveLength(sections.flatMap(({ quotes }) => quotes).length);
  for (const card of cards) {
    await tabTo(card.getByRole("button"));
    await page.keyboard.press("Enter");
    await expect
      .poll(async () => letters(await marked(page)))
      .toBe(letters(await card.locator("blockquote").innerText()));
    const { y } = await page.locator("mark").first().boundingBox();
    expect(y > 100 && y < 800).toBe(true);
    await page.keyboard.press("Escape");
    await expect.poll(() => card.locator(":focus").count()).toBe(1);
  }
  await cards[0].click();
  await audit(page, "source");
  await page.keyboard.press("Escape");
  await page.getByRole("tab", { name: "Evidence" }).press("ArrowRight");
  await shows(page.getByRole("tabpanel"), "failure-handling.pdf");
});

test("a brief is written, a failed source retried, a gap searched for, and a source dropped and restored", async () => {
  const routes = {
    "/leaves": article("Leaves", FACTS.oxidation),
    "/samovar": article("Samovars", FACTS.samovar, "Each cup is thinned."),
  };
  const site = await startSite(routes);
  const search = await startSearch("tavily", () => [
    { url: `${site.url}/samovar`, title: "Samovars", snippet: FACTS.samovar },
  ]);
  const work = workspace({}, { allowHosts: [site.host], services: { tavily: { url: search.url } } });
  const page = await visit((await startUi(work)).url);
  const brief = `# Tea\n\n## Oxidation of leaves\n\n## Whisking matcha\n\n## Sources\n\n- ${site.url}/leaves\n- ${site.url}/matcha\n`;
  await page.getByLabel("article_guideline.md").fill(brief);
  await audit(page, "new");
  await button(page, "Save the brief").click();
  await shows(page.locator("main"), "Ready to run");
  await page.getByRole("textbox").fill(brief.replace("## Sources", "## The samovar and its zavarka\n\n$&"));
  await page.reload();
  await button(page, "Run research").click();
  await shows(page.locator(".facts"), "2 gaps1 failed");
  expect(work.read("tea/article_guideline.md")).toContain("zavarka");

  await button(page, "Search for this: The samovar").click();
  expect(search.queries).toEqual([]);
  await audit(page, "gap");
  await button(page, "Tavily").click();
  await shows(page.locator(".facts"), "1 gap1 failed");
  await page.getByLabel("Search provider").selectOption("none");
  routes["/matcha"] = article("Matcha", FACTS.matcha);
  await button(page, "Retry").click();
  await shows(page.locator(".facts"), /^3 quotes3 sources read$/);
  expect(search.queries).toEqual(["The samovar and its zavarka"]);

  await choose(page, "Sources");
  await button(page, "Drop Matcha").click();
  await shows(page.locator(".facts"), "2 sources read1 gap");
  expect(work.read("tea/research.md")).not.toContain("chasen");
  await audit(page, "sources");
  await button(page, "Restore Matcha").click();
  await shows(page.locator(".facts"), /3 sources read$/);
  expect(work.read("tea/research.md")).toContain("chasen");
});

test("all sources are searched, a draft is verified, and a model's summary leads to its quote", async () => {
  const work = workspace(TEA, (await startModel()).config);
  await research(work, "--model", "openai-compatible:small");
  const page = await visit((await startUi(work)).url);
  await page.locator(".statements button").first().click();
  await expect.poll(() => marked(page)).toBe(FACTS.oxidation);
  await audit(page, "summary");

  await choose(page, "Search");
  await page.getByRole("searchbox").fill("chests");
  await page.keyboard.press("Enter");
  await page.locator(".passage").click();
  await expect.poll(() => marked(page)).toContain("packed in chests.");
  await audit(page, "find");

  await choose(page, "Verify");
  await page
    .getByLabel("Your draft")
    .fill(
      `> ${FACTS.oxidation}\n\nAnd:\n\n> ${FACTS.temperature.replace("80", "70")}\n\n[More](https://example.com/tea)`,
    );
  await button(page, "Verify the draft").click();
  await shows(
    page.getByRole("tabpanel"),
    /2 faults in 2 quotes and 1 link.*Altered.*70 degrees.*80 degrees.*Not a source.*Exact/,
  );
  expect(await page.locator("del, ins").allTextContents()).toEqual(["70", "80"]);
  await button(page, "Show in Brewing").click();
  await expect.poll(() => marked(page)).toBe(FACTS.temperature.replace(/\.$/, ""));
  await audit(page, "verify");

  await choose(page, "Search");
  expect(await page.getByRole("searchbox").inputValue()).toBe("chests");
  await choose(page, "Verify");
  await page.getByLabel("Your draft").fill("> Words that no source has.");
  await shows(page.getByRole("tabpanel").getByRole("status"), /^The draft or the sources have changed/);
});

test("what is typed while a brief is being saved is kept, and saved next", async () => {
  const work = workspace({ "article_guideline.md": "# Tea\n" });
  const page = await visit((await startUi(work)).url);
  const { promise: typed, resolve: hasTyped } = Promise.withResolvers();
  await page.route("**/brief?*", (route) => typed.then(() => route.continue()));
  await page.getByRole("textbox").fill("# Green tea\n");
  await button(page, "Save").click();
  await page.getByRole("textbox").fill("# Green tea\n\n## Leaves\n");
  hasTyped(undefined);
  await shows(page.locator("h1"), "Green tea");
  expect(await page.getByRole("textbox").inputValue()).toContain("Leaves");
  await button(page, "Save").click();
  await shows(page.locator("main").getByRole("status").first(), /^Saved$/);
  expect(work.read("article_guideline.md")).toBe("# Green tea\n\n## Leaves\n");
});

test("a damaged folder leaves the others in reach, and an open source follows a run in a terminal", async () => {
  const work = workspace({ ...TEA, "a/article_guideline.md": "# A\n", "a/.nova/research.json": "{" });
  await research(work);
  const page = await visit((await startUi(work)).url, /status of [45]00/);
  await shows(page.getByRole("alert"), "damaged");
  await audit(page, "damaged");
  await page.getByLabel("Research folder").selectOption("tea");
  await page.locator(".passage").first().click();
  await expect.poll(() => marked(page)).toContain(FACTS.oxidation);

  const revised = "Oxidation of the rolled leaves takes about two hours in a cool room.";
  work.write({ "tea/making.md": `# Making\n\n${revised}\n` });
  await research(work);
  await page.locator(".passage", { hasText: revised }).click();
  await expect.poll(() => marked(page)).toBe(revised);
});

test("markup in a brief, a title and a source stays inert, in the page and in its export, which works offline", async () => {
  const site = await startSite({});
  const markup = `</script><script>alert(1)</script><img src="${site.url}/a.png" onerror="alert(2)">`;
  const work = workspace({
    "article_guideline.md": `# Tea \`${markup}\`\n\n## Oxidation of leaves\n\n## Sources\n\n- "making.md"\n`.replace(
      site.url,
      "",
    ),
    "making.md": `# Making \`${markup}\`\n\n${FACTS.oxidation} ![leaves](${site.url}/b.png)\n\n${markup}\n\n[Run](javascript:alert(3)) [Open](file:///x)\n`,
  });
  const { stdout } = await work.nova("research", "--html", "--json");
  const ui = await startUi(work);
  const live = await visit(ui.url);
  const [download] = await Promise.all([live.waitForEvent("download"), button(live, "Export").click()]);
  await download.saveAs(path.join(work.cwd, "saved.html"));
  expect(work.read("saved.html")).toBe(work.read("research.html"));

  const exported = await visit(pathToFileURL(JSON.parse(stdout).html).href);
  for (const page of [live, exported]) {
    await page.locator(".passage").first().click();
    await expect.poll(() => marked(page)).toContain(FACTS.oxidation);
    await shows(page.locator(".source-body"), markup);
    expect(await page.locator("main").locator("img, script, .prose a").count()).toBe(0);
  }
  await audit(exported, "export");
  expect(site.requests).toEqual([]);
});

test("a missing token, a run that reads nothing and a stopped server each say what to do", async () => {
  const work = workspace({ "article_guideline.md": '# Tea\n\n## Leaves\n\n## Sources\n\n- "lost.md"\n' });
  const { url, origin, running } = await startUi(work);
  const page = await visit(origin, /ERR_CONNECTION/);
  await shows(page.locator("main"), "Open the whole address");
  await audit(page, "locked");
  await page.goto(url);
  await button(page, "Run research").click();
  await shows(page.getByRole("alert"), /No source could be read.*lost\.md/s);
  expect(page.url()).not.toContain("token");
  await audit(page, "failed");
  running.child.kill();
  await shows(page.getByRole("alert"), "start nova ui again");
});
