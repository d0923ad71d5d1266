// The host's own costs: definitions in a request, finding a tool among 200, the gate, and the time to the prompt.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import Module from "node:module";
import path from "node:path";
import * as z from "zod";
import { closeness } from "../src/agent/tool-meaning.ts";
import { findTools } from "../src/agent/tool-search.ts";
import { definitionsOf, Toolbox } from "../src/agent/toolbox.ts";
import { loadSettings } from "../src/config/settings.ts";
import { placesFor } from "../src/core/places.ts";
import { type Context, tool } from "../src/core/tool.ts";
import { connect } from "../src/host/connections/library.ts";
import { Gate } from "../src/host/gate.ts";
import { localEmbedder } from "../src/models/embeddings-local.ts";
import { legalName } from "../src/models/schema-repair.ts";
import { tokensOf } from "../src/models/tokens.ts";
import { cpuMs, ENV, median, NOVA, scratch } from "./command.ts";

const EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2";
const PACKAGES = {
  github: "@modelcontextprotocol/server-github",
  gitlab: "@modelcontextprotocol/server-gitlab",
  slack: "@modelcontextprotocol/server-slack",
  maps: "@modelcontextprotocol/server-google-maps",
  memory: "@modelcontextprotocol/server-memory",
  brave: "@modelcontextprotocol/server-brave-search",
  browser: "@playwright/mcp",
  notion: "@notionhq/notion-mcp-server",
  airtable: "airtable-mcp-server",
  kubernetes: "mcp-server-kubernetes",
  hubspot: "@hubspot/mcp-server",
  git: "@cyanheads/git-mcp-server",
};
/** The servers want these set before they list their tools. No tool is called. */
const KEYS =
  "GITLAB_PERSONAL_ACCESS_TOKEN SLACK_BOT_TOKEN SLACK_TEAM_ID GOOGLE_MAPS_API_KEY BRAVE_API_KEY AIRTABLE_API_KEY PRIVATE_APP_ACCESS_TOKEN";

function entryFor(name: string): object {
  const folder = path.join(import.meta.dirname, "node_modules", name);
  const { bin } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  const args = [path.join(folder, typeof bin === "string" ? bin : String(Object.values(bin)[0]))];
  return {
    command: process.execPath,
    args,
    env: Object.fromEntries(KEYS.split(" ").map((key) => [key, "none"])),
    connectTimeoutMs: 120_000,
  };
}

const where = { cwd: scratch, env: ENV };
const servers = {
  ...Object.fromEntries(Object.entries(PACKAGES).map(([name, from]) => [name, entryFor(from)])),
  nova: { command: process.execPath, args: [NOVA, "serve"], env: ENV },
};
const connected = await connect(servers, { settings: where, onNotice: console.error });
const { tools } = connected;
await connected.close();

function tasksIn(file: string): { task: string; right: string[] }[] {
  return readFileSync(path.join(import.meta.dirname, "chat", file), "utf8")
    .split("\n")
    .filter((line) => line && !line.startsWith("#"))
    .map((line) => line.split("\t"))
    .map(([right = "", task = ""]) => ({ task, right: right.split(",") }));
}
const tasks = tasksIn("tasks.tsv");
const sets = {
  "held-out": tasks.filter((_, at) => at % 2 === 1),
  tuning: tasks.filter((_, at) => at % 2 === 0),
  "harder tuning": tasksIn("tuning.tsv"),
};

// The optional package is installed beside the benchmarks, and not beside Nova.
process.env.NODE_PATH = path.join(import.meta.dirname, "node_modules");
(Module as unknown as { _initPaths(): void })._initPaths();
const embedder = await localEmbedder(EMBEDDING_MODEL, placesFor(ENV));
const found = (task: string, meaning?: number[]): string[] =>
  findTools(tools, task, 5, meaning).map(({ name }) => name);
for (const [label, set] of Object.entries(sets)) {
  let [byWords, hybrid] = [0, 0];
  for (const { task, right } of set) {
    const isRight = (name: string): boolean => right.includes(name);
    if (found(task).some(isRight)) byWords += 1;
    if (found(task, await closeness(embedder, tools, task)).some(isRight)) hybrid += 1;
  }
  console.log(
    `Of ${set.length} ${label} tasks, the right tool is in the first five for ${byWords} by words, and ${hybrid} with ${EMBEDDING_MODEL}.`,
  );
}

const toolbox = new Toolbox({ tools: () => tools, emit() {} } as unknown as Context, "openai", 6000);
const after = (found: string[]): number => tokensOf(toolbox.definitions(found.map(legalName), []));
const whole = tokensOf(definitionsOf(tools, "openai").definitions);
const loaded = Math.round(tasks.reduce((total, { task }) => total + after(found(task)), 0) / tasks.length);
console.log(
  `${tools.length} tools are ${whole} tokens. A request carries ${after([])}, and ${loaded} on average after a search.`,
);

const input = z.object({ text: z.string() });
const echoes = (["read", "write"] as const).map((effects) =>
  tool({ name: effects, description: "", input, effects, run: ({ text }) => text }),
);
const policy = { allow: ["github__*"], ask: ["slack__*"], deny: ["*__delete_*"] };
const gate = new Gate([...tools, ...echoes], await loadSettings({ ...where, overrides: { policy } }), {
  module: "bench",
});
for (const { name } of echoes) {
  const start = process.cpuUsage();
  for (let call = 0; call < 5000; call++) await gate.call(name, { text: "hello" });
  const { user, system } = process.cpuUsage(start);
  console.log(`A ${name} through the gate takes ${((user + system) / 5000 / 1000).toFixed(3)} ms of CPU.`);
}
gate.close();

const starts: number[] = [];
for (let repeat = 0; repeat < 9; repeat++) {
  const child = spawn(process.execPath, [NOVA, "chat"], { ...where, stdio: ["pipe", "pipe", "inherit"] });
  await once(child.stdout, "data");
  starts.push(cpuMs(child.pid));
  child.stdin.end();
  await once(child, "exit");
}
console.log(
  `nova chat has connected to its own server and shown its banner after ${median(starts).toFixed(0)} ms of CPU.`,
);
