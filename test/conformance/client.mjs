// The client for the conformance suite: it connects through Nova's public API, and calls what the scenario offers.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { chain, connect } from "../../dist/index.js";

const scenario = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const home = mkdtempSync(path.join(tmpdir(), "nova-conformance-"));
process.on("exit", () => rmSync(home, { recursive: true }));
const settings = { cwd: home, env: { NOVA_HOME: home } };

/** The suite's authorization server consents at once, so the "browser" has only to follow its redirect. */
const signIn = async ({ url }) => (await fetch(url, { redirect: "manual" })).headers.get("location");
const oauth = {
  clientId: scenario.client_id,
  clientSecret: scenario.client_secret,
  clientMetadataUrl: "https://conformance-test.local/client-metadata.json",
};
const connected = await connect(
  { suite: { url: process.argv.at(-1), oauth: JSON.parse(JSON.stringify(oauth)) } },
  { settings, signIn },
);

function exampleFor({ properties = {}, required = [] }) {
  const examples = { number: 2, integer: 2, boolean: true };
  return Object.fromEntries(required.map((name) => [name, examples[properties[name]?.type] ?? "text"]));
}

const calls = scenario.toolCalls?.map((call) => [
  connected.tools.find(({ remote }) => remote.tool === call.name),
  call.arguments,
]);
const everything = chain({
  name: "everything",
  description: "Calls each tool.",
  policy: { allow: ["*"] },
  async run(_, context) {
    for (const [tool, input] of calls ??
      connected.tools.map((one) => [one, exampleFor(one.input["~standard"].jsonSchema.input())])) {
      console.log(tool.name, await context.attempt(tool, input));
    }
  },
});
await everything.run("go", {
  settings,
  onPause: ({ schema }) => ({ approved: true, values: exampleFor(schema ?? {}) }),
});

const [server] = connected.servers;
for (const { uri } of server.resources) await server.readResource(uri);
for (const { name } of server.prompts) await server.getPrompt(name, {});
await connected.close();
