import { text as readAll } from "node:stream/consumers";
import { textOfOutput } from "../../core/content.ts";
import { UsageError } from "../../core/errors.ts";
import type { Caller, Result } from "../../host/gate.ts";
import { HOW_TO_NAME_A_MODEL } from "../../models/providers.ts";
import { Chat, loadAgent } from "../chat/chat.ts";
import { converse, type OpenChat } from "../chat/interactive.ts";
import { withAttachments } from "../chat/resources.ts";

import { EXIT, interruption } from "../exit.ts";
import { type HostFlags, type HostOrigin, signInBy } from "../hosting.ts";
import { settleModel } from "../models.ts";
import { isInteractive, note, print, printJson } from "../output.ts";
import { researchSetup } from "../research-setup.ts";

interface ChatFlags extends HostFlags {
  print?: string;
  continue?: boolean;
}

async function prepare(origin: HostOrigin): Promise<{ open: OpenChat; setup: Chat["setup"]; hasModel: boolean }> {
  const { cwd, flags } = origin.options as { cwd: string; flags: ChatFlags };
  const setup = await researchSetup(flags, cwd, true);
  const own = flags.agent ? await loadAgent(flags.agent, cwd) : undefined;
  if (!own?.model) await settleModel(setup.settings, { quietly: true });
  const open: OpenChat = async (options) => {
    const chat = new Chat(setup, origin, own, options);
    if (flags.continue)
      note(
        (await chat.continueLatest())
          ? "Going on with the latest conversation."
          : "There is no earlier conversation in this folder, so this is a new one.",
      );
    return chat;
  };
  return { open, setup, hasModel: Boolean(own?.model) || (setup.settings.model ?? "none") !== "none" };
}

/** One turn with no prompt: a new one for `-p`, or a paused one for `nova resume`. */
export async function answerOnce(
  origin: HostOrigin,
  json: boolean | undefined,
  start: (chat: Chat, caller: Caller) => Promise<Result>,
): Promise<number> {
  const { open, hasModel } = await prepare(origin);
  if (!hasModel) throw new UsageError(`Answering needs a model. ${HOW_TO_NAME_A_MODEL}`);
  const [{ showTurn }, { askLine, reportUnfinished }] = await Promise.all([
    import("../chat/turn.ts"),
    import("../run.ts"),
  ]);
  const signal = interruption();
  const ask = isInteractive() ? askLine : undefined;
  const chat = await open({ signIn: signInBy(note, ask), onNotice: note });
  signal.addEventListener("abort", () => chat.connections.close());
  try {
    await chat.connections.settled;
    if (signal.aborted) return EXIT.interrupted;
    const silent = json || Boolean(chat.base.output);
    const result = await showTurn(chat, (caller) => start(chat, caller), { signal, ask, silent });
    if (result.status !== "done") return reportUnfinished(result, json);
    if (json) printJson({ text: textOfOutput(result.output), run: result.run, usage: chat.meter.usage() });
    else if (silent) print(textOfOutput(result.output));
    return EXIT.done;
  } finally {
    await chat.close();
  }
}

export async function run({ print: text, ...flags }: ChatFlags): Promise<number> {
  const origin: HostOrigin = { module: "chat", options: { cwd: process.cwd(), flags } };
  if (text === undefined) {
    if (flags.json) throw new UsageError("--json goes with -p TEXT.");
    const { open, setup } = await prepare(origin);
    return converse(open, setup.settings.places);
  }
  const message = text === "-" ? await readAll(process.stdin) : text;
  return answerOnce(origin, flags.json, async (chat, caller) =>
    chat.send({ input: await withAttachments(chat.connections.servers, message, caller.signal) }, caller),
  );
}
