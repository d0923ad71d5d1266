// Running an agent or a chain from a program, through a gate of its own.
import { EventEmitter, on } from "node:events";
import type { SettingsOptions } from "../config/settings.ts";
import { textOfOutput } from "../core/content.ts";
import { stopIfRecovering } from "../core/defined.ts";
import { NovaError, UsageError } from "../core/errors.ts";
import type { Event } from "../core/event.ts";
import type { Answer, Pause, Tool } from "../core/tool.ts";
import type { Caller, Gate, Result } from "../host/gate.ts";
import { Meter, type Usage } from "../models/meter.ts";
import type { Origin } from "../runs/log.ts";

export interface RunOptions {
  /** An earlier result's, or a name of your own, to go on with that conversation. */
  conversation?: string;
  /** Who it is for. Conversations are never shared between callers. */
  caller?: string;
  signal?: AbortSignal;
  onEvent?(event: Event): void;
  /** Answers a pause on the spot. Without it, or if it gives nothing, the run pauses. */
  onPause?(pause: Pause): Answer | boolean | undefined | Promise<Answer | boolean | undefined>;
  /** Where the settings come from. Default: as for the command. */
  settings?: Pick<SettingsOptions, "config" | "overrides" | "cwd" | "env">;
}

/** A run that fails, is denied or is cancelled throws instead. */
export type RunResult<Output> = { run: string; conversation?: string; usage: Usage } & (
  | { status: "done"; output: Output; text: string; pause?: undefined }
  | { status: "paused"; pause: Pause; output?: undefined; text?: undefined }
);

/** The run starts at once. Its events wait to be read. */
export interface RunStream<Output> extends AsyncIterable<Event> {
  result: Promise<RunResult<Output>>;
}

export interface Runnable<Input, Output> {
  run(input: Input, options?: RunOptions): Promise<RunResult<Output>>;
  stream(input: Input, options?: RunOptions): RunStream<Output>;
  /** Answers a paused run or, with no answer, goes on with one whose process died. */
  resume(run: string, answer?: Answer | boolean, options?: RunOptions): Promise<RunResult<Output>>;
}

const asAnswer = (given?: Answer | boolean): Answer | undefined =>
  typeof given === "boolean" ? { approved: given } : given;

type Start = (gate: Gate, caller: Caller) => Promise<{ result: Result; input: unknown }>;

/** What a stored run keeps, so that `nova resume` can find its agent, chain or server again. */
export interface LibraryOrigin extends Origin {
  module: "library";
  options: { name: string; file?: string; cwd: string } & Pick<SettingsOptions, "config" | "overrides">;
}

export function libraryOrigin(name: string, file?: string, settings: RunOptions["settings"] = {}): LibraryOrigin {
  const { cwd = process.cwd(), config, overrides } = settings;
  return { module: "library", options: { name, file, cwd, config, overrides } };
}

async function drive<Output>(
  tool: Tool,
  file: string | undefined,
  options: RunOptions,
  start: Start,
): Promise<RunResult<Output>> {
  await stopIfRecovering(tool.name);
  const [{ loadSettings }, { Gate }] = await Promise.all([import("../config/settings.ts"), import("../host/gate.ts")]);
  const { signal, onEvent, onPause } = options;
  const warn = (message: string): void => onEvent?.({ type: "notice", message });
  const settings = await loadSettings({ ...options.settings, warn });
  const gate = new Gate([tool], settings, libraryOrigin(tool.name, file, options.settings));
  const meter = new Meter();
  function emit(event: Event): void {
    if (event.type === "usage") meter.spent.push(event.spending);
    onEvent?.(event);
  }
  try {
    const { result, input } = await start(gate, {
      identity: options.caller,
      signal,
      emit,
      decide: onPause && (async (pause) => asAnswer(await onPause(pause))),
    });
    if (result.status === "cancelled") throw signal?.reason;
    if ("error" in result)
      throw result.status === "failed" && result.badInput ? new UsageError(result.error) : new NovaError(result.error);
    const account = {
      run: result.run ?? "",
      conversation: (input as { conversation?: string } | null)?.conversation,
      usage: meter.usage(),
    };
    if (result.status === "paused") return { ...account, status: "paused", pause: result.pause };
    return { ...account, status: "done", output: result.output as Output, text: textOfOutput(result.output) };
  } finally {
    gate.close();
  }
}

/** `inputFor` makes the tool's input from what the program gives. */
export function runnable<Input, Output>(
  tool: Tool<never, Output> | Tool,
  file: string | undefined,
  inputFor: (input: Input, conversation: string) => unknown,
): Runnable<Input, Output> {
  function run(given: Input, options: RunOptions = {}): Promise<RunResult<Output>> {
    const input = inputFor(given, options.conversation ?? crypto.randomUUID());
    return drive(tool as Tool, file, options, async (gate, caller) => ({
      result: await gate.call(tool.name, input, caller),
      input,
    }));
  }

  function stream(given: Input, options: RunOptions = {}): RunStream<Output> {
    const emitter = new EventEmitter();
    const events = on(emitter, "event", { close: ["end"] });
    function onEvent(event: Event): void {
      emitter.emit("event", event);
      options.onEvent?.(event);
    }
    const result = run(given, { ...options, onEvent });
    const end = (): boolean => emitter.emit("end");
    result.then(end, end);
    async function* read(): AsyncGenerator<Event> {
      for await (const [event] of events) yield event;
      await result;
    }
    return { result, [Symbol.asyncIterator]: read };
  }

  function resume(id: string, answer?: Answer | boolean, options: RunOptions = {}): Promise<RunResult<Output>> {
    return drive(tool as Tool, file, options, async (gate, caller) => {
      const stored = await (await gate.log()).get(id);
      const isOthers = options.caller !== undefined && options.caller !== stored?.owner;
      if (stored?.tool !== tool.name || isOthers) throw new UsageError(`${tool.name} has no run ${id}.`);
      return { result: await gate.resume(stored, asAnswer(answer), caller), input: stored.input };
    });
  }

  return { run, stream, resume };
}
