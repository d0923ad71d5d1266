import * as prompts from "@clack/prompts";
import { EXIT } from "./exit.ts";
import { printable } from "./output.ts";

/** Questions go to stderr, as stdout may be a pipe that waits for the result. */
const STREAMS = { output: process.stderr };

function answered<T>(answer: T): Exclude<T, symbol> {
  if (prompts.isCancel(answer)) process.exit(EXIT.interrupted);
  return answer as Exclude<T, symbol>;
}

export async function confirm(question: string): Promise<boolean> {
  return answered(await prompts.confirm({ ...STREAMS, message: printable(question), initialValue: false }));
}
