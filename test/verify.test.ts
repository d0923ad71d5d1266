import { expect, test } from "vitest";
import { FACTS, research, TEA } from "./support/research.ts";
import { page, startSite } from "./support/site.ts";
import { workspace } from "./support/workspace.ts";

async function researched() {
  const head =
    '<meta name="author" content="Ann van Leaf"><meta property="article:published_time" content="2024-03-09">';
  const html = page(
    "Bowls & {50%} foam",
    `${FACTS.matcha} It’s an “unhurried” drink — and it is unsafe to rush, costing 3.5 coins.`,
  ).replace("<head>", `<head>${head}`);
  const site = await startSite({ "/bowl": html });
  const brief = `${TEA["tea/article_guideline.md"]}- ${site.url}/bowl\n- ${site.url}/gone\n`;
  const work = workspace({ ...TEA, "tea/article_guideline.md": brief }, { allowHosts: [site.host] });
  const { sources } = await research(work);
  site.requests.length = 0;
  return { work, site, sources };
}

test("each quotation is exact, altered or not found", async () => {
  const { work, site } = await researched();
  const cases = [
    [`> ${FACTS.oxidation.replace("bruised ", "*bruised*\n>   ")}`, "exact"],
    ["She says \"it's an 'unhurried' drink--and it is unsafe,\" and stops.", "exact"],
    ["So “[o]xidation of the bruised leaves … darken[s] black tea”.", "exact"],
    ["So ‘Green tea is brewed at [about] 80 degrees’ too.", "exact"],
    ['> "Matcha is whisked [...] until a fine foam covers the bowl." — A grower', "exact"],
    ['So "Green tea is brewed at a water temperature of 90 degrees" it says.', "altered"],
    ['So "safe to rush, costing 3.5 coins" it says.', "altered"],
    ['So "it is unsafe to rush, costing 3" it says.', "altered"],
    ['So "which darken black tea … Oxidation of the bruised leaves" it says.', "altered"],
    ["> Coffee is roasted in drums over an open flame.", "not-found"],
    [`So "Matcha is whisked with a bamboo chasen" ([source](making.md)).`, "misattributed"],
    [`> ${FACTS.oxidation}\n\n— [Bowls](${site.url}/bowl)`, "misattributed"],
    ['A "short term", `print("code is not a quotation")` and the growers\' own tea aren\'t checked.', undefined],
    ['A 27" screen is as wide as my 32" tray.', undefined],
    ["彼は「月はチーズでできている」と言った。", "not-found"],
    [`> ${FACTS.oxidation}\n>\n> Ann Leaf, 2020`, "exact"],
    [`> ${FACTS.oxidation}\n>\n> [Bowls](${site.url}/bowl)`, "misattributed"],
    ['So "Matcha is whisked with a bamboo chasen".[^m]', "misattributed"],
    [`> ${FACTS.oxidation}[^b]`, "misattributed"],
    ['So "Matcha is whisked with a bamboo chasen" [1].', "misattributed"],
    [`[^b]: ${site.url}/bowl\n[^m]: See [my notes](making.md).\n[1]: making.md`, undefined],
    ["> [!NOTE]\n> This is my own aside to the reader.", undefined],
  ];
  work.write({
    "tea/draft.md":
      `---\ntitle: "A draft of my own about tea"\n---\n\n${cases.map(([text]) => text).join("\n\n<!-- -->\n\n")}\n`.replaceAll(
        "\n",
        "\r\n",
      ),
  });
  const { quotes } = JSON.parse((await work.nova("verify", "tea/draft.md", "--json")).stdout);
  expect(quotes.map(({ status }) => status)).toEqual(cases.flatMap(([, status]) => status ?? []));

  const { code, stdout } = await work.nova("verify", "tea/draft.md");
  const line =
    work
      .read("tea/draft.md")
      .split("\n")
      .findIndex((text) => text.includes("90 degrees")) + 1;
  expect(code).toBe(1);
  expect(stdout).toContain(
    `tea/draft.md:${line}: altered from brewing.md:\n    Green tea is brewed at a water temperature of [-80-]{+90+} degrees\n`,
  );
  expect(site.requests).toEqual([]);
});

test("each link is, or is not, a source that was read", async () => {
  const { work, site } = await researched();
  const draft = `[a](${site.url}/bowl/?utm_source=x#top), [b](tea/making.md#L3)\nand ${site.url}/gone[^1], [c](#top) [d][ref]\n\n[^1]: https://elsewhere.test/a\n\n[ref]: https://elsewhere.test/b\n`;
  work.write({ "draft.md": draft.replace("/gone[^1]", "/gone [^1]") });
  const { code, stdout } = await work.nova("verify", "draft.md", "--sources", "tea", "--json");
  expect([code, JSON.parse(stdout).links.map(({ line, status }) => `${line} ${status}`)]).toEqual([
    1,
    ["1 read", "1 read", "2 failed", "2 not-a-source", "4 not-a-source"],
  ]);
  expect(await work.nova("verify", "draft.md")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--sources"),
  });
});

test("a quote changed in research.md is caught, even if its stored source is changed to match", async () => {
  const { work, sources } = await researched();
  expect((await work.nova("verify", "tea/research.md")).code).toBe(0);
  const forge = (file) => work.write({ [file]: work.read(file).replace("darken black", "lighten black") });
  forge("tea/research.md");
  expect(await work.nova("verify", "tea/research.md")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("[-darken-]{+lighten+}"),
  });
  forge(`tea/${sources[0].file}`);
  expect(await work.nova("verify", "tea/research.md")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("stored text has been changed"),
  });
});

test("the source list comes as CSL-JSON and as BibTeX", async () => {
  const { work, site } = await researched();
  const items = JSON.parse((await work.nova("verify", "tea", "--bibliography", "csl-json")).stdout);
  expect(items).toHaveLength(3);
  expect(items[2]).toMatchObject({
    type: "webpage",
    URL: `${site.url}/bowl`,
    author: [{ family: "van Leaf", given: "Ann" }],
    issued: { "date-parts": [[2024, 3, 9]] },
  });
  expect((await work.nova("verify", "tea", "--bibliography", "bibtex")).stdout).toContain(
    "@misc{vanleaf2024bowls,\n  title = {{Bowls \\& \\textbraceleft{}50\\%\\textbraceright{} foam}},\n  author = {van Leaf, Ann},\n  year = {2024},",
  );
});
