// Reads the user's lines: with history, completion and multi-line paste in a terminal, and plainly from a pipe.
import { createInterface, type Interface } from "node:readline";
import { Writable } from "node:stream";
import { readIfThere, writeWhole } from "../../core/stored.ts";
import { printable } from "../output.ts";

const MOST_REMEMBERED = 500;
/** Bracketed paste: the terminal marks where pasted text begins and ends. */
const PASTE_MARKS = { on: "\x1b[?2004h", off: "\x1b[?2004l" };

/** The history holds a message of several lines as one, with this sign for each break. */
const BREAK = "⏎";

/** The terminal, for readline. What is typed during a turn shows at the next prompt, and not inside the answer. */
function screen(isPrompting: () => boolean): Writable {
  const output = new Writable({
    write(chunk, _, done) {
      if (isPrompting()) process.stdout.write(chunk);
      done();
    },
  });
  process.stdout.on("resize", () => output.emit("resize"));
  return Object.defineProperty(output, "columns", { get: () => process.stdout.columns });
}

export interface InputOptions {
  historyFile: string;
  complete(line: string): [string[], string];
  onInterrupt(): void;
}

interface Waiter {
  prompt: string;
  /** It asks for a message, as against the answer to a question. */
  isMain: boolean;
  give(line: string | undefined): void;
}

export class Input {
  readonly isTerminal = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  readonly #readline: Interface;
  /** The last is the one that is shown. A question may come while a message is being waited for. */
  readonly #waiters: Waiter[] = [];
  readonly #typedAhead: string[] = [];
  readonly #historyFile: string;
  /** Newest first. Readline would add every line to its own copy, even an answer that is a secret. */
  #history: string[];
  readonly #readlineHistory: string[];
  #lines: string[] = [];
  #isPasting = false;
  #isClosed = false;

  constructor({ historyFile, complete, onInterrupt }: InputOptions) {
    const terminal = this.isTerminal;
    this.#historyFile = historyFile;
    this.#history = terminal ? (readIfThere(historyFile)?.split("\n").filter(Boolean) ?? []) : [];
    this.#readlineHistory = [...this.#history];
    this.#readline = createInterface({
      input: process.stdin,
      output: terminal ? screen(() => this.#waiters.length > 0) : undefined,
      terminal,
      history: this.#readlineHistory,
      historySize: MOST_REMEMBERED,
      completer: (line: string) => (this.#isPasting ? [[`${line}\t`], line] : complete(line)),
      crlfDelay: Number.POSITIVE_INFINITY,
      prompt: "",
    });
    this.#readline.on("line", (line) => this.#take(line)).on("SIGINT", onInterrupt);
    this.#readline.on("close", () => {
      this.#isClosed = true;
      if (terminal) process.stdout.write(PASTE_MARKS.off + (this.#waiters.length > 0 ? "\n" : ""));
      for (const waiter of [...this.#waiters]) waiter.give(undefined);
    });
    if (!terminal) return;
    process.stdout.write(PASTE_MARKS.on);
    process.stdin.prependListener("keypress", (_, key?: { name?: string }) => {
      if (key?.name?.startsWith("paste-")) this.#isPasting = key.name === "paste-start";
    });
  }

  /** The next message, or nothing at the end of input. */
  message(prompt: string): Promise<string | undefined> {
    const typed = this.#typedAhead.shift();
    if (typed === undefined) return this.#wait(prompt, true);
    if (this.isTerminal) process.stdout.write(`${prompt}${printable(typed)}\n`);
    return Promise.resolve(typed);
  }

  /** In a terminal, what was typed before the question appeared never answers it. */
  ask = (prompt: string, signal?: AbortSignal): Promise<string | undefined> => {
    if (!this.isTerminal) return this.message(prompt);
    this.discard();
    return this.#wait(printable(prompt), false, signal);
  };

  /** Throws away what has been typed, and says whether there was anything. */
  discard(): boolean {
    const hadText = this.#readline.line !== "" || this.#lines.length > 0;
    this.#lines = [];
    if (!this.isTerminal || this.#isClosed) return hadText;
    this.#readline.write(null, { ctrl: true, name: "e" });
    this.#readline.write(null, { ctrl: true, name: "u" });
    return hadText;
  }

  /** Prints above the prompt, if one is showing. */
  above(print: () => void): void {
    const isPrompting = this.isTerminal && this.#waiters.length > 0;
    if (isPrompting) process.stdout.write("\r\x1b[K");
    print();
    if (isPrompting) this.#readline.prompt(true);
  }

  close(): void {
    this.#readline.close();
  }

  #wait(prompt: string, isMain: boolean, signal?: AbortSignal): Promise<string | undefined> {
    if (this.#isClosed || signal?.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const abandon = (): void => {
        process.stdout.write("\n");
        give(undefined);
      };
      const give = (line: string | undefined): void => {
        signal?.removeEventListener("abort", abandon);
        this.#waiters.splice(this.#waiters.indexOf(waiter), 1);
        this.#show();
        resolve(line);
      };
      const waiter = { prompt, isMain, give };
      signal?.addEventListener("abort", abandon);
      this.#waiters.splice(isMain ? 0 : this.#waiters.length, 0, waiter);
      this.#show();
    });
  }

  #show(prompt = this.#waiters.at(-1)?.prompt): void {
    if (!this.isTerminal || this.#isClosed) return;
    this.#readline.setPrompt(prompt ?? "");
    if (prompt) this.#readline.prompt(true);
  }

  #take(line: string): void {
    const goesOn = this.isTerminal && (this.#isPasting || line.endsWith("\\"));
    this.#lines.push(goesOn && !this.#isPasting ? line.slice(0, -1) : line);
    if (goesOn) {
      this.#show("  ");
      return;
    }
    const typed = this.#lines.splice(0).join("\n");
    const text = this.isTerminal ? typed.replaceAll(BREAK, "\n") : typed;
    const waiter = this.#waiters.at(-1);
    if (this.isTerminal) this.#remember(waiter?.isMain === false ? "" : text);
    if (waiter) waiter.give(text);
    else this.#typedAhead.push(text);
  }

  #remember(message: string): void {
    const entry = message.trim().replaceAll("\n", BREAK);
    if (entry) {
      this.#history = [...new Set([entry, ...this.#history])].slice(0, MOST_REMEMBERED);
      writeWhole(this.#historyFile, this.#history.join("\n"), { secret: true });
    }
    this.#readlineHistory.splice(0, this.#readlineHistory.length, ...this.#history);
  }
}
