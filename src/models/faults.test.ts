// Each provider's ways of failing, as it sends them.
import { expect, test } from "vitest";
import { startSite } from "../../test/support/site.ts";
import { bareSettings } from "../../test/support/sources.ts";
import { workspace } from "../../test/support/workspace.ts";
import { agent } from "../agent/agent.ts";
import { costOf } from "./price.ts";
import { endpointOf } from "./providers.ts";

const KEYS = { GEMINI_API_KEY: "sesame", ANTHROPIC_API_KEY: "sesame", OPENAI_API_KEY: "sesame" };
const stream = (...events) => ({
  type: "text/event-stream",
  body: events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""),
});
const gemini = (text, finishReason?) => stream({ candidates: [{ content: { parts: [{ text }] }, finishReason }] });
const claude = (...events) =>
  stream({ type: "message_start", message: { id: "m", role: "assistant", usage: { input_tokens: 5 } } }, ...events);
const SAID = [
  { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
  { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Hello." } },
];
const OVERLOADED = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
const stop = (stop_reason) => [
  { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 1 } },
  { type: "message_stop" },
];
const refusal = (status, error) => ({ status, json: { type: "error", error: { type: "error", ...error } } });
const limit = (detail) =>
  refusal(429, { code: 429, message: "Quota", status: "RESOURCE_EXHAUSTED", details: [detail] });

async function asked(provider, answers, thinking?) {
  const { url, requests } = await startSite(() => answers[requests.length - 1]);
  const { cwd, env } = workspace({}, { providers: { [provider]: { url } } });
  const run = agent({ name: "a", model: `${provider}:`, thinking }).run("Go", {
    settings: { cwd, env: { ...env, ...KEYS } },
  });
  return {
    requests,
    said: await run.then(
      ({ text }) => text,
      ({ message }) => message,
    ),
  };
}

test.each([
  ["google", "withheld the reply (BLOCKLIST)", stream({ promptFeedback: { blockReason: "BLOCKLIST" } })],
  ["google", "withheld the reply (RECITATION)", gemini("Half", "RECITATION")],
  ["google", "no usable reply (MALFORMED_FUNCTION_CALL)", gemini("", "MALFORMED_FUNCTION_CALL")],
  ["google", "before it said anything", gemini("", "MAX_TOKENS")],
  ["google", "broke off", gemini("Half")],
  ["google", "daily quota is used up", limit({ violations: [{ quotaId: "GenerateRequestsPerDayPerProject" }] })],
  ["anthropic", "withheld the reply (refusal)", claude(...stop("refusal"))],
  ["anthropic", "broke off", claude(...SAID)],
  ["anthropic", "Overloaded", claude(...SAID, OVERLOADED)],
  ["anthropic", "may not use the model", refusal(400, { message: "Your credit balance is too low." })],
  ["anthropic", "prompt is too long", refusal(400, { message: "input length and `max_tokens` exceed context limit" })],
  ["openai", "quota is used up", refusal(429, { message: "Quota", code: "insufficient_quota" })],
])("%s: %s, after one request", async (provider, expected, answer) => {
  const { said, requests } = await asked(provider, [answer]);
  expect([said, requests.length]).toEqual([expect.stringContaining(expected), 1]);
});

test("a stream that opens and is then overloaded is tried again", async () => {
  expect((await asked("anthropic", [claude(OVERLOADED), claude(...SAID, ...stop("end_turn"))])).said).toBe("Hello.");
});

test("Gemini is waited for as long as its reply says", async () => {
  const { said, requests } = await asked("google", [limit({ retryDelay: "2.5s" }), gemini("Hello.", "STOP")]);
  expect(said).toBe("Hello.");
  expect(requests[1].at - requests[0].at).toBeGreaterThan(2400);
});

test("OpenAI is asked for a summary of its thinking only where that is shown, and allowed", async () => {
  const summariesOf = ({ requests }) => requests.map(({ body }) => JSON.parse(body).reasoning.summary);
  const unverified = refusal(400, { message: "Your organization must be verified to generate reasoning summaries." });
  expect(summariesOf(await asked("openai", []))).toEqual([undefined]);
  expect(summariesOf(await asked("openai", [unverified], true))).toEqual(["auto", undefined]);
});

test("writing to Anthropic's cache costs more, and cached tokens that are counted apart can be priced", () => {
  const settings = bareSettings({ env: KEYS });
  const cost = (more) => costOf(settings, endpointOf(settings, "anthropic:"), { input: 1000, output: 0, ...more });
  expect(cost({ stored: 1000 }) / cost({})).toBeCloseTo(1.25);
  expect(cost({ cached: 5000 })).toBeGreaterThan(cost({}));
});

test.each([
  [":8080", "http://127.0.0.1:8080/v1"],
  ["", "http://127.0.0.1:11434/v1"],
  ["box", "http://box:11434/v1"],
])("OLLAMA_HOST=%s is %s", (OLLAMA_HOST, url) => {
  expect(endpointOf(bareSettings({ env: { OLLAMA_HOST } }), "ollama:m").url).toBe(url);
});
