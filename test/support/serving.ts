// Served agents and chains: their modules, the HTTP server, and clients of either transport.
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { resultsOf, startChatModel } from "./chat-model.ts";
import { NOVA, type Workspace, workspace } from "./workspace.ts";

export const example = (file: string): string => fileURLToPath(new URL(`../../examples/${file}`, import.meta.url));

/** Each write adds a line to `writes`. The process kills itself at the point that a file named `die-POINT` gives. */
export const SHOP = `
import { appendFileSync, existsSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { agent, chain, server, tool } from "nova-agent";

console.log("Loading the shop.");
const write = (line) => appendFileSync("writes", line + "\\n");
function reach(point) {
  if (!existsSync("die-" + point)) return;
  rmSync("die-" + point);
  process.kill(process.pid, "SIGKILL");
}
const input = { type: "object", properties: { order: { type: "string" } }, required: ["order"] };
const look = tool({ name: "look", description: "Reads.", input, effects: "read", run: ({ order }, { caller }) => {
  console.log("Looking.");
  return ["Order", order, caller].filter(Boolean).join(" ");
} });
export const refund = tool({ name: "refund", description: "Pays.", input, run({ order }) {
  write("refund " + order);
  reach("in-refund");
  return "Refunded.";
} });
export const wipe = tool({ name: "wipe", description: "Wipes.", run: () => write("wipe") });
const policy = { ask: ["refund"] };
export const bot = agent({ name: "Shop bot!", instructions: "Help with orders.\\nBe brief.", tools: [look, refund, wipe], policy });
export const orders = server({ name: "orders", tools: [look, refund, wipe], policy });
export const wiping = chain({ name: "wiping", description: "Wipes.", run: (_, context) => context.call(wipe, {}) });
export const slow = chain({ name: "slow", description: "Waits for a file.", async run(order, context) {
  while (!existsSync("go")) await sleep(20, undefined, context);
  return order === "plain" ? "Done." : context.call(refund, { order });
}, policy });
export const steps = chain({ name: "steps", description: "Writes.", policy, async run(order, context) {
  await context.step("a", () => write("a"));
  reach("after-a");
  await Promise.all(["b", "c"].map((name) => context.step(name, () => write(name))));
  reach("after-parallel");
  for (const round of [1, 2]) {
    await context.step("loop", () => write("loop " + round));
    reach("after-loop-" + round);
  }
  await context.call(refund, { order });
  reach("after-refund");
  return "All done.";
} });
`;

/** Its model calls the tool that the user's message names, as in `refund A1`, and then repeats the result. */
export async function shop(config: object = {}) {
  const model = await startChatModel((request) => {
    const { role, content } = request.messages.at(-1);
    if (role === "tool") return resultsOf(request).at(-1);
    const [name, order] = String(content).split(" ");
    return ["look", "refund", "wipe"].includes(name) ? [[name, { order }]] : `You said ${content}`;
  });
  const work = workspace({ "shop.ts": SHOP }, { ...model.config, ...config });
  const writes = () => (existsSync(path.join(work.cwd, "writes")) ? work.read("writes").trim().split("\n") : []);
  return { work, writes, requests: model.requests };
}

export async function serveHttp(work: Workspace, ...args: string[]) {
  const running = work.nova("serve", ...args, "--transport", "http", "--port", "0");
  const url = await new Promise<string>((resolve, reject) => {
    running.child.stderr.on("data", (text) => /at (http\S+)/.test(text) && resolve(/at (http\S+)/.exec(text)[1]));
    running.then(({ stderr }) => reject(new Error(stderr)));
  });
  onTestFinished(async () => {
    running.child.kill("SIGKILL");
    await running;
  });
  return { url, running };
}

interface ClientOptions {
  mode?: "auto" | "legacy";
  token?: string;
  /** Answers forms. Without it, the client cannot be asked. */
  onForm?(form: { message: string }): object;
  extensions?: object[];
}

/** Of a URL, or of `nova serve` with these arguments. */
export async function clientOf(to: string | [Workspace, ...string[]], options: ClientOptions = {}): Promise<Client> {
  const { mode = "auto", token, onForm, extensions } = options;
  const capabilities = onForm ? { elicitation: { form: {} } } : {};
  const client = new Client(
    { name: "test", version: "1.0.0" },
    { versionNegotiation: { mode }, capabilities, extensions },
  );
  if (onForm) client.setRequestHandler("elicitation/create", ({ params }) => onForm(params));
  if (typeof to === "string") {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    await client.connect(new StreamableHTTPClientTransport(new URL(to), { requestInit: { headers } }));
  } else {
    const [{ cwd, env }, ...args] = to;
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [NOVA, "serve", ...args],
        cwd,
        env,
        stderr: "ignore",
      }),
    );
  }
  onTestFinished(() => client.close());
  return client;
}

/** One stateless request, as a client that takes forms would send it. */
export function post(url: string, method: string, params = {}, headers = {}): Promise<Response> {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
  };
  return fetch(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": method,
      ...(params.name && { "mcp-name": params.name }),
      ...headers,
    },
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method,
      params: { ...params, _meta: { ...params._meta, ..._meta } },
    }),
  });
}

export const call = (client: Client, name: string, input: object) => client.callTool({ name, arguments: input });
export const textOf = (result): string => result.content[0].text;
export const YES = { action: "accept", content: { approve: true } };
