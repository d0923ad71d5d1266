import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { resultsOf, startChatModel } from "./support/chat-model.ts";
import { startSearch } from "./support/search.ts";
import { SHOP } from "./support/serving.ts";
import { NOVA, workspace } from "./support/workspace.ts";

const example = (target) => fileURLToPath(new URL(`../examples/${target}`, import.meta.url));
const TICKETS = example("tickets/server.ts:tickets");
const search = ["tickets__search_tickets", { query: "export" }];
const get = (ticket_id) => ["tickets__get_ticket", { ticket_id }];
const note = ["tickets__add_internal_note", { ticket_id: 104, note: "Mine" }];

/** For each prompt, the calls that the model makes one after another, and then its answer. */
async function evaluating(plans, suite) {
  const model = await startChatModel(({ messages }) => {
    const step =
      plans[messages.find(({ role }) => role === "user").content][
        messages.filter(({ role }) => role === "assistant").length
      ];
    return Array.isArray(step) ? [step] : (step ?? "It fails at 50,000 rows.");
  });
  const work = workspace({ "suite.yaml": JSON.stringify({ target: TICKETS, ...suite }) }, model.config);
  work.env.TICKETS_DB = `${work.cwd}/t.db`;
  return { work, ...model };
}

test("a model that makes each kind of mistake fails for that reason, at that step", async () => {
  const cases = {
    right: [[search, get(104)]],
    corrected: [[search, get("x"), get(104)]],
    "missing-call": [[search], 2],
    "wrong-tool": [[get(101)], 1],
    "wrong-order": [[get(104), search], 1],
    "wrong-arguments": [[search, get(101)], 2],
    "invalid-arguments": [[search, get("x")], 2],
    "forbidden-call": [[search, note, get(104)], 2],
    "wrong-answer": [[search, get(104), "No idea."], 3],
    "unexpected-call": [[search], 1],
    error: [[search, { status: 400, error: { message: "No." } }], 2],
  };
  const calls = ["search_tickets", { tool: "get_ticket", args: { ticket_id: 104 } }];
  const tasks = Object.keys(cases).map((prompt) => ({
    prompt,
    calls: prompt === "unexpected-call" ? [] : calls,
    forbid: "add_internal_note",
    answer: "50,000",
  }));
  const { work } = await evaluating(Object.fromEntries(Object.entries(cases).map(([kind, [plan]]) => [kind, plan])), {
    tasks,
    repeats: 2,
  });
  const { code, stdout } = await work.nova("eval", "suite.yaml", "--out", "out");

  const result = JSON.parse(work.read("out/result.json"));
  expect([code, result.passes, result.runs]).toEqual([1, 4, 22]);
  expect(result.tasks.map(({ attempts: [{ mistake }] }) => mistake && [mistake.kind, mistake.step])).toEqual(
    Object.entries(cases).map(([kind, [, step]]) => step && [kind, step]),
  );
  expect(stdout).toBe(work.read("out/report.md"));
  expect(stdout).toContain("ticket_id should be 104, and is 101");
  expect(work.read("out/junit.xml").match(/<failure /g)).toHaveLength(18);
});

test("a call to a tool that the model made up counts as a call", async () => {
  const { work } = await evaluating({ Hi: [["greet", {}]] }, { tasks: [{ prompt: "Hi", calls: [] }] });
  expect(await work.nova("eval", "suite.yaml")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("It called greet, where no tool is needed."),
  });
});

test.each([
  [{}, []],
  [{ allow: "add_internal_note" }, ["Mine"]],
])("with %j, a write leaves %j", async (suite, notes) => {
  const { work, requests } = await evaluating(
    { Note: [note, get(104)] },
    { ...suite, tasks: [{ prompt: "Note", calls: ["add_internal_note"] }] },
  );
  const { code, stderr } = await work.nova("eval", "suite.yaml");
  expect([code, stderr.includes('only answer "Done."')]).toEqual([0, notes.length === 0]);
  expect(JSON.parse(resultsOf(requests.at(-1))[1]).notes).toEqual(notes);
});

test("--compare names what got worse; --terse hides the descriptions; a slip in the suite costs nothing", async () => {
  const plans = { Find: [search], Read: ["No."] };
  const { work, requests } = await evaluating(plans, {
    tasks: [
      { prompt: "Find", calls: ["search_tickets"] },
      { prompt: "Read", calls: ["get_ticket"] },
    ],
  });
  await work.nova("eval", "suite.yaml", "--out", "out");
  expect((await work.nova("eval", "suite.yaml", "--compare", "out/result.json", "--terse")).code).toBe(0);
  expect(JSON.stringify(requests.at(-1).tools)).not.toMatch(/Returns|The most/);
  Object.assign(plans, { Find: ["No."], Read: [get(104)] });
  expect(await work.nova("eval", "suite.yaml", "--compare", "out/result.json")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("- Better: Read\n- Worse: Find"),
  });

  requests.length = 0;
  work.write({ "suite.yaml": `target: ${TICKETS}\ntasks:\n  - prompt: Find\n    calls: [serch_tickets]\n` });
  expect([await work.nova("eval", "suite.yaml"), requests]).toMatchObject([
    { code: 2, stderr: expect.stringContaining("serch_tickets") },
    [],
  ]);
});

test("the tickets example's suite loads, and its one task that needs no tool passes on a greeting", async () => {
  const { config } = await startChatModel(() => "Bonjour");
  const { passes, runs } = JSON.parse(
    (await workspace({}, config).nova("eval", example("tickets/suite.yaml"), "--json")).stdout,
  );
  expect([passes, runs]).toEqual([1, 15]);
});

test("the example servers work: structured recipes, ticket resources, and arXiv topics as mentions", async () => {
  const paper = {
    url: "http://arxiv.org/abs/2302.04761v1",
    title: "Tools & models",
    snippet: "They teach themselves.",
    date: "2023-02-09",
    author: "A. Writer",
  };
  const [arxiv, model] = await Promise.all([startSearch("arxiv", () => [paper]), startChatModel(() => "Read.")]);
  const work = workspace();
  const served = (target) => ({
    command: process.execPath,
    args: [NOVA, "serve", target],
    env: { ...work.env, ARXIV_API_URL: `${arxiv.url}/api/query` },
  });
  const mcpServers = {
    tickets: served(TICKETS),
    recipes: served(example("recipes/server.ts:recipes")),
    arxiv: served(example("arxiv/server.ts:arxiv")),
  };
  work.write({ "../home/nova.json": JSON.stringify({ ...model.config, mcpServers }) });
  const call = async (name, input) =>
    JSON.parse((await work.nova("call", name, JSON.stringify(input), "--json")).stdout).structuredContent;

  const { recipes } = await call("recipes__search_recipes", { query: "a vegan soup", max_results: 1 });
  expect(await call("recipes__get_recipe", recipes[0])).toMatchObject({
    title: "Lentil soup",
    ingredients: expect.arrayContaining(["1 lemon"]),
    steps: { length: 3 },
  });
  const missing = await work.nova("call", "recipes__get_recipe", '{ "id": "toast" }');
  expect([missing.code, missing.stdout + missing.stderr]).toEqual([1, expect.stringContaining("no recipe toast")]);
  expect((await call("arxiv__search_papers", { topic: "语言模型" })).papers).toHaveLength(1);
  expect((await call("tickets__search_tickets", { query: "refunds" })).tickets.map(({ id }) => id)).toEqual([105, 102]);
  await call("arxiv__search_papers", { topic: "Tool use" });
  expect(await call("arxiv__extract_info", { paper_id: "2302.04761" })).toMatchObject({
    title: "Tools & models",
    authors: ["A. Writer"],
  });

  const chat = work.nova("chat");
  chat.child.stdin.end("Compare @tool_use with @tickets://104\n/prompt handover ticket_id=105\n");
  await chat;
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(/teach themselves.*CSV export.*hand-over.*Dogwood/);
});

test.each([
  [{ tool: "get_ticket", args: { id: 104 } }, "takes only ticket_id"],
  ["search_tickets", "your policy denies"],
])("a model is not blamed for %j, which it could never call", async (call, reason) => {
  const { work, requests, config } = await evaluating({}, { tasks: [{ prompt: "Find", calls: [call] }] });
  work.write({ "../home/nova.json": JSON.stringify({ ...config, policy: { deny: ["tickets__search_tickets"] } }) });
  expect([await work.nova("eval", "suite.yaml"), requests]).toMatchObject([
    { code: 2, stderr: expect.stringContaining(reason) },
    [],
  ]);
});

test("the user's deny rules hold inside a chain that the suite lets run", async () => {
  const suite = { target: "shop.ts:wiping", allow: "wiping", tasks: [{ prompt: "Wipe", calls: ["wiping"] }] };
  for (const [deny, isWiped] of [
    [["wipe"], false],
    [[], true],
  ]) {
    const { work, config } = await evaluating({ Wipe: [["wiping__wiping", { input: "All" }]] }, suite);
    work.write({ "shop.ts": SHOP, "own.json": JSON.stringify({ ...config, policy: { deny } }) });
    expect((await work.nova("eval", "suite.yaml", "--config", "own.json")).code).toBe(0);
    expect(existsSync(`${work.cwd}/writes`)).toBe(isWiped);
  }
});
