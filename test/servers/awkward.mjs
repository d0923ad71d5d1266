// An MCP server of the 2025 era, written by hand so that it can misbehave. Its argument says how.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [mode = "", description = "Does it."] = process.argv.slice(2);
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const text = (value) => ({ content: [{ type: "text", text: String(value) }] });
const listed = (name, more) => ({ name, description, inputSchema: { type: "object" }, ...more });
const tools = [
  listed("pid"),
  listed("look", { annotations: { readOnlyHint: true } }),
  listed("env"),
  listed("crash"),
  listed("grow"),
  listed("hang"),
  listed("cancelled"),
  listed("steady"),
  listed("broken", { outputSchema: { type: "object", required: ["value"] } }),
];
const cancelled = [];
if (mode === "patterned")
  tools[0] = listed("echo", { outputSchema: { type: "object", properties: { name: { pattern: description } } } });

console.log("A banner, on the protocol's own stream");
if (mode === "dies") {
  console.error("The licence file is missing.", process.env.LICENCE_KEY ?? "");
  process.exit(3);
}
const stubborn =
  mode === "wrapper" && spawn(process.execPath, ["-e", 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)']);

const calls = {
  pid: () => text(stubborn ? stubborn.pid : process.pid),
  echo: (params) => ({ ...text("echoed"), structuredContent: params.arguments }),
  look: () => text("looked"),
  env: () => text(JSON.stringify(process.env)),
  crash() {
    console.error("Out of tea.");
    process.exit(1);
  },
  hang: () => new Promise(() => {}),
  cancelled: () => text(cancelled.length),
  broken: () => ({ ...text("The disk is full."), isError: true }),
  grow() {
    tools.push(listed("sprout"));
    send({ method: "notifications/tools/list_changed" });
    return text("grown");
  },
  async steady({ _meta }) {
    for (let progress = 1; progress <= 20; progress++) {
      await new Promise((resolve) => setTimeout(resolve, 100));
      send({ method: "notifications/progress", params: { progressToken: _meta.progressToken, progress } });
    }
    return text("finished");
  },
};

const methods = {
  initialize: () => ({
    protocolVersion: "2025-06-18",
    capabilities: { tools: { listChanged: true }, prompts: {} },
    serverInfo: { name: "awkward", version: "1.2.3" },
  }),
  "tools/call": (params) => calls[params.name](params),
  "notifications/cancelled": (params) => cancelled.push(params),
  // Its pages overlap, and its last one points to itself.
  "tools/list": ({ cursor = 0 }) => ({
    tools: tools.slice(Number(cursor), Number(cursor) + 4),
    nextCursor: String(Math.min(Number(cursor) + 3, 6)),
  }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params = {} } = JSON.parse(line);
  if (mode === "strict" && method === "server/discover") process.exit(1);
  if (mode === "silent" || (mode === "slow-list" && method === "tools/list")) continue;
  const reply = methods[method]
    ? Promise.resolve(methods[method](params)).then((result) => ({ result }))
    : Promise.resolve({ error: { code: -32601, message: "No such method" } });
  if (id !== undefined) reply.then((body) => send({ id, ...body }));
}
