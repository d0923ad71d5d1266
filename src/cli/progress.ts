// Shows a run's events on stderr: a line for each source as it ends and, in a terminal, those still under way below.
import { styleText } from "node:util";
import { createLogUpdate } from "log-update";
import type { Event, ItemEvent } from "../core/event.ts";
import { clip, oneLine } from "../core/text.ts";
import { closingLine } from "../research/summary.ts";
import { printable } from "./output.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const MOST_SHOWN = 8;

type Colour = "green" | "red" | "yellow" | "dim";
const MARKS: Record<Exclude<ItemEvent["status"], "started">, { word: string; sign: string; colour: Colour }> = {
  done: { word: "ok", sign: "✓", colour: "green" },
  unchanged: { word: "stored", sign: "=", colour: "dim" },
  skipped: { word: "skipped", sign: "-", colour: "yellow" },
  failed: { word: "failed", sign: "✗", colour: "red" },
};

export interface Progress {
  show(event: Event): void;
  /** Takes the moving lines away, before a question or at the end. */
  clear(): void;
}

export function openProgress(isQuiet: (tool: string) => boolean = () => false): Progress {
  const stream = process.stderr;
  const live = stream.isTTY && process.env.TERM !== "dumb" ? createLogUpdate(stream, { showCursor: true }) : undefined;
  const paint = (colour: Colour, text: string): string => (live && stream.hasColors() ? styleText(colour, text) : text);
  const underWay = new Set<string>();
  let timer: NodeJS.Timeout | undefined;

  function draw(): void {
    const sign = SPINNER[Math.floor(Date.now() / 80) % SPINNER.length];
    const lines = [...underWay]
      .slice(0, MOST_SHOWN)
      .map((item) => `  ${sign} ${clip(printable(oneLine(item)), (stream.columns || 80) - 6)}`);
    if (underWay.size > MOST_SHOWN) lines.push(`    and ${underWay.size - MOST_SHOWN} more`);
    if (lines.length > 0) live?.(paint("dim", lines.join("\n")));
  }

  function write(line: string): void {
    live?.clear();
    stream.write(`${line}\n`);
  }

  function showItem({ item, status, detail }: ItemEvent): void {
    if (status === "started") {
      underWay.add(item);
      if (live) timer ??= setInterval(draw, 80).unref();
      return;
    }
    underWay.delete(item);
    const { word, sign, colour } = MARKS[status];
    write(
      `  ${live ? paint(colour, sign) : word.padEnd(7)} ${printable(oneLine(detail ? `${item}: ${detail}` : item))}`,
    );
  }

  return {
    show(event) {
      if (event.type === "item") showItem(event);
      if (event.type === "progress" && event.message) write(`  ${printable(oneLine(event.message))}`);
      const line =
        event.type === "notice"
          ? event.message
          : event.type === "tool-end" && !isQuiet(event.tool) && closingLine(event.outcome);
      if (line) write(printable(line));
    },
    clear() {
      clearInterval(timer);
      timer = undefined;
      live?.clear();
    },
  };
}
