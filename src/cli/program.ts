// The table of commands. Each one's code loads when it runs.
import { Command } from "commander";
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

export function program(): Command {
  const nova = new Command("nova")
    .description("A research agent whose work can be checked, and the MCP harness that it runs on.")
    .version(VERSION)
    .showHelpAfterError("Add --help to see the options.")
    .exitOverride();

  withSettings(nova.command("read"))
    .description("Print any URL or file as Markdown")
    .argument("<source...>", "addresses, files or folders")
    .option("--out <dir>", "write one Markdown file for each source there")
    .option("--json", "print the documents, with their metadata, as JSON")
    .action(action(() => import("./commands/read.ts")));

  return nova;
}
