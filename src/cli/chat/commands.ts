// The slash commands. None needs a model.
import type { AgentInput } from "../../agent/agent.ts";
import { type Part, textOfPart } from "../../core/content.ts";
import { UsageError } from "../../core/errors.ts";
import { clip, count, oneLine } from "../../core/text.ts";
import type { Declaration } from "../../core/tool.ts";
import { declarations } from "../../host/catalogue.ts";
import type { Connection } from "../../host/connections/connection.ts";
import { endpointOf, HOW_TO_NAME_A_MODEL } from "../../models/providers.ts";
import type { AskLine } from "../answers.ts";
import { usageTable } from "../models.ts";
import { print, printable } from "../output.ts";
import type { Chat } from "./chat.ts";
import { findPrompt, findResource, textOfResource } from "./resources.ts";
import { columns, paint } from "./style.ts";

export const NO_MODEL = `There is no model to send that to. ${HOW_TO_NAME_A_MODEL} Here, /model PROVIDER:NAME does it too.`;

/** A command may end the chat, or give a message to send. */
export type Next = "quit" | Omit<AgentInput, "conversation"> | undefined;

interface User {
  ask: AskLine;
  /** Aborts on Ctrl-C. */
  signal: AbortSignal;
}

interface Command {
  usage?: string;
  help: string;
  run(chat: Chat, argument: string, user: User): Next | Promise<Next> | Promise<void> | void;
}

function printList(rows: [name: string, description?: string][], none: string): void {
  for (const [name, description = ""] of rows) {
    const about = oneLine(printable(description));
    process.stdout.write(
      `${paint("bold", printable(name))}\n${about && `  ${process.stdout.isTTY ? clip(about, columns() - 3) : about}\n`}`,
    );
  }
  if (rows.length === 0) print(none);
}

/** Those that the model can be shown. */
function toolsOf(chat: Chat, server?: Connection): Declaration[] {
  const { tools, policy = {} } = chat.agent().inner ?? {};
  return declarations(server?.tools ?? tools?.() ?? [], [chat.setup.settings.policy, policy]);
}

export function serverLine(chat: Chat, server: Connection): string {
  const { name, state, version = "", error, resources, templates, prompts } = server;
  if (state !== "ready") return `${name}: ${state}${error ? `: ${error}` : ""}`;
  const counts = [
    count(toolsOf(chat, server).length, "tool"),
    count(resources.length + templates.length, "resource"),
    count(prompts.length, "prompt"),
  ];
  return `${`${name} ${version}`.trim()}: ${counts.join(", ")}`;
}

async function servers(chat: Chat, argument: string, { signal }: User): Promise<void> {
  const words = argument.split(/\s+/).filter(Boolean);
  const name = words.filter((word) => word !== "on" && word !== "off").join(" ");
  const chosen = chat.connections.servers.find((server) => server.name === name);
  if (argument && !chosen)
    throw new UsageError(`There is no server named ${name}. Write /servers NAME on, or /servers NAME off.`);
  const turnsOn = words.includes("on") || (!words.includes("off") && chosen?.state !== "ready");
  const giveUp = (): unknown => chosen?.stop();
  signal.addEventListener("abort", giveUp);
  await (turnsOn ? chosen?.start() : chosen?.stop());
  signal.removeEventListener("abort", giveUp);

  const [{ definitionsOf }, { tokensOf }] = await Promise.all([
    import("../../agent/toolbox.ts"),
    import("../../models/tokens.ts"),
  ]);
  for (const server of chat.connections.servers) {
    const tokens = tokensOf(definitionsOf(toolsOf(chat, server), "openai").definitions);
    print(
      server.state === "ready"
        ? `${serverLine(chat, server)}; ready, ${count(tokens, "token")}`
        : serverLine(chat, server),
    );
  }
}

async function prompt(chat: Chat, argument: string, { ask, signal }: User): Promise<Next> {
  const [name = ""] = argument.split(/\s/, 1);
  const found = findPrompt(chat.connections.servers, name);
  if (!found)
    throw new UsageError(`${name ? `There is no prompt named ${name}` : "Name a prompt"}. /prompts lists them.`);
  const wanted = found.server.prompts.find((one) => one.name === found.id)?.arguments ?? [];
  // A value runs to the next `key=`, so it needs no quotes.
  const pairs = argument.slice(name.length).matchAll(/([\w-]+)=(?:"([^"]*)"|'([^']*)'|(.*?)(?=\s+[\w-]+=|$))/gs);
  const given = Object.fromEntries(Array.from(pairs, ([, key, ...values]) => [key, values.join("")]));
  const unknown = Object.keys(given).find((key) => !wanted.some((one) => one.name === key));
  if (unknown)
    throw new UsageError(
      `${name} has no argument ${unknown}. It takes: ${wanted.map((one) => one.name).join(", ") || "none"}.`,
    );

  for (const { name: key, description } of wanted.filter((one) => one.required && !(one.name in given))) {
    given[key] = await ask(`${key}${description ? ` (${oneLine(description)})` : ""}: `);
    if (given[key] === undefined) throw new UsageError(`${name} needs ${key}=VALUE.`);
  }
  const before = (await found.server.getPrompt(found.id, given, signal)).messages.map(({ role, content }) => ({
    role,
    text: textOfPart(content as Part),
  }));
  if (!chat.hasModel) print(before.map(({ text }) => text).join("\n\n"));
  return { input: (before.at(-1)?.role === "user" && before.pop()?.text) || "Go on.", before };
}

const COMMANDS: Record<string, Command> = {
  tools: {
    help: "List the tools",
    run: (chat) =>
      printList(
        toolsOf(chat).map(({ name, description }) => [name, description]),
        "No tools.",
      ),
  },
  resources: {
    help: "List them. @NAME or @URI in a message attaches one",
    run({ connections }) {
      const all = connections.servers.flatMap(({ resources, templates }) => [
        ...resources,
        ...templates.map((one) => ({ ...one, uri: one.uriTemplate })),
      ]);
      printList(
        all.map(({ uri, name, description }) => [name === uri ? uri : `${uri} (${name})`, description]),
        "No resources.",
      );
    },
  },
  prompts: {
    help: "List the prompts",
    run({ connections }) {
      const all = connections.servers.flatMap(({ prompts }) => prompts);
      const usage = ({ name, arguments: wanted = [] }: (typeof all)[number]): string =>
        [name, ...wanted.map((one) => (one.required ? `${one.name}=…` : `[${one.name}=…]`))].join(" ");
      printList(
        all.map((one) => [usage(one), one.description]),
        "No prompts.",
      );
    },
  },
  prompt: { usage: "/prompt/NAME [key=value]", help: "Load a prompt into the conversation", run: prompt },
  resource: {
    usage: "/resource/URI",
    help: "Print a resource",
    async run({ connections }, uri, { signal }) {
      const found = findResource(connections.servers, uri);
      if (!found)
        throw new UsageError(
          `${uri ? `No server has the resource ${uri}` : "Name a resource"}. /resources lists them.`,
        );
      print(await textOfResource(found, signal));
    },
  },
  servers: {
    usage: "/servers [NAME on|off]",
    help: "State, tools and tokens of each server; switch one",
    run: servers,
  },
  model: {
    usage: "/model [PROVIDER:NAME]",
    help: "Show the model, or change it",
    run(chat, id) {
      if (id) chat.model = id === "none" ? id : endpointOf(chat.setup.settings, id).id;
      print(chat.hasModel ? `Model: ${chat.modelName}` : `No model. ${HOW_TO_NAME_A_MODEL}`);
    },
  },
  "model-thinking-switch": {
    help: "Turn the model's thoughts on or off",
    run(chat) {
      chat.thinking = !chat.thinking;
      print(`Thoughts are ${chat.thinking ? "on" : "off"}.`);
    },
  },
  cost: { help: "Tokens and cost of this chat's model calls", run: ({ meter }) => print(usageTable(meter.usage())) },
  clear: {
    help: "Start a new conversation",
    run(chat) {
      chat.startAfresh();
      print("This is a new conversation.");
    },
  },
  help: {
    help: "List the commands",
    run() {
      for (const [name, { usage = `/${name}`, help }] of Object.entries(COMMANDS)) print(`${usage.padEnd(26)}${help}`);
      print("End a line with \\ to go on to the next. Ctrl-C stops a turn; Ctrl-D quits.");
    },
  },
  quit: { help: "Leave", run: () => "quit" },
};

/** Gives nothing for a line that is no command, such as one that begins with a path. */
export function commandIn(line: string): { command: Command; argument: string } | undefined {
  const [, word = "", joint, argument = ""] = /^\/([\w-]+)(?:([/\s])\s*(.*))?$/s.exec(line) ?? [];
  const name = word === "exit" ? "quit" : word;
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (word && !command && joint !== "/") throw new UsageError(`There is no command /${word}. /help lists them.`);
  return command && { command, argument };
}

/** For readline: the completions, and the part of the line that they replace. */
export function completions({ connections: { servers } }: Chat, line: string): [string[], string] {
  const word = /\S*$/.exec(line)?.[0] ?? "";
  const uris = servers.flatMap(({ resources }) => resources.map(({ uri }) => uri));
  const names = servers
    .flatMap(({ resources }) => resources.map(({ name }) => name))
    .filter((name) => !/\s/.test(name));
  const prompts = servers.flatMap((server) => server.prompts.map(({ name }) => name));
  const candidates = [
    ...(line === word ? Object.keys(COMMANDS).map((name) => `/${name}`) : []),
    ...(line.startsWith("/prompt/") ? prompts.map((name) => `/prompt/${name}`) : []),
    ...(/^\/prompt +\S*$/.test(line) ? prompts : []),
    ...(line.startsWith("/resource/") ? uris.map((uri) => `/resource/${uri}`) : []),
    ...(line.startsWith("/servers ") ? servers.map(({ name }) => name) : []),
    ...(word.startsWith("@") ? [...names, ...uris].map((one) => `@${one}`) : []),
  ];
  return [candidates.map(printable).filter((candidate) => candidate.startsWith(word)), word];
}
