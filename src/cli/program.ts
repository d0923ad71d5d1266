// The table of commands. Each one's code loads when it runs.

import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { HOST_NAMES, PROVIDERS } from "../config/services.ts";
import { VERSION } from "../core/version.ts";

/** Makes a command's action from the module that exports its `run`, which returns the exit code. */
function action<Args extends unknown[]>(
  load: () => Promise<{ run: (...args: Args) => Promise<number> }>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await (await load()).run(...args);
  };
}

function withSettings(command: Command): Command {
  return command
    .option("--config <file>", "use this config file, and trust it")
    .option("--allow-host <host[:port]>", "allow fetching from a private address (repeatable)", collect);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    const digits = value.replace(/[_,](?=\d{3})/g, "");
    if (/^\d+$/.test(digits) && Number(digits) >= least) return Number(digits);
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
  };
}

function dollars(value: string): number {
  if (/^\$?(\d+\.?\d*|\.\d+)$/.test(value)) return Number(value.replace("$", ""));
  throw new InvalidArgumentError("It must be a sum in US dollars, such as 0.50.");
}

/** In milliseconds. */
function age(value: string): number {
  const [, amount, unit = ""] = /^(\d{1,4}) ?(s|min|h|d|w)(?:ec|econd|ute|our|ay|eek)?s?$/i.exec(value) ?? [];
  const seconds = { s: 1, min: 60, h: 3600, d: 86_400, w: 604_800 }[unit.toLowerCase()];
  if (seconds) return Number(amount) * seconds * 1000;
  throw new InvalidArgumentError("It must be a number and a unit (s, min, h, d or w), such as 30d.");
}

function withResearchSetup(command: Command, model = "add a model's judgement; `none` turns it off"): Command {
  return withSettings(command)
    .addOption(new Option("--search <provider>", "search for what the sources leave uncovered").choices(PROVIDERS))
    .option("--no-search", "do not search, even if a key is set")
    .option("--model <provider:name>", model)
    .option("--budget <usd>", "stop paying for models and search before this sum (default: 2)", dollars)
    .option("--refresh", "revalidate the sources that are already stored")
    .option("--max-tokens <n>", "trim the full texts in research.md to fit this size (default: 100000)", wholeNumber(0))
    .option("--root <folder>", "what a relative research folder is resolved against (default: the working folder)");
}

function withFolder(command: Command): Command {
  return command
    .argument("<folder>", "a folder of documents, or a research folder")
    .option("--config <file>", "use this config file, and trust it")
    .option("--budget <usd>", "stop paying for embeddings or an answer before this sum (default: 2)", dollars)
    .option("--json", "print the result as JSON");
}

function withQuery(command: Command, name: string, description: string, most = "5"): Command {
  return withFolder(command)
    .argument(name, description)
    .option("--limit <n>", `the most passages (default: ${most})`, wholeNumber(1))
    .option("--path <filter>", "only this file or folder, or the files that match a pattern such as '*.pdf'");
}

export function program(): Command {
  const nova = new Command("nova")
    .description("A research agent whose work can be checked, and the MCP harness that it runs on.")
    .version(VERSION)
    .showHelpAfterError("Add --help to see the options.")
    .exitOverride();

  withSettings(nova.command("read"))
    .description("print any URL or file as Markdown")
    .argument("<source...>", "addresses, files or folders")
    .option("--out <dir>", "write one Markdown file for each source there")
    .option("--json", "print the documents, with their metadata, as JSON")
    .action(action(() => import("./commands/read.ts")));

  withResearchSetup(nova.command("research"))
    .description("turn a brief into a research.md of exact, linked quotes")
    .argument("[folder]", 'a folder that holds article_guideline.md (default: this one), or "a question" in quotes')
    .option("--rounds <n>", "the most search rounds (default: 3)", wholeNumber(0))
    .option("--review", "stop to edit the queries and to tick the sources")
    .option("--strict", "exit 1 if any source failed")
    .option("--html", "also write research.html: one file, where each quote opens its source")
    .option("--json", "print the result as JSON")
    .allowExcessArguments()
    .hook("preAction", (command) => {
      if (command.args.length > 1)
        command.error(`error: give one folder, or a question in quotes: nova research "${command.args.join(" ")}"`);
    })
    .action(action(() => import("./commands/research.ts")));

  withResearchSetup(nova.command("ui"))
    .description("read research beside its sources, approve runs and try servers, in a browser")
    .argument("[folder]", "a research folder, or a folder of them (default: this one)")
    .option("--port <n>", "the port; 0 takes a free one (default: 8731, or else a free one)", wholeNumber(0))
    .option("--json", "print the address as JSON")
    .action(action(() => import("./commands/ui.ts")));

  nova
    .command("verify")
    .description("check a document's quotes and links against the stored sources")
    .argument("<file>", "a draft, research.md, or the research folder that holds it")
    .option("--sources <folder>", "the research folder (default: the one that the file is in, or this one)")
    .addOption(new Option("--bibliography <format>", "print the source list instead").choices(["bibtex", "csl-json"]))
    .option("--json", "print the result as JSON")
    .action(action(() => import("./commands/verify.ts")));

  withFolder(nova.command("index"))
    .description("bring a folder's search index up to date, and list what could not be read")
    .action(action(() => import("./commands/index.ts")));

  withQuery(nova.command("search"), "<query...>", 'a question, words, an identifier or a "phrase in quotes"')
    .description("find the passages of a folder that fit a query")
    .action(action(() => import("./commands/search.ts")));

  withQuery(nova.command("ask"), "<question...>", "what you want to know", "8 for a model, else 5")
    .description("answer a question from a folder, citing its passages; with no model, print them")
    .option("--model <provider:name>", "the model that answers; `none` turns it off")
    .action(action(() => import("./commands/ask.ts")));

  const transport = (): Option =>
    new Option("--transport <kind>", "how to reach Nova's own server")
      .choices(["in-memory", "stdio"])
      .default("in-memory");

  withResearchSetup(nova.command("chat"), "the model to chat with")
    .description("chat with a model that uses the tools of any MCP servers")
    .option("-p, --print <text>", "answer this once, and exit; `-` reads it from stdin")
    .option("--continue", "go on with this folder's latest conversation")
    .option("--agent <file:export>", "chat with an agent of your own")
    .addOption(transport())
    .option("--json", "with -p, print the answer as JSON")
    .action(action(() => import("./commands/chat.ts")));

  withResearchSetup(nova.command("call"))
    .description("call one tool, through the gate")
    .argument("<tool>", "SERVER__TOOL, or a bare name that only one server has")
    .argument("[json]", "its arguments; `-` reads them from stdin")
    .addOption(transport())
    .option("--trace", "show the JSON-RPC messages on stderr, without secrets")
    .option("--json", "print the whole result as JSON")
    .action(action(() => import("./commands/call.ts")));

  withResearchSetup(nova.command("serve"), "the model for research, and for an agent that names none")
    .description("be an MCP server for another host")
    .argument("[target...]", "what to serve: research (the default), folders to search, or FILE:EXPORT")
    .addOption(new Option("--transport <kind>", "how the host connects").choices(["stdio", "http"]).default("stdio"))
    .option("--compact", "research as four tools, for a host with no folder at hand")
    .option("--name <name>", "the name of an agent's or a chain's tool")
    .option("--expose-tools", "list an agent's own tools too")
    .option("--expose-knowledge", "list an agent's knowledge bases as resources")
    .addOption(new Option("--a2a", "also be an A2A agent; it implies --transport http").implies({ transport: "http" }))
    .option("--port <n>", "over HTTP, the port; 0 takes a free one (default: 8730)", wholeNumber(0))
    .option("--host <address>", "over HTTP, where to listen (default: 127.0.0.1)")
    .option("--public-url <url>", "the address that clients use, behind a proxy or under a name")
    .option("--jwt-issuer <url>", "accept the JWTs of this issuer")
    .option("--jwt-audience <text>", "the audience that they must name (default: the server's address)")
    .option("--jwks-url <url>", "the issuer's keys (default: where its metadata says)")
    // `nova chat --transport stdio` passes this: its own gate has applied the policy.
    .addOption(new Option("--policy-by-host").hideHelp())
    // With it, the host's deny rules, for the calls that a served agent makes out of the host's sight.
    .addOption(new Option("--deny-inside <pattern>").argParser(collect).hideHelp())
    .option("--describe", "print the tools, resources and prompts as JSON, and exit")
    .action(action(() => import("./commands/serve.ts")));

  withResearchSetup(nova.command("worker"))
    .description("do the agent, chain and research runs that HTTP servers queue in NOVA_DATABASE_URL")
    .argument("[target...]", "as for nova serve (default: what each run's server was given)")
    .option("--concurrency <n>", "how many runs to do at once", wholeNumber(1), 8)
    .action(action(() => import("./commands/worker.ts")));

  withSettings(nova.command("inspect"))
    .description("show what servers' tools cost in tokens, and what is wrong with them")
    .argument(
      "[target...]",
      "a config file, addresses, targets of nova serve, or a command after -- (default: your servers)",
    )
    .option("--model <provider:name>", "the model to give the price for")
    .option("--all", "list every tool and every finding")
    .addOption(
      new Option("--fail-on <severity>", "exit 1 on a finding this bad")
        .choices(["error", "warning", "info", "never"])
        .default("error"),
    )
    .option("--lock [file]", "write the definitions to a lock file (default: nova-tools.lock.json)")
    .addOption(
      new Option("--check [file]", "show what has changed since the lock file, and exit 1 if anything has").conflicts(
        "lock",
      ),
    )
    .option("--compact", "as for nova serve")
    .option("--expose-tools", "as for nova serve")
    .option("--trace", "show the JSON-RPC messages on stderr, without secrets")
    .option("--json", "print the result as JSON")
    .action(action(() => import("./commands/inspect.ts")));

  withSettings(nova.command("eval"))
    .description("measure whether a model can use some tools")
    .argument("<suite>", "a YAML file of tasks")
    .option("--model <provider:name>", "the model to try")
    .option("--budget <usd>", "the most that all the runs may spend (default: 2)", dollars)
    .option("--repeats <n>", "how often to run each task (default: the suite's, or 1)", wholeNumber(1))
    .option("--concurrency <n>", "how many to run at once", wholeNumber(1), 4)
    .option("--terse", "show the model no descriptions, to measure what they are worth")
    .option("--compare <file>", "an earlier result.json; exit 1 only if a task has got worse")
    .option("--out <dir>", "write result.json, report.md and junit.xml there")
    .option("--json", "print the result as JSON")
    .action(action(() => import("./commands/eval.ts")));

  withResearchSetup(nova.command("install"))
    .description("register a Nova server with another host")
    .addArgument(new Argument("<host>", "the host").choices(HOST_NAMES))
    .argument("[target]", "what to serve, as for nova serve", "research")
    .option("--name <name>", "the entry's name (default: from the target)")
    .option("--project", "write the working folder's config file, and not your own")
    .option("--file <file>", "write this file, and not the host's usual one")
    .option("--compact", "serve Nova itself in four tools")
    .option("--expose-tools", "list an agent's own tools too")
    .option("--print", "print the entry, and change nothing")
    .action(action(() => import("./commands/install.ts")));

  nova
    .command("runs")
    .description("list stored runs, or show or cancel one")
    .argument("[id]", "the run to show")
    .option("--limit <n>", "how many to list, newest first", wholeNumber(1), 20)
    .option("--cancel", "stop that run for good, whichever process has it")
    .option("--paused", "list only those that wait for an answer")
    .option(
      "--prune <age>",
      "delete the ended runs and the conversations last used before this, such as 30d or 12h",
      age,
    )
    .option("--json", "print the result as JSON")
    .action(action(() => import("./commands/runs.ts")));

  nova
    .command("resume")
    .description("answer a paused run, or go on with one that was cut short")
    .argument("<id>", "the run")
    .addOption(new Option("--approve", "answer yes").conflicts("deny"))
    .addOption(new Option("--always", "answer yes, and ask no more about this server's tool").conflicts("deny"))
    .option("--deny", "answer no")
    .option("--at <mark>", "answer only the pause with this mark, so that a repeated command cannot answer the next")
    .option("--input <text>", "answer in your own words; with --deny, the reason")
    .option("--agent <file:export>", "the agent, chain or server, if not the one that the run recorded")
    .option("--json", "print the result as JSON")
    .action(action(() => import("./commands/resume.ts")));

  nova
    .command("doctor")
    .description("say what is set up, what is missing, and how to get it")
    .option("--config <file>", "use this config file, and trust it")
    .option("--json", "print the result as JSON")
    .action(action(() => import("./commands/doctor.ts")));

  return nova;
}
