import { expect } from "vitest";
import { audit, button, shows, tabTo, test, visit } from "../support/browser.ts";
import { resultsOf, startChatModel } from "../support/chat-model.ts";
import { startModel } from "../support/model.ts";
import { everySource } from "../support/research.ts";
import { startUi } from "../support/ui.ts";
import { workspace } from "../support/workspace.ts";

const LIBRARY = JSON.stringify(new URL("../../dist/index.js", import.meta.url));
const BOT = `
import { appendFileSync } from "node:fs";
import { agent, tool } from ${LIBRARY};
const input = { type: "object", properties: { order: { type: "string" } } };
const find = tool({ name: "find_order", description: "Finds it.", input, effects: "read", run: () => "Delivered broken." });
const refund = tool({ name: "refund", description: "Refunds it.", input, run: ({ order }) => appendFileSync("refunds", order) });
export const bot = agent({ name: "shop", instructions: "Help.", tools: [find, refund], policy: { ask: ["refund"] } });
`;

async function openRuns(work) {
  const page = await visit((await startUi(work)).url);
  await page.getByRole("link", { name: "Runs" }).click();
  return page;
}

test("runs that pause in a terminal appear with their arguments, and are approved or denied here", async () => {
  const { config, requests } = await startChatModel((request) => {
    const order = /[AB]\d/.exec(JSON.stringify(request.messages))[0];
    return [[["find_order", { order }]], [["refund", { order }]], "That is settled."][resultsOf(request).length];
  });
  const work = workspace({ "bot.mjs": BOT }, config);
  const page = await openRuns(work);
  await shows(page.locator("main"), "No runs yet");
  await audit(page, "no-runs");
  for (const order of ["A1", "B2"])
    expect((await work.nova("chat", "--agent", "bot.mjs:bot", "-p", `Refund ${order}`)).code).toBe(3);

  const run = page.getByRole("region", { name: "Run", exact: true });
  await shows(page.getByRole("navigation"), "2 waiting");
  await page.getByRole("link", { name: "Refund A1" }).click();
  await shows(run, /Run refund\?.*"order": "A1"/s);
  await audit(page, "approval");
  await tabTo(button(run, "Approve"));
  await page.keyboard.press("Enter");
  await shows(run.getByRole("status"), "done");
  await shows(run, /find_order.*Approved.*refund/);
  await run.getByText("find_order").click();
  await shows(run, "Delivered broken.");

  await page.getByRole("link", { name: "Refund B2" }).click();
  await shows(run, '"order": "B2"');
  await page.getByLabel("Reason, if you deny").fill("--too late");
  await page.keyboard.press("Enter");
  await button(run, "Deny").click();
  await shows(run.getByRole("status"), "done");
  expect(work.read("refunds")).toBe("A1");
  expect(resultsOf(requests.at(-1)).at(-1)).toContain("denied by the user: --too late");
});

test("a chain far down the log is confirmed and answered in words, and its failure is shown", async () => {
  const work = workspace({
    "print.mjs": `import { chain, tool } from ${LIBRARY};
export const print = chain({ name: "print", description: "Prints.", async run(_, context) {
  await context.confirm("Print \\u202Eit?");
  throw new Error("Out of " + (await context.ask("With what?")));
} });
const touch = tool({ name: "touch", description: "Writes.", run: () => "" });
export const idle = chain({ name: "idle", description: "Idles.", run: (_, context) => context.call(touch, {}) });`,
    "start.mjs": `import { idle, print } from "./print.mjs";
await print.run("a page");
for (let n = 0; n < 100; n++) await idle.run("a while");`,
  });
  await work.node("start.mjs");
  const page = await openRuns(work);
  await shows(page.locator(".question"), "Print \\u202eit?");
  expect(await page.getByRole("region", { name: "Recent" }).getByRole("link").count()).toBe(100);
  await button(page, "Approve").click();
  await page.getByLabel("Your answer").fill("ink");
  await button(page, "Answer").click();
  await shows(page.getByRole("alert"), "Out of ink");
});

test("a double click does not approve the next question too", async () => {
  const work = workspace({
    "ask.mjs": `import { chain } from ${LIBRARY};
export const ask = chain({ name: "ask", description: "Asks.", async run(_, context) {
  return [await context.confirm("First?"), await context.confirm("Second?")];
} });`,
    "start.mjs": 'import { ask } from "./ask.mjs"; await ask.run("twice");',
  });
  await work.node("start.mjs");
  const page = await openRuns(work);
  await button(page, "Approve").click();
  await shows(page.locator(".question"), "Second?");
  await button(page, "Approve").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button(page, "Deny").click();
  await shows(page.locator(".heading"), "done");
  await shows(page.locator(".timeline"), /Approved.*Denied/);
});

test("a review is edited here, and the timeline has every paid call that the terminal counts", async () => {
  const { work, search } = await everySource(undefined, (await startModel()).config);
  work.env.GEMINI_API_KEY = "gemini-secret";
  const flags = ["--model", "google:gemini-flash-latest", "--rounds", "1"];
  expect((await work.nova("research", "tea", "--review", ...flags)).code).toBe(3);
  const page = await openRuns(work);
  await page.getByRole("region", { name: "Waiting for you" }).getByRole("link").click();
  await page.getByLabel("Line 1").fill("kombucha at home");
  await page.getByRole("checkbox").nth(1).uncheck();
  const unticked = await page.getByLabel("Line 2").inputValue();
  await audit(page, "review");
  await button(page, "Approve").click();
  await expect.poll(() => page.locator(".question").textContent()).not.toContain("queries");
  expect(search.queries).toContain("kombucha at home");
  expect(search.queries).not.toContain(unticked);
  await button(page, "Approve").click();
  await shows(page.locator(".heading"), "done");

  const [{ id }] = JSON.parse((await work.nova("runs", "--json")).stdout);
  const { usage } = JSON.parse((await work.nova("runs", id, "--json")).stdout).outcome.output;
  await shows(page.locator(".figures"), `Tokens in${usage.inputTokens.toLocaleString("en-US")}Tokens out`);
  await shows(page.locator(".figures"), `$${usage.costUsd.toFixed(4)}`);
  expect(await page.locator(".track.paid").count()).toBe(usage.calls);
  await audit(page, "timeline");
});
