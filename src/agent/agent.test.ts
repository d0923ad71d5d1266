import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { resultsOf, startChatModel, toolNames } from "../../test/support/chat-model.ts";
import { startSite } from "../../test/support/site.ts";
import { workspace } from "../../test/support/workspace.ts";
import { tool } from "../core/tool.ts";
import { agent } from "./agent.ts";
import { chain } from "./chain.ts";

const KEYS = { GEMINI_API_KEY: "k", ANTHROPIC_API_KEY: "k", OPENAI_API_KEY: "k" };
const HOSTED = ["google:gemini-flash-latest", "anthropic:claude-sonnet-5", "openai:gpt-5.4-mini"];
const toolOf = (name, run, more = {}) =>
  tool({ name, description: `Does ${name}.`, input: z.object({ n: z.number().default(0) }), run, ...more });
const said = (request) => request.messages.filter(({ role }) => role === "user").map(({ content }) => content);

function optionsFor(config) {
  const { cwd, env } = workspace({}, config);
  return { settings: { cwd, env: { ...env, ...KEYS } } };
}

async function scripted(script, config = {}) {
  const model = await startChatModel(script);
  return { ...model, options: optionsFor({ ...model.config, ...config }) };
}

test.each([...HOSTED, "openai-compatible:scripted"])(
  "%s: the calls of one reply run side by side, and the answer streams",
  async (model) => {
    const { requests, options } = await scripted([
      [
        ["wait", { n: 1 }],
        ["wait", { n: 2 }],
      ],
      "Both are done.",
    ]);
    let waiting = 0;
    const wait = toolOf("wait", async ({ n }) => {
      waiting += 1;
      while (waiting < 2) await sleep(5);
      return `waited ${n}`;
    });
    const stream = agent({ name: "a", instructions: "Be brief.", model, tools: [wait], thinking: true }).stream(
      "Go",
      options,
    );
    let text = "";
    for await (const event of stream) text += event.type === "text" ? event.delta : "";
    expect([text, await stream.result]).toMatchObject([
      "Both are done.",
      { text: "Both are done.", usage: { calls: 2 } },
    ]);
    expect(resultsOf(requests[1])).toEqual([expect.stringContaining("waited 1"), expect.stringContaining("waited 2")]);
  },
);

test("bad arguments, an unknown tool, a thrown error and a refusal all go back to the model; a denied tool is not shown", async () => {
  const { requests, options } = await scripted([
    [
      ["a.b", {}],
      ["add", { n: "one" }],
      ["nothing", {}],
      ["boom", {}],
      ["secret", {}],
    ],
    "Sorry.",
  ]);
  const secret = vi.fn();
  const tools = [
    toolOf("add", () => 1),
    toolOf("boom", () => Promise.reject(new Error("It broke."))),
    toolOf("secret", secret),
    toolOf("a.b", () => "dot"),
    toolOf("a_b", () => "bar"),
  ];
  await agent({ name: "a", tools, policy: { deny: ["secret"] } }).run("Go", options);
  expect(toolNames(requests[0])).toEqual(["add", "boom", expect.stringMatching(/^a_b_\w{8}$/), "a_b"]);
  expect(resultsOf(requests[1])).toEqual(
    ["dot", /add: n: .*number/, "no tool named nothing", "It broke.", "denied"].map((text) =>
      expect.stringMatching(text),
    ),
  );
  expect(secret).not.toHaveBeenCalled();
});

test("an approval pauses the run; resuming asks the model nothing twice", async () => {
  const { requests, options } = await scripted([
    [
      ["look", {}],
      ["refund", { n: 7 }],
    ],
    "Refunded.",
  ]);
  const [look, refund] = [vi.fn(() => "seen"), vi.fn(() => "paid")];
  const support = agent({
    name: "support",
    tools: [toolOf("look", look), toolOf("refund", refund)],
    policy: { ask: ["refund"] },
  });
  const paused = await support.run("Refund it", options);
  expect([paused.pause, refund.mock.calls]).toMatchObject([{ tool: "refund", input: { n: 7 } }, []]);
  expect(await support.resume(paused.run, true, options)).toMatchObject({
    text: "Refunded.",
    conversation: paused.conversation,
  });
  await expect(support.resume(paused.run, true, options)).rejects.toThrow("not waiting");
  expect([look.mock.calls.length, refund.mock.calls.length, requests.length, said(requests[1])]).toEqual([
    1,
    1,
    2,
    ["Refund it"],
  ]);
});

test("after an interrupt during the second of two calls, every call has a result in the next request", async () => {
  const { requests, options } = await scripted([
    [
      ["quick", {}],
      ["slow", {}],
    ],
    "Fine.",
  ]);
  const controller = new AbortController();
  const slow = toolOf("slow", () =>
    sleep(200)
      .then(() => controller.abort())
      .then(() => new Promise(() => {})),
  );
  const bot = agent({ name: "a", tools: [toolOf("quick", () => "first"), slow] });
  await expect(bot.run("Go", { ...options, conversation: "c", signal: controller.signal })).rejects.toThrow("aborted");
  await bot.run("Never mind", { ...options, conversation: "c" });
  expect(resultsOf(requests[1])).toEqual(["first", expect.stringContaining("stopped")]);
});

test("a Gemini thought signature goes back unchanged after a pause, and the schema is one that Gemini takes", async () => {
  const gemini = await startSite(() => {
    const parts =
      gemini.requests.length === 1
        ? [{ functionCall: { name: "send", args: {} }, thoughtSignature: "c2lnbmVk" }]
        : [{ text: "Sent." }];
    return {
      type: "text/event-stream",
      body: `data: ${JSON.stringify({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] })}\n\n`,
    };
  });
  const options = optionsFor({ model: HOSTED[0], providers: { google: { url: gemini.url } } });
  const input = {
    $schema: "http://json-schema.org/draft-07/schema#",
    type: "object",
    additionalProperties: false,
    properties: { to: { type: "string", properties: {} } },
  };
  const bot = agent({ name: "a", tools: [toolOf("send", () => "ok", { input })], policy: { ask: ["*"] } });
  await bot.resume((await bot.run("Go", options)).run, true, options);
  const { contents, tools } = JSON.parse(gemini.requests[1].body);
  expect(contents[1].parts[0].thoughtSignature).toBe("c2lnbmVk");
  expect(tools[0].functionDeclarations[0].parametersJsonSchema).toEqual({
    type: "object",
    properties: { to: { type: "string" } },
  });
});

test("arguments are checked against the original schema, and a tool beyond repair is left out with a notice", async () => {
  const { requests, options } = await scripted([
    [
      ["either", { a: 1, b: 2 }],
      ["either", { a: 1 }],
    ],
    "Done.",
  ]);
  const branch = (name) => ({
    type: "object",
    properties: { [name]: { type: "number" } },
    required: [name],
    additionalProperties: false,
  });
  const tools = [
    toolOf("either", () => "ran", { input: { anyOf: [branch("a"), branch("b")] } }),
    toolOf("broken", () => "", { input: { $ref: "https://x.test/s.json" } }),
  ];
  const notices = [];
  await agent({ name: "a", model: HOSTED[1], tools }).run("Go", {
    ...options,
    onEvent: ({ type, message }) => type === "notice" && notices.push(message),
  });
  expect(requests[0].tools.map((one) => Object.keys(one.function.parameters.properties))).toEqual([["a", "b"]]);
  expect(resultsOf(requests[1])).toEqual([expect.stringContaining("either:"), "ran"]);
  expect(notices).toEqual([expect.stringContaining("broken is left out")]);
});

test("an oversized result is cut and can be read on; a picture is never pasted as text", async () => {
  const long = `${"tea leaves ".repeat(9000)}THE END`;
  const { requests, options } = await scripted((request) => {
    const next = /read_result with (\{.*\})/.exec(resultsOf(request).at(-1) ?? "")?.[1];
    if (requests.length === 1)
      return [
        ["picture", {}],
        ["long", {}],
      ];
    return next ? [["read_result", JSON.parse(next)]] : "Read.";
  });
  const picture = {
    content: [
      { type: "text", text: "A chart" },
      { type: "image", mimeType: "image/png", data: "QUJD".repeat(500) },
    ],
    structuredContent: { rows: 3, unit: "kg" },
  };
  await agent({ name: "a", tools: [toolOf("long", () => long), toolOf("picture", () => picture)] }).run("Go", options);
  expect(resultsOf(requests[1])[0]).toBe('A chart\n[image/png, 2 KB]\n{"rows":3,"unit":"kg"}');
  expect(
    requests
      .slice(1)
      .map((request) =>
        resultsOf(request)
          .at(-1)
          .replace(/\n\n\[Cut.*/, ""),
      )
      .join(""),
  ).toBe(long);
  expect(toolNames(requests[1])).toEqual([...toolNames(requests[0]), "read_result"]);
});

test("above the threshold, definitions are found by search and stay loaded", async () => {
  const { requests, options } = await scripted(
    [[["search_tools", { query: "forecast the weather" }]], [["get_forecast", {}]], "Rain.", "More rain."],
    { toolSearchTokens: 500 },
  );
  const tools = [
    ...Array.from({ length: 50 }, (_, at) => toolOf(`ledger_${at}`, () => "")),
    toolOf("get_forecast", () => "rain"),
  ];
  const bot = agent({ name: "a", tools });
  await bot.run("And tomorrow?", { ...options, conversation: (await bot.run("Will it rain?", options)).conversation });
  expect(requests.map(toolNames)).toEqual([["search_tools"], ...Array(3).fill(["search_tools", "get_forecast"])]);
  expect(resultsOf(requests[2])[1]).toBe("rain");
});

test("more tools than a request may hold are found by search, and by meaning with an embedding model", async () => {
  const embedded = [];
  const site = await startSite(({ body }) => {
    const { input } = JSON.parse(body);
    embedded.push(...input);
    return { json: { data: input.map((text) => ({ embedding: /umbrella|forecast/.test(text) ? [1, 0] : [0, 1] })) } };
  });
  const model = await startChatModel((request) => resultsOf(request)[0] ?? [["search_tools", { query: "umbrella" }]]);
  const tools = [...Array(128).keys(), "forecast"].map((name) => toolOf(`get_${name}`, () => ""));
  async function found(embeddingModel) {
    const providers = { ...model.config.providers, ollama: { url: site.url } };
    const options = optionsFor({ ...model.config, providers, embeddingModel, toolSearchTokens: 100_000 });
    return (await agent({ name: "a", tools }).run("Go", options)).text;
  }
  expect([await found("none"), await found("misnamed")]).toEqual(Array(2).fill("No tool fits. Try other words."));
  for (const _ of [1, 2]) expect(await found("ollama:e")).toMatch(/^You can now call:\n- get_forecast/);
  expect(embedded).toHaveLength(tools.length + 2);
});

test.each([
  ["the same call over and over", () => 0, {}, "keeps repeating", 3],
  ["steps", (step) => step, { maxSteps: 4 }, "after 4 steps", 4],
  ["tokens", (step) => step, { maxRunTokens: 2500 }, "limit of 2500 tokens", 3],
  [
    "cost",
    (step) => step,
    { budgetUsd: 1.5, prices: { "openai-compatible:scripted": { input: 500, output: 0 } } },
    "budget of $1.5",
    3,
  ],
])("a run is stopped by the cap on %s", async (_, nOf, config, message, calls) => {
  const usage = { prompt_tokens: 1000, completion_tokens: 10 };
  const { requests, options } = await scripted(
    () => ({ usage, toolCalls: [{ name: "poke", arguments: JSON.stringify({ n: nOf(requests.length) }) }] }),
    config,
  );
  const poke = vi.fn(() => "same");
  await expect(agent({ name: "a", tools: [toolOf("poke", poke)] }).run("Go", options)).rejects.toThrow(message);
  expect(poke).toHaveBeenCalledTimes(calls);
});

test("structured output is checked, and a wrong one corrected", async () => {
  const { options } = await scripted([
    "It is four.",
    [["final_answer", { answer: ["4"] }]],
    [["final_answer", { answer: [4] }]],
  ]);
  expect((await agent({ name: "a", output: z.array(z.number()) }).run("2 + 2?", options)).output).toEqual([4]);
});

describe("memory", () => {
  const isSummary = (request) => String(request.messages[0].content).includes("running summary");

  test("is the last messages and a running summary, and is never shared between callers", async () => {
    const { requests, options } = await scripted((request) =>
      isSummary(request) ? `Summary of ${said(request)[0].match(/m\d/g).join("")}` : "Yes.",
    );
    const bot = agent({ name: "a", memory: { messages: 2, refreshEvery: 4 } });
    for (let turn = 1; turn <= 6; turn++) await bot.run(`m${turn}`, { ...options, conversation: "c", caller: "ann" });
    expect(requests.filter(isSummary)).toHaveLength(2);
    expect(said(requests.at(-1))).toEqual([expect.stringContaining("Summary of m1m2m3m4"), "m5", "m6"]);
    await bot.run("hello", { ...options, conversation: "c", caller: "bob" });
    expect(said(requests.at(-1))).toEqual(["hello"]);
  });

  test("is summarised before the context is full", async () => {
    const { requests, options } = await scripted(
      (request) => (isSummary(request) ? "Long talk." : "word ".repeat(500)),
      { contextTokens: 4096 },
    );
    const bot = agent({ name: "a" });
    for (let turn = 0; turn < 8; turn++) await bot.run("More", { ...options, conversation: "c" });
    expect(requests.some(isSummary)).toBe(true);
    expect(Math.max(...requests.map(({ messages }) => JSON.stringify(messages).split("word").length))).toBeLessThan(
      2500,
    );
  });
});

describe("a chain", () => {
  test("calls an agent, branches, loops and asks, and replays rightly after each pause", async () => {
    const { requests, options } = await scripted(["A draft."]);
    const writer = agent({ name: "writer" });
    const sent = [];
    const publish = chain({
      name: "publish",
      description: "Drafts and sends.",
      async run(input, context) {
        const draft = await context.call(writer, { input });
        const fellBack = await context
          .step("risky", () => Promise.reject(new Error(`failure ${sent.push("risky")}`)))
          .catch(({ message }) => message);
        for (const list of ["a", "b"]) {
          if (await context.confirm(`Send ${draft}`)) await context.step("send", () => sent.push(list));
        }
        return `${fellBack}, ${await context.ask("Sign as?")}`;
      },
    });
    const { run, pause } = await publish.run("Write", options);
    expect(pause.question).toBe("Send A draft.");
    await publish.resume(run, false, options);
    await publish.resume(run, true, options);
    expect((await publish.resume(run, { approved: true, text: "Nova" }, options)).output).toBe("failure 1, Nova");
    expect([sent, requests.length]).toEqual([["risky", "b"], 1]);
  });

  test.each([
    [
      "a function that denies",
      ({ input }) => (input.n > 5 ? { verdict: "deny", reason: "too much" } : "allow"),
      "too much",
    ],
    ["a function that throws", ({ input }) => (input.n > 5 ? input.no.such : undefined), "could not answer"],
    ["a service that denies", (n) => ({ json: { result: { allow: n <= 5, reason: "too much" } } }), "too much"],
    ["a service with no decision", (n) => ({ json: n > 5 ? {} : { result: true } }), "no decision"],
    ["a service that fails", (n) => (n > 5 ? { status: 500 } : { json: { result: "allow" } }), "HTTP 500"],
  ])("is refused a call by %s", async (kind, decide, reason) => {
    const policy = kind.includes("service")
      ? { url: (await startSite(({ body }) => decide(JSON.parse(body).input.input.n))).url }
      : decide;
    const pay = toolOf("pay", ({ n }) => n);
    const paying = chain({
      name: "paying",
      description: "",
      policy,
      input: z.object({ n: z.number() }),
      run: (input, context) => context.call(pay, input),
    });
    const options = optionsFor({});
    expect((await paying.run({ n: 5 }, options)).output).toBe(5);
    await expect(paying.run({ n: 6 }, options)).rejects.toThrow(reason);
  });
});
