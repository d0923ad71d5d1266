// A trace in a receiver that others made: Arize Phoenix, on loopback, with all that reaches further switched off.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "../support/postgres.ts";
import { shop } from "../support/serving.ts";
import { NOVA } from "../support/workspace.ts";

async function startPhoenix(folder) {
  const port = await freePort();
  const env = {
    HOME: folder,
    PHOENIX_WORKING_DIR: folder,
    PHOENIX_HOST: "127.0.0.1",
    PHOENIX_PORT: `${port}`,
    PHOENIX_GRPC_PORT: `${await freePort()}`,
    PHOENIX_TELEMETRY_ENABLED: "false",
    PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false",
    PHOENIX_DISABLE_MODEL_COST_AUTO_UPDATE: "true",
    PHOENIX_DISABLE_AGENT_ASSISTANT: "true",
  };
  const child = spawn(process.env.NOVA_TEST_PYTHON, ["-m", "phoenix.server.main", "serve"], { env, stdio: "ignore" });
  onTestFinished(() => child.kill("SIGKILL") && once(child, "exit"));
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(() => fetch(`${url}/healthz`), { timeout: 150_000, interval: 250 });
  return url;
}

test("Phoenix gets one trace from the host, through a served agent, to its tool", { timeout: 200_000 }, async () => {
  const server = { command: process.execPath, args: [NOVA, "serve", "shop.ts:bot"] };
  const { work } = await shop({ mcpServers: { shop: { ...server, env: { NOVA_HOME: `\${NOVA_HOME}` } } } });
  const url = await startPhoenix(work.cwd);
  Object.assign(work.env, { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_TIMEOUT: "20000" });
  expect((await work.nova("call", "shop__Shop_bot", '{"input":"look A1"}')).code).toBe(0);

  const spans = await vi.waitFor(async () => {
    const { data } = await (await fetch(`${url}/v1/projects/default/spans`)).json();
    expect(data).toHaveLength(6);
    return data;
  }, 30_000);
  const pathTo = (span) =>
    span ? [...pathTo(spans.find(({ context }) => context.span_id === span.parent_id)), span.name] : [];
  expect(pathTo(spans.find(({ name }) => name === "execute_tool look"))).toEqual([
    "execute_tool shop__Shop_bot",
    "tools/call Shop_bot",
    "invoke_agent Shop bot!",
    "execute_tool look",
  ]);
  expect(new Set(spans.map(({ context }) => context.trace_id)).size).toBe(1);
});
