import { CommanderError } from "commander";
import { codeOf, messageOf, NovaError, UsageError } from "../core/errors.ts";
import { flushTraces, tracing } from "../core/trace.ts";
import { EXIT } from "./exit.ts";
import { note, printJson } from "./output.ts";
import { program } from "./program.ts";

function report(error: unknown, json: boolean): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
  if (error instanceof Error && error.name === "AbortError") return EXIT.interrupted;
  if (json) printJson({ error: messageOf(error) });
  if (error instanceof CommanderError) return EXIT.usage;
  const expected = error instanceof NovaError || codeOf(error) !== undefined;
  note(`nova: ${error instanceof Error && !expected ? error.stack : messageOf(error)}`);
  return error instanceof UsageError ? EXIT.usage : EXIT.failed;
}

export async function main(args: string[]): Promise<void> {
  // A reader such as `head` may close the pipe as soon as it has enough.
  process.stdout.on("error", (error) => {
    if (codeOf(error) === "EPIPE") process.exit(EXIT.done);
    note(`nova: the output cannot be written (${messageOf(error)}).`);
    process.exit(EXIT.failed);
  });
  tracing.warn = (message) => note(`nova: ${message}`);
  try {
    await program().parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = report(error, args.includes("--json"));
  }
  await flushTraces();
}
