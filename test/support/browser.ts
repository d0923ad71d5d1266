// Pages in a real Chromium. A test fails if its page logs an error, opens a dialog or asks another host for anything.
import axe from "axe-core";
import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, test as anyTest, expect, onTestFinished } from "vitest";
import { CHROMIUM, launchChromium } from "./chromium.ts";

const WIDE = { width: 1360, height: 860 };
const NARROW = { width: 390, height: 844 };

/** It is skipped where there is no browser. */
export const test = anyTest.skipIf(!CHROMIUM);

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

/** `expected` matches the errors that the test brings about on purpose. */
export async function visit(url: string, expected?: RegExp): Promise<Page> {
  browser ??= launchChromium();
  const context = await (await browser).newContext({ viewport: WIDE, reducedMotion: "reduce" });
  context.setDefaultTimeout(20_000);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`A dialog: ${dialog.message()}`));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin && !request.url().startsWith("data:"))
      faults.push(`A request for ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults.filter((fault) => !expected?.test(fault))).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Runs axe in light, in dark and on a phone. Where NOVA_TEST_SHOTS names a folder, a picture of each goes there. */
export async function audit(page: Page, name: string): Promise<void> {
  await page.evaluate(`if (!globalThis.axe) { ${axe.source} }`);
  const looks = [
    ["light", "light", WIDE],
    ["dark", "dark", WIDE],
    ["narrow", "light", NARROW],
  ] as const;
  for (const [look, colorScheme, size] of looks) {
    // The dark page differs in nothing but its colours.
    const runOnly = look === "dark" ? ["color-contrast", "link-in-text-block"] : undefined;
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    if (process.env.NOVA_TEST_SHOTS)
      await page.screenshot({ path: `${process.env.NOVA_TEST_SHOTS}/${name}-${look}.png` });
    const { violations } = await page.evaluate<axe.AxeResults>(
      `axe.run(${JSON.stringify({ preload: false, resultTypes: ["violations"], runOnly })})`,
    );
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
    expect(serious, `${name}, ${look}`).toEqual([]);
    expect(await page.evaluate("document.documentElement.scrollWidth"), `${name}, ${look}`).toBe(size.width);
  }
  await page.setViewportSize(WIDE);
}

export const button = (within: Page | Locator, name: string | RegExp): Locator =>
  within.getByRole("button", { name }).first();

export const choose = (page: Page, tab: string): Promise<void> => page.getByRole("tab", { name: tab }).click();

/** Waits until the element's text holds these words. */
export const shows = (locator: Locator, words: string | RegExp): Promise<void> =>
  expect.poll(async () => (await locator.allTextContents()).join("")).toMatch(words);

/** Presses Tab until the element has the focus. */
export async function tabTo(locator: Locator): Promise<void> {
  await locator.waitFor();
  for (let presses = 0; presses < 80; presses++) {
    if (await locator.evaluate((element) => element === document.activeElement)) return;
    await locator.page().keyboard.press("Tab");
  }
  throw new Error(`The Tab key does not reach ${locator}.`);
}
