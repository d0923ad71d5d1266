// The chat's own loop: a banner, and then a line at a time.
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { aborted } from "node:util";
import { textOfOutput } from "../../core/content.ts";
import { NovaError, UsageError } from "../../core/errors.ts";
import type { Places } from "../../core/places.ts";
import { VERSION } from "../../core/version.ts";
import { EXIT } from "../exit.ts";
import { signInBy } from "../hosting.ts";
import { note, print } from "../output.ts";

import type { Chat, ServerDialogue } from "./chat.ts";
import { commandIn, completions, NO_MODEL, serverLine } from "./commands.ts";
import { Input } from "./input.ts";
import { withAttachments } from "./resources.ts";
import { paint } from "./style.ts";

/** In a terminal, the prompt does not wait longer than this for a slow server. */
const BANNER_WAIT_MS = 3000;

export type OpenChat = (dialogue: ServerDialogue) => Promise<Chat>;

function banner(chat: Chat): string {
  return [
    `Nova ${VERSION} · ${chat.hasModel ? chat.modelName : "no model (see /model)"}`,
    ...chat.connections.servers.filter(({ state }) => state !== "off").map((server) => `  ${serverLine(chat, server)}`),
    "/tools  /resources  /prompts  /prompt/NAME  /servers  /help  /quit",
  ].join("\n");
}

/** Gives the exit code of the line's turn, if it had one. */
async function handle(chat: Chat, line: string, input: Input, signal: AbortSignal): Promise<number | "quit"> {
  const found = commandIn(line);
  const ask = (prompt: string): ReturnType<Input["ask"]> => input.ask(prompt, signal);
  const next = found
    ? await found.command.run(chat, found.argument, { ask, signal })
    : { input: await withAttachments(chat.connections.servers, line, signal) };
  if (!next || next === "quit") return next ?? EXIT.done;
  if (!chat.hasModel) throw new UsageError(NO_MODEL);

  const [{ showTurn }, { reportUnfinished }] = await Promise.all([import("./turn.ts"), import("../run.ts")]);
  const result = await showTurn(chat, (caller) => chat.send(next, caller), {
    signal,
    ask: input.isTerminal ? input.ask : undefined,
  });
  if (result.status === "cancelled") note("Stopped.");
  else if (result.status !== "done") return reportUnfinished(result);
  else if (chat.base.output) print(textOfOutput(result.output));
  return EXIT.done;
}

export async function converse(open: OpenChat, places: Places): Promise<number> {
  let turn: AbortController | undefined;
  const left = new AbortController();
  let isLeaving = false;
  let hasBanner = false;
  let exitCode: number = EXIT.done;

  function leave(): void {
    turn?.abort();
    input.close();
    left.abort();
  }
  function onInterrupt(): void {
    if (turn) turn.abort();
    else if (isLeaving) leave();
    else isLeaving = !input.discard();
    if (!turn && isLeaving && !left.signal.aborted) say("Press Ctrl-C again to quit.");
  }
  const input = new Input({
    historyFile: path.join(places.data, "history"),
    complete: (line) => completions(chat, line),
    onInterrupt,
  });
  const say = (text: string): void => input.above(() => note(text));
  const announce = (message: string): void => (chat.view ? chat.view.show({ type: "notice", message }) : say(message));
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, leave);
  const chat: Chat = await open({
    signIn: signInBy(say, input.isTerminal ? input.ask : undefined),
    onNotice: (message) => hasBanner && say(message),
  });

  try {
    const { settled, servers } = chat.connections;
    const patience = input.isTerminal ? [sleep(BANNER_WAIT_MS, undefined, { ref: false })] : [];
    await Promise.race([settled, aborted(left.signal, settled), ...patience]);
    input.above(() => print(banner(chat)));
    hasBanner = true;
    for (const late of servers.filter(({ state }) => state === "connecting"))
      late.start().then(() => late.state === "ready" && announce(serverLine(chat, late)));

    while (!left.signal.aborted) {
      if (input.isTerminal) input.above(() => print(""));
      const line = (await input.message(paint("cyan", "> ")))?.trim();
      if (line === undefined) break;
      isLeaving = false;
      if (!line) continue;
      turn = new AbortController();
      const { signal } = turn;
      const ended = await handle(chat, line, input, signal).catch((error) => report(error, signal));
      turn = undefined;
      if (ended === "quit") break;
      // A script has only the exit code to tell it that a turn failed or paused.
      if (!input.isTerminal) exitCode ||= ended;
    }
    return left.signal.aborted ? EXIT.interrupted : exitCode;
  } finally {
    input.close();
    await chat.close();
  }
}

function report(error: unknown, signal: AbortSignal): number {
  if (!(error instanceof NovaError)) throw error;
  note(signal.aborted ? "Stopped." : error.message);
  return EXIT.done;
}
