// A brief about tea with every kind of source, and the loopback services that it needs.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import type { Research } from "../../src/research/workflow.ts";
import { startGitHub } from "./github.ts";
import { startSearch } from "./search.ts";
import { type Answer, page, startSite } from "./site.ts";
import { type Workspace, workspace } from "./workspace.ts";
import { installYtDlp, vtt } from "./yt-dlp.ts";

const PDF = readFileSync(new URL("../../examples/tool-use/sources/failure-handling.pdf", import.meta.url));

export const FACTS = {
  oxidation: "Oxidation of the bruised leaves turns catechins into theaflavins, which darken black tea.",
  temperature: "Green tea is brewed at a water temperature of 80 degrees, since boiling water makes it bitter.",
  matcha: "Matcha is whisked with a bamboo chasen until a fine foam covers the bowl.",
  kombucha: "Kombucha fermentation relies on a culture of yeast and acetic bacteria.",
  tariffs: "Clipper ships raced to London, where tariffs on tea had made smuggling a trade.",
  samovar: "A samovar keeps a concentrate called zavarka hot above its boiler.",
};

/** A small brief whose two sections its two files cover. */
export const TEA = {
  "tea/article_guideline.md":
    '# Tea\n\n## Oxidation of leaves\n\n## Water temperature for green tea\n\n## Sources\n\n- "making.md"\n- "brewing.md"\n',
  "tea/making.md": `# Making\n\n${FACTS.oxidation}\n\nThe leaves are then dried, sorted and packed in chests.\n`,
  "tea/brewing.md": `# Brewing\n\n${FACTS.temperature}\n\nSome growers say that green tea needs a water temperature of 95 degrees.\n`,
};

/** Each round of search closes one of three gaps. `intercept` may answer a query in the service's place. */
export async function everySource(
  intercept: (query: string, round: number) => Answer | undefined | Promise<undefined> = () => undefined,
  config = {},
) {
  const site = await startSite({
    "/brewing": { body: page("Brewing", FACTS.temperature), headers: { etag: '"1"' } },
    "/paper": { type: "application/octet-stream", body: PDF },
    "/kombucha": page("Kombucha", FACTS.kombucha, "The jar stands in a warm place for a week or more."),
    "/tariffs": page("Clippers", FACTS.tariffs, "The fastest passages took about a hundred days."),
    "/samovar": page("Samovars", FACTS.samovar, "Each cup is then thinned with plain hot water."),
  });
  const timer = 'def steep_timer(minutes):\n    """Count down the steep timer."""\n    return minutes * 60\n';
  const github = await startGitHub({
    "leaf/timer": { branches: { main: { "README.md": "# Timer\n\nA small program.\n", "timer.py": timer } } },
  });
  const ytDlp = installYtDlp({
    abcdefghijk: { title: "A bowl", captions: vtt("Welcome to the kitchen.", FACTS.matcha) },
  });

  const order = ["kombucha", "tariffs", "samovar"] as const;
  const asked = new Map<string, Set<string>>();
  const search = await startSearch("perplexity", async (query) => {
    const topic = order.find((one) => query.toLowerCase().includes(one)) ?? "kombucha";
    const round = [
      ...(asked
        .set(topic, (asked.get(topic) ?? new Set<string>()).add(query))
        .get(topic)
        ?.values() ?? []),
    ].indexOf(query);
    const noise = {
      url: `${site.url}/socks-${round}`,
      title: "Cheap socks",
      snippet: "Woollen socks at half price this week.",
    };
    const found =
      round === order.indexOf(topic) ? [{ url: `${site.url}/${topic}`, title: topic, snippet: FACTS[topic] }] : [];
    return (await intercept(query, round + 1)) ?? [...found, noise];
  });

  const brief = `# Tea

## Outline

1. Oxidation of leaves
2. Water temperature for green tea
3. Whisking matcha
4. A steep timer
5. Retries and idempotency keys
6. Kombucha fermentation
7. Tariffs and clipper ships
8. The samovar and its zavarka

## Article code

- https://github.com/leaf/timer

## Sources

- \`notes/\`
- ${site.url}/brewing and again ${site.url}/brewing?utm_source=x#top
- [A paper](${site.url}/paper)
- <https://youtu.be/abcdefghijk>
- ${site.url}/gone
`;
  const services = { github: { url: github.url }, perplexity: { url: search.url } };
  const work = workspace(
    { "tea/article_guideline.md": brief, "tea/notes/making.md": TEA["tea/making.md"] },
    { services, allowHosts: [site.host], ...config },
  );
  Object.assign(work.env, { PATH: ytDlp.bin, PERPLEXITY_API_KEY: "pplx-secret" });
  return { work, site, github, search, ytDlp };
}

/** Runs the research, expects it to succeed, and checks that every quote is in its stored source. */
export async function research(work: Workspace, ...args: string[]): Promise<Research & { stderr: string }> {
  const { code, stdout, stderr } = await work.nova("research", "tea", "--json", ...args);
  expect(code, stderr).toBe(0);
  const result: Research = JSON.parse(stdout);
  for (const { text, source } of result.sections.flatMap(({ quotes }) => quotes)) {
    expect(work.read(`tea/${result.sources.find(({ id }) => id === source)?.file}`)).toContain(text);
  }
  return { ...result, stderr };
}
