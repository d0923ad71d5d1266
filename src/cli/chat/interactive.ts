// The chat's own loop: a banner, and then a line at a time.
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { textOfOutput } from "../../core/content.ts";
import { NovaError, UsageError } from "../../core/errors.ts";
import type { Places } from "../../core/places.ts";
import { VERSION } from "../../core/version.ts";
import type { ConnectionOptions } from "../../host/connections/connection.ts";
import { EXIT } from "../exit.ts";
import { signInBy } from "../hosting.ts";
import { note, print } from "../output.ts";

import type { Chat } from "./chat.ts";
import { commandIn, completions, NO_MODEL, serverLine } from "./commands.ts";
import { Input } from "./input.ts";
import { withAttachments } from "./resources.ts";
import { paint } from "./style.ts";

/** In a terminal, the prompt does not wait longer than this for a slow server. */
const BANNER_WAIT_MS = 3000;

export type OpenChat = (options: Omit<ConnectionOptions, "places">) => Promise<Chat>;

function banner(chat: Chat): string {
  const model = typeof chat.model === "string" ? chat.model : chat.model?.modelId;
  return [
    `Nova ${VERSION} · ${chat.hasModel ? model : "no model (see /model)"}`,
    ...chat.connections.servers.filter(({ state }) => state !== "off").map((server) => `  ${serverLine(chat, server)}`),
    "/tools  /resources  /prompts  /prompt/NAME  /servers  /help  /quit",
  ].join("\n");
}

/** Says whether the chat goes on. */
async function handle(chat: Chat, line: string, input: Input, signal: AbortSignal): Promise<boolean> {
  const found = commandIn(line);
  const ask = (prompt: string): ReturnType<Input["ask"]> => input.ask(prompt, signal);
  const next = found
    ? await found.command.run(chat, found.argument, ask)
    : { input: await withAttachments(chat.connections.servers, line) };
  if (!next || next === "quit") return !next;
  if (!chat.hasModel) throw new UsageError(NO_MODEL);

  const [{ showTurn }, { reportUnfinished }] = await Promise.all([import("./turn.ts"), import("../run.ts")]);
  const result = await showTurn((caller) => chat.send(next, caller), {
    signal,
    ask: input.isTerminal ? input.ask : undefined,
  });
  if (result.status === "cancelled") note("Stopped.");
  else if (result.status !== "done") reportUnfinished(result);
  else if (chat.base.output) print(textOfOutput(result.output));
  return true;
}

export async function converse(open: OpenChat, places: Places): Promise<number> {
  let turn: AbortController | undefined;
  let isLeaving = false;
  let hasBanner = false;
  let exitCode: number = EXIT.done;

  function leave(): void {
    exitCode = EXIT.interrupted;
    turn?.abort();
    input.close();
  }
  function onInterrupt(): void {
    if (turn) turn.abort();
    else if (isLeaving) leave();
    else isLeaving = !input.discard();
    if (!turn && isLeaving && exitCode === EXIT.done) say("Press Ctrl-C again to quit.");
  }
  const input = new Input({
    historyFile: path.join(places.data, "history"),
    complete: (line) => completions(chat, line),
    onInterrupt,
  });
  const say = (text: string): void => input.above(() => note(text));
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, leave);
  const chat: Chat = await open({
    signIn: signInBy(say, input.isTerminal ? input.ask : undefined),
    onNotice: (message) => hasBanner && say(message),
  });

  try {
    const { settled, servers } = chat.connections;
    await (input.isTerminal ? Promise.race([settled, sleep(BANNER_WAIT_MS, undefined, { ref: false })]) : settled);
    input.above(() => print(banner(chat)));
    hasBanner = true;
    for (const late of servers.filter(({ state }) => state === "connecting"))
      late.start().then(() => late.state === "ready" && say(serverLine(chat, late)));

    while (exitCode === EXIT.done) {
      if (input.isTerminal) input.above(() => print(""));
      const line = (await input.message(paint("cyan", "> ")))?.trim();
      isLeaving = false;
      turn = new AbortController();
      const goesOn = line !== undefined && (!line || (await handle(chat, line, input, turn.signal).catch(report)));
      turn = undefined;
      if (!goesOn) break;
    }
    return exitCode;
  } finally {
    input.close();
    await chat.close();
  }
}

function report(error: unknown): true {
  if (!(error instanceof NovaError)) throw error;
  note(error.message);
  return true;
}
