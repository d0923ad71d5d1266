// How soon can a folder of 200 real pages be used in `nova ui`, and is each of its quotes marked exactly?
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { launchChromium } from "../test/support/chromium.ts";
import { cpuMs, ENV, folderWith, median, NOVA, nova } from "./command.ts";

const SOURCES = 200;
const SECTIONS = 40;
const REPEATS = 5;
const SEARCHES = { "The first search of all sources": "battery life", "A later search": "free shipping" };

const saved = path.join(process.argv[2] ?? "", "pages", "wcxb");
const pages = readdirSync(saved)
  .filter((name) => name.endsWith(".gz"))
  .slice(0, SOURCES)
  .map((name) => gunzipSync(readFileSync(path.join(saved, name))).toString());
const topics = pages.flatMap((html) => /<title>([\w ,']{20,70})/.exec(html)?.[1] ?? []).slice(0, SECTIONS);
const folder = folderWith({
  "article_guideline.md": `# The web\n\n${topics.map((topic) => `## ${topic}\n\n`).join("")}## Sources\n\n- pages/\n`,
  ...Object.fromEntries(pages.map((html, at) => [`pages/${at}.html`, html])),
});
const { html } = JSON.parse((await nova(["research", folder, "--html", "--json"])).stdout);

const browser = await launchChromium();
const devTools = await browser.newBrowserCDPSession();
const times = new Map<string, number[]>();

function record(name: string, ms: number): void {
  times.set(name, [...(times.get(name) ?? []), ms]);
}

async function time<T>(name: string, work: () => Promise<T>): Promise<T> {
  // Its row stands above those of its parts.
  times.set(name, times.get(name) ?? []);
  const start = performance.now();
  const result = await work();
  record(name, performance.now() - start);
  return result;
}

/** Of the server and of each of Chromium's processes. A busy machine changes it less than it does the clock's time. */
async function allCpuMs(server?: number): Promise<number> {
  const { processInfo } = await devTools.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((ms, { cpuTime }) => ms + 1000 * cpuTime, cpuMs(server));
}

/** Waits for the element, and then for the frame that draws it. */
async function drawn(page: Page, selector: string): Promise<void> {
  await page.waitForFunction((wanted) => document.querySelector(wanted), selector);
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
}

const open = (page: Page, url: string): Promise<void> => page.goto(url).then(() => drawn(page, ".passage"));
const click = (page: Page, selector: string): Promise<void> => page.$eval(selector, (one: HTMLElement) => one.click());

for (let repeat = 0; repeat < REPEATS; repeat++) {
  // A new server and an empty cache each time.
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  const ui = spawn(process.execPath, [NOVA, "ui", folder, "--port", "0"], { env: ENV });
  const [url] = await time("The command prints its address", () => once(ui.stdout, "data"));
  const cpuAtStart = await allCpuMs(ui.pid);
  await time("**Usable**: from opening the address until a first quote is marked in its source", async () => {
    await time("Of that, until the coverage map and the quotes show", () => open(page, String(url).trim()));
    await click(page, ".passage button").then(() => drawn(page, "mark"));
  });
  record("Its CPU time, in the server and all of Chromium", (await allCpuMs(ui.pid)) - cpuAtStart);
  await time("The list of sources", () => click(page, "[role=tab]:nth-child(2)").then(() => drawn(page, ".rows")));
  await click(page, "[role=tab]:nth-child(3)");
  for (const [name, words] of Object.entries(SEARCHES)) {
    await page.getByRole("searchbox").fill(words);
    await time(name, async () => {
      const answer = page.waitForResponse((response) => response.request().postData()?.includes(words) ?? false);
      await page.keyboard.press("Enter");
      await answer;
      await drawn(page, "form:not(:has(.icon-spinner)) ~ .passage");
    });
  }
  await time("The export opens from disk", () => open(page, pathToFileURL(html).href));
  await page.close();
  ui.kill();
}

const page = await browser.newPage();
await open(page, pathToFileURL(html).href);
const letters = (texts: string[]): string => texts.join("").replace(/[^\p{L}\p{N}]/gu, "");
const cards = await page.locator(".passage").all();
let exact = 0;
for (const card of cards) {
  await card.dispatchEvent("click");
  await drawn(page, ".source .prose");
  // A table's header is shown with the quoted rows, and is no part of the quote.
  const shown = await card.locator(".prose > :not(table), tbody").allTextContents();
  if (letters(await page.locator("mark").allTextContents()) === letters(shown)) exact += 1;
}
await browser.close();

const script = gzipSync(readFileSync(path.join(path.dirname(NOVA), "web", "app.js")));
console.log(
  `| With ${SOURCES} sources, ${topics.length} sections and ${cards.length} quotes | Result |\n| --- | --- |`,
);
for (const [name, all] of times) console.log(`| ${name} | ${Math.round(median(all))} ms |`);
console.log(`| Quotes whose mark holds exactly their words | ${exact} of ${cards.length} |`);
console.log(`| The page's script, gzipped | ${Math.round(script.length / 1000)} KB |`);
console.log(`| The export | ${(statSync(html).size / 1e6).toFixed(1)} MB |`);
