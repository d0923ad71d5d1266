import { expect, onTestFinished, test } from "vitest";
import { resultsOf, startChatModel } from "../../test/support/chat-model.ts";
import { modern } from "../../test/support/servers.ts";
import { workspace } from "../../test/support/workspace.ts";
import { tool } from "../core/tool.ts";
import { connect } from "../host/connections/library.ts";
import { tokensOf } from "../models/tokens.ts";
import { agent } from "./agent.ts";

async function scripted(script, config = {}) {
  const model = await startChatModel(script);
  const { cwd, env } = workspace({}, { ...model.config, ...config });
  return { ...model, settings: { cwd, env } };
}

test("many long results of one reply fit the context together", async () => {
  const calls = Array.from({ length: 12 }, (_, n) => ["read", { n }]);
  const { requests, settings } = await scripted([calls, "Done."], { contextTokens: 8000 });
  const read = tool({ name: "read", description: "Reads.", input: { type: "object" }, run: () => "tea ".repeat(9000) });
  await agent({ name: "a", tools: [read] }).run("Go", { settings });
  expect(resultsOf(requests[1])).toEqual(calls.map(() => expect.stringContaining("To read on")));
  expect(tokensOf(requests[1].messages)).toBeLessThan(6000);
});

test("a reply that is stopped is remembered as far as it went", async () => {
  const { requests, settings } = await scripted(["Once upon a time, ".repeat(200), "Shorter."]);
  const [bot, controller] = [agent({ name: "a" }), new AbortController()];
  const onEvent = ({ type }) => type === "text" && controller.abort();
  const options = { settings, conversation: "c" };
  await expect(bot.run("A story", { ...options, signal: controller.signal, onEvent })).rejects.toThrow("aborted");
  await bot.run("Too long", options);
  expect(requests[1].messages.map(({ content }) => content)).toEqual([
    "A story",
    expect.stringMatching(/^Once upon[\s\S]*stopped here/),
    "Too long",
  ]);
});

test("an agent follows a connected server's changes, and its tools ask unless a rule allows them", async () => {
  const { requests, settings } = await scripted([[["new__shift", {}]], [["new__counts", {}]], "Done."]);
  const connected = await connect({ new: modern() }, { settings });
  onTestFinished(() => connected.close());
  const bot = agent({ name: "a", tools: () => connected.tools, policy: { allow: ["new__shift"] } });
  const paused = await bot.run("Go", { settings });
  expect([paused.pause.tool, JSON.stringify(requests[1].tools)]).toEqual([
    "new__counts",
    expect.stringContaining("Does something else."),
  ]);
  expect((await bot.resume(paused.run, true, { settings })).text).toBe("Done.");
});
