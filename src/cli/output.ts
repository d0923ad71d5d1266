// All that the commands print passes through here, so that others' text cannot steer the terminal.
import { stripVTControlCharacters } from "node:util";
import { visibleJson } from "../core/text.ts";

export { visibleJson };

const CONTROLS = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu;

export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(CONTROLS, "");
}

/** On a full disk, Node cuts a write to a file short without a word. Only the write after it fails. */
function printLine(text: string): void {
  process.stdout.write(text);
  process.stdout.write("\n");
}

/** A result, on stdout. */
export function print(text: string): void {
  printLine(printable(text));
}

export function printJson(value: unknown): void {
  printLine(visibleJson(value));
}

/** Progress, a warning or an error, on stderr. */
export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Whether there is a person to ask. */
export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

export function noteMessage(server: string, direction: "sent" | "received", message: string): void {
  note(`${direction === "sent" ? "→" : "←"} ${server} ${message}`);
}
