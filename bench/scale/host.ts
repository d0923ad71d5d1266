// The harness: long chats, many tools, and long chains.
import path from "node:path";
import { folderWith, NOVA } from "../command.ts";
import { startScriptedModel } from "../scripted-model.ts";
import { type Case, command, program, type Served, served, type Used } from "./measure.ts";
import { many, sentence } from "./prose.ts";

const MODEL = await startScriptedModel(() => `${sentence()} ${sentence()} ${sentence()}`);
const CALLS = 100;

/** A server of that many tools, each with a description and five parameters. */
function shopWith(tools: number): string {
  const field = (): object => ({ type: "string", description: sentence() });
  const declarations = many(tools, (at) => ({
    name: `tool_${at}`,
    description: `${sentence()} ${sentence()}`,
    effects: "read",
    input: {
      type: "object",
      properties: Object.fromEntries(["order", "a", "b", "c", "d"].map((key) => [key, field()])),
    },
  }));
  return `import { agent, server, tool } from "nova-agent";
    const tools = ${JSON.stringify(declarations)}.map((one) => tool({ ...one, run: () => "Done." }));
    export const shop = server({ name: "shop", tools });
    export const clerk = agent({ name: "clerk", instructions: "Help.", tools });`;
}

async function turns(size: number): Promise<Record<string, Used>> {
  const env = { ...MODEL, NOVA_HOME: folderWith({}) };
  const messages = many(size, () => sentence());
  const clerk = path.join(folderWith({ "shop.mjs": shopWith(3) }), "shop.mjs:clerk");
  const library = `const clerk = nova.agent({ name: "clerk", instructions: "Help." });
    const typed = await (await import("node:stream/consumers")).text(process.stdin);
    for (const message of typed.split("\\n")) await clerk.run(message, { conversation: "one" });`;
  async function talk({ call }: Served): Promise<void> {
    let conversation: unknown;
    for (const input of messages) ({ conversation } = await call("clerk", { input, conversation }));
  }
  return {
    "`chat`": await command(["chat"], { env, input: messages.join("\n") }),
    "`chat --continue -p`, after that": await command(["chat", "--continue", "-p", "And?"], { env }),
    "Library `agent`": await program(library, { env, input: messages.join("\n") }),
    "A served agent": await served([clerk], (server) => server.during(() => talk(server)), { env }),
  };
}

async function tools(size: number): Promise<Record<string, Used>> {
  const folder = folderWith({ "shop.mjs": shopWith(size) });
  const [shop, last] = [path.join(folder, "shop.mjs:shop"), `tool_${size - 1}`];
  const entry = { command: process.execPath, args: [NOVA, "serve", shop] };
  const settings = { mcpServers: { shop: { ...entry, trusted: true } } };
  const tasks = many(10, (at) => ({ name: `Task ${at}`, prompt: `Use ${last}`, calls: [last] }));
  const files = folderWith({
    "nova.json": JSON.stringify(settings),
    "suite.yaml": JSON.stringify({ target: shop, tasks }),
  });
  const config = ["--config", path.join(files, "nova.json")];
  const connecting = `const servers = await nova.connect(${JSON.stringify(settings)}); await servers.close();`;
  return {
    "`serve --describe`": await command(["serve", shop, "--describe"]),
    [`A served tool, ${CALLS} calls`]: await served([shop], ({ call, during }) =>
      during(async () => {
        for (let made = 0; made < CALLS; made++) await call(last, { order: "A1" });
      }),
    ),
    "`call`": await command(["call", `shop__${last}`, "{}", ...config]),
    "`chat -p`": await command(["chat", "-p", `Use shop__${last}`, ...config], { env: MODEL }),
    "`inspect`": await command(["inspect", shop, "--fail-on", "never"]),
    "`eval`, 10 tasks": await command(["eval", path.join(files, "suite.yaml")], { env: MODEL }),
    "`install`": await command(["install", "cursor", shop, "--file", path.join(files, "mcp.json")]),
    "`doctor`": await command(["doctor", ...config]),
    "Library `connect`": await program(connecting),
  };
}

async function steps(size: number): Promise<Record<string, Used>> {
  const chain = `const note = nova.tool({ name: "note", description: "Notes.", run: () => "Noted." });
    const long = nova.chain({ name: "long", description: "Goes on.", async run(_, context) {
      for (let at = 0; at < ${size}; at++) await context.call(note, { at });
      return context.confirm("Sure?");
    } });`;
  const paused = await program(`${chain} console.log((await long.run("Go")).run);`);
  return {
    "Library `chain`, to its pause": paused,
    "Library `resume`": await program(`${chain} await long.resume("${paused.stdout.trim()}", true);`),
    "`runs ID`": await command(["runs", paused.stdout.trim()]),
  };
}

export const HOST: Case[] = [
  { name: "turns", unit: "turns", sizes: [2, 100, 1000], measure: turns },
  { name: "tools", unit: "tools", sizes: [3, 50, 500], measure: tools },
  { name: "steps", unit: "writes", sizes: [3, 300, 3000], measure: steps },
];
