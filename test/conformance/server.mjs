// What the conformance suite's server scenarios call, built with the public API alone. It prints its address.
import { setTimeout as sleep } from "node:timers/promises";
import { asMcpServer, server, tool } from "../../dist/index.js";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const WAV = "UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAIA+AAACABAAZGF0YQAAAAA=";
const image = { type: "image", data: PNG, mimeType: "image/png" };
const text = (words) => ({ type: "text", text: words });
const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Embedded." } });
const fromUser = (...parts) => parts.map((content) => ({ role: "user", content }));
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const strings = (...names) => object(Object.fromEntries(names.map((name) => [name, { type: "string" }])));

const form = (message, requestedSchema) => ({ method: "elicitation/create", params: { message, requestedSchema } });
const sample = (words) => ({
  method: "sampling/createMessage",
  params: { messages: fromUser(text(words)), maxTokens: 100 },
});
const roots = { method: "roots/list", params: {} };
const name = form("What is your name?", strings("name"));
const confirm = form("Go on?", object({ ok: { type: "boolean" } }));
const asking = (requests) => (_, context) => context.request(requests);
const titled = ["a", "b"].map((value) => ({ const: value, title: value.toUpperCase() }));

async function logs(_, context) {
  for (const message of ["Started", "Working", "Done"]) {
    context.emit({ type: "notice", message });
    await sleep(50);
  }
  return "Logged.";
}

const RUNS = {
  simple_text: () => "Some text.",
  image_content: () => ({ content: [image] }),
  audio_content: () => ({ content: [{ type: "audio", data: WAV, mimeType: "audio/wav" }] }),
  embedded_resource: () => ({ content: [embedded("test://embedded-resource")] }),
  multiple_content_types: () => ({ content: [text("Three parts."), image, embedded("test://mixed")] }),
  error_handling: () => Promise.reject(new Error("It fails on purpose.")),
  tool_with_logging: logs,
  logging_tool: logs,
  async tool_with_progress(_, context) {
    for (const done of [0, 50, 100]) {
      context.progress("Working", done, 100);
      await sleep(50);
    }
    return "Done.";
  },
  sampling: ({ prompt }, context) => context.request({ reply: sample(prompt) }),
  elicitation: ({ message }, context) => context.request({ user: form(message, strings("username", "email")) }),
  elicitation_sep1034_defaults: asking({
    user: form(
      "Check these.",
      object({
        name: { type: "string", default: "John Doe" },
        age: { type: "integer", default: 30 },
        score: { type: "number", default: 95.5 },
        status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
        verified: { type: "boolean", default: true },
      }),
    ),
  }),
  elicitation_sep1330_enums: asking({
    user: form(
      "Choose.",
      object({
        untitledSingle: { type: "string", enum: ["a", "b"] },
        titledSingle: { type: "string", oneOf: titled },
        legacyEnum: { type: "string", enum: ["a", "b"], enumNames: ["A", "B"] },
        untitledMulti: { type: "array", items: { type: "string", enum: ["a", "b"] } },
        titledMulti: { type: "array", items: { anyOf: titled } },
      }),
    ),
  }),
  missing_capability: asking({ reply: sample("Hello") }),
  streaming_elicitation: asking({ confirm }),
  input_required_result_elicitation: asking({ user_name: name }),
  input_required_result_sampling: asking({ capital_question: sample("What is the capital of France?") }),
  input_required_result_list_roots: asking({ client_roots: roots }),
  input_required_result_request_state: (_, context) => context.request({ confirm }).then(() => "state-ok"),
  input_required_result_multiple_inputs: asking({ user_name: name, greeting: sample("Greet"), client_roots: roots }),
  input_required_result_multi_round: async (_, context) => ({
    ...(await context.request({ step1: name })),
    ...(await context.request({ step2: form("Which colour?", strings("color")) })),
  }),
  input_required_result_tampered_state: asking({ confirm }),
  input_required_result_capabilities: asking({ reply: sample("Hello") }),
};
const INPUTS = { sampling: strings("prompt"), elicitation: strings("message") };
const described = (all) => all.map((one) => ({ description: "For the conformance suite.", ...one }));

const fixture = server({
  name: "conformance",
  tools: described(
    Object.entries(RUNS).map(([key, run]) => ({ name: `test_${key}`, input: INPUTS[key], effects: "read", run })),
  ).map(tool),
  resources: described([
    { uri: "test://static-text", mimeType: "text/plain", read: () => "Some text." },
    { uri: "test://static-binary", mimeType: "image/png", read: () => Buffer.from(PNG, "base64") },
    { uri: "test://template/{id}/data", mimeType: "application/json", read: ({ id }) => JSON.stringify({ id }) },
    { uri: "test://watched-resource", read: () => "It never changes.", watch: () => () => {} },
  ]),
  prompts: described([
    { name: "test_simple_prompt", render: () => "A prompt." },
    {
      name: "test_prompt_with_arguments",
      input: strings("arg1", "arg2"),
      render: ({ arg1, arg2 }) => `${arg1}, ${arg2}`,
    },
    {
      name: "test_prompt_with_embedded_resource",
      input: strings("resourceUri"),
      render: ({ resourceUri }) => fromUser(embedded(resourceUri), text("Read this.")),
    },
    { name: "test_prompt_with_image", render: () => fromUser(image, text("Look at this.")) },
    {
      name: "test_input_required_result_prompt",
      render: async (_, { request }) =>
        JSON.stringify(await request({ user_context: form("About what?", strings("context")) })),
    },
  ]),
});

console.log((await asMcpServer(fixture, { port: 0, onError() {} }).listen()).url);
