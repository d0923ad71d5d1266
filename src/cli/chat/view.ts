// Shows a turn. In a pipe, stdout gets the answer's text as it is, and stderr the rest.
import { createLogUpdate } from "log-update";
import type { Event } from "../../core/event.ts";
import { clip, oneLine } from "../../core/text.ts";
import { note, printable } from "../output.ts";
import { MarkdownStream } from "./markdown.ts";
import { columns, paint } from "./style.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const MOST_SHOWN = 8;

interface Running {
  label: string;
  since: number;
  progress?: string;
}

interface Flow {
  kind: "text" | "thought";
  push(delta: string): void;
  end(): void;
}

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
const depthOf = (call = ""): number => call.split("/").length - 1;
const write = (text: string): boolean => process.stdout.write(text);

export class TurnView {
  readonly #isSilent: boolean;
  readonly #live = process.stdout.isTTY ? createLogUpdate(process.stdout, { showCursor: true }) : undefined;
  readonly #timer = this.#live && setInterval(() => this.#draw(), 80);
  readonly #running = new Map<string, Running>();
  #flow?: Flow;
  #holds = 0;
  /** Lines that came while a question was on the screen. */
  readonly #held: string[] = [];

  /** A `silent` view leaves the answer to its caller. */
  constructor({ silent = false } = {}) {
    this.#isSilent = silent;
  }

  show(event: Event): void {
    const { call = "" } = event;
    const running = this.#running.get(call);
    // The turn itself is the outermost call, and what an agent inside it writes is that agent's result.
    const isTurn = depthOf(call) === 0;
    if ((event.type === "text" || event.type === "thought") && isTurn) this.#stream(event.type, printable(event.delta));
    else if (event.type === "notice") this.line(paint("yellow", printable(event.message)));
    else if (event.type === "usage") this.#endFlow();
    else if (event.type === "progress" && running && (event.message || event.total))
      running.progress = [event.total && `${Math.floor(event.done ?? 0)}/${event.total}`, event.message]
        .filter(Boolean)
        .join(" ");
    else if (event.type === "tool-start" && !isTurn) {
      this.#running.set(call, {
        label: oneLine(printable(`${event.tool} ${JSON.stringify(event.input) ?? ""}`)),
        since: performance.now(),
      });
    } else if (event.type === "tool-end" && !isTurn) this.#ended(event, running);
  }

  line(text: string): void {
    if (this.#holds > 0) this.#held.push(text);
    else this.#print(text);
  }

  /** Keeps everything else off the screen while the user is asked something. */
  async still<T>(work: (say: (text: string) => void) => Promise<T>): Promise<T> {
    this.#endFlow();
    this.#live?.clear();
    this.#holds += 1;
    try {
      return await work((text) => this.#print(printable(text)));
    } finally {
      this.#holds -= 1;
      for (const text of this.#held.splice(0)) this.line(text);
    }
  }

  close(): void {
    clearInterval(this.#timer);
    this.#endFlow();
    this.#live?.clear();
  }

  #print(text: string): void {
    this.#endFlow();
    this.#live?.clear();
    if (this.#live && !this.#isSilent) write(`${text}\n`);
    else note(text);
  }

  #ended({ call = "", tool, outcome }: Extract<Event, { type: "tool-end" }>, running?: Running): void {
    this.#running.delete(call);
    if (outcome.status === "paused") return;
    const indent = "  ".repeat(depthOf(call) - 1);
    const sign = outcome.status === "done" ? paint("green", "✓") : paint("red", "✗");
    const time = running ? ` ${seconds(performance.now() - running.since)}` : "";
    const label = clip(running?.label ?? printable(tool), columns() - indent.length - time.length - 3);
    const error =
      "error" in outcome ? `\n${indent}  ${paint("red", clip(printable(oneLine(outcome.error)), 400))}` : "";
    this.line(`${indent}${sign} ${label}${paint("dim", time)}${error}`);
  }

  #stream(kind: "text" | "thought", delta: string): void {
    if (this.#isSilent) return;
    if (this.#flow?.kind !== kind) {
      this.#endFlow();
      this.#live?.clear();
      this.#flow = this.#live ? this.#styledFlow(kind) : this.#plainFlow(kind);
    }
    this.#flow?.push(delta);
  }

  #styledFlow(kind: Flow["kind"]): Flow {
    const stream = new MarkdownStream(write, columns() - 1, kind === "thought" ? "dim" : undefined);
    if (kind === "thought") write(`${paint("dim", "┄ thinking ┄")}\n`);
    const end = (): void => {
      stream.end();
      if (kind === "thought") write("\n");
    };
    return { kind, push: (delta) => stream.push(delta), end };
  }

  #plainFlow(kind: Flow["kind"]): Flow {
    const out = kind === "text" ? process.stdout : process.stderr;
    if (kind === "thought") out.write("Thinking: ");
    return { kind, push: (delta) => out.write(delta), end: () => out.write("\n") };
  }

  #endFlow(): void {
    this.#flow?.end();
    this.#flow = undefined;
  }

  #draw(): void {
    if (this.#flow || this.#holds > 0) return;
    const sign = SPINNER[Math.floor(Date.now() / 80) % SPINNER.length];
    const lines = [...this.#running.values()].slice(-MOST_SHOWN).map(({ label, since, progress }) => {
      const tail = ` ${clip(printable(oneLine(progress ?? "")), columns() / 2)} ${seconds(performance.now() - since)}`;
      return `${sign} ${clip(label, columns() - tail.length - 3)}${tail}`;
    });
    this.#live?.(paint("dim", lines.join("\n") || `${sign}`));
  }
}
