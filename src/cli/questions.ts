import * as prompts from "@clack/prompts";
import { clip, oneLine } from "../core/text.ts";
import type { Checklist } from "../core/tool.ts";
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

async function line(message: string, initialValue = ""): Promise<string> {
  return (answered(await prompts.text({ ...STREAMS, message, initialValue })) ?? "").trim();
}

/** The texts that the user leaves ticked, as edited. */
export async function review({ question, items, editable }: Checklist): Promise<string[]> {
  const options = items.map(({ text, note }) => ({
    value: text,
    label: printable(text),
    hint: clip(printable(oneLine(note)), 160),
  }));
  const initialValues = items.filter(({ ticked }) => ticked).map(({ text }) => text);
  const ticked = answered(
    await prompts.multiselect({ ...STREAMS, message: question, options, initialValues, required: false }),
  );
  if (!editable || !(await confirm("Reword them, or add your own?"))) return ticked;

  const lines: string[] = [];
  for (const text of ticked) lines.push(await line("Reword it, or press Enter", printable(text)));
  do lines.push(await line("Add one, or press Enter to go on"));
  while (lines.at(-1));
  return lines.filter(Boolean);
}
