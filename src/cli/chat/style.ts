import { styleText } from "node:util";

export type Style = "bold" | "dim" | "italic" | "cyan" | "green" | "red" | "yellow";

/** A pipe gets plain text. */
export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() && text ? styleText(style, text) : text;
}

export function columns(): number {
  return process.stdout.columns || 80;
}
