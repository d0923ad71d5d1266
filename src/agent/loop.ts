// The one loop, for chat and agents alike: ask the model, run its calls through the gate, and ask again.

import type { ModelMessage, ToolResultPart } from "ai";
import { estimateTokenCount } from "tokenx";
import { NovaError, UsageError } from "../core/errors.ts";
import type { Event } from "../core/event.ts";
import type { Context, Ended, Tool } from "../core/tool.ts";
import { insideOf } from "../host/context.ts";
import { type Conversation, converse, type Reply, replyTokensOf } from "../models/converse.ts";
import { TooLongError } from "../models/failures.ts";
import { Model } from "../models/model.ts";
import { HOW_TO_NAME_A_MODEL, modelFor, PROVIDERS } from "../models/providers.ts";
import { tokensOf } from "../models/tokens.ts";
import type { AgentDefinition, AgentInput } from "./agent.ts";
import { answerToolFor, parseAnswer } from "./answer.ts";
import { DEFAULT_MEMORY, type Memory, recall } from "./memory.ts";
import { resultsIn, textOfResult, within } from "./messages.ts";
import { Repeats } from "./repeats.ts";
import { outputFor, READ_ON, type ResultOptions, readTool } from "./results.ts";
import { DEFAULT_TOOL_SEARCH_TOKENS, namesFoundIn, SEARCH_TOOL, Toolbox } from "./toolbox.ts";

const DEFAULT_MAX_STEPS = 50;
const DEFAULT_MAX_RUN_TOKENS = 2_000_000;
const MOST_RESULT_TOKENS = 8000;
/** What stands for a call's result until it has one, so that a turn that is stopped is still a whole conversation. */
const UNFINISHED = {
  type: "error-text",
  value: "There is no result: the turn was stopped first. The call may or may not have run.",
} as const;

const STOPPED = "[The reply was stopped here.]";

class Turn {
  readonly #agent: AgentDefinition<unknown>;
  readonly #context: Context;
  readonly #model: Model;
  readonly #toolbox: Toolbox;
  readonly #results: ResultOptions;
  readonly #answerTool?: Tool;
  readonly #repeats = new Repeats();
  readonly #messages: ModelMessage[] = [];
  #memory: Memory = { earlier: [], save: () => {} };
  /** Of the reply that is streaming in. */
  #saidSoFar = "";
  /** For the prompt, in tokens. It is halved if the model finds a prompt too long. */
  #room: number;

  constructor(agent: AgentDefinition<unknown>, context: Context) {
    const { settings, meter } = insideOf(context);
    const model = agent.model ?? modelFor(settings);
    if (!model) throw new UsageError(`${agent.name} needs a model. ${HOW_TO_NAME_A_MODEL}`);
    this.#agent = agent;
    this.#context = context;
    this.#model = new Model(settings, model, meter);
    const { provider } = this.#model.endpoint;
    this.#room = this.#model.room(replyTokensOf(this.#model));
    this.#toolbox = new Toolbox(
      context,
      provider,
      Math.min(settings.toolSearchTokens ?? DEFAULT_TOOL_SEARCH_TOKENS, this.#room * 0.7),
    );
    const tokens = Math.min(MOST_RESULT_TOKENS, Math.floor(this.#room / 5));
    this.#results = {
      host: insideOf(context),
      tokens,
      seesPictures: Boolean(PROVIDERS[provider].offer),
    };
    this.#answerTool = agent.output && answerToolFor(agent.name, agent.output);
  }

  async run({ input, conversation, before = [] }: AgentInput): Promise<unknown> {
    const { name, memory, maxSteps = insideOf(this.#context).settings.maxSteps ?? DEFAULT_MAX_STEPS } = this.#agent;
    if (conversation && memory !== false) {
      const key = { owner: this.#context.caller, agent: name, id: conversation };
      const ask = (asked: Conversation): Promise<Reply> => this.#converse(asked, { silently: true });
      this.#memory = await recall(this.#context, {
        key,
        options: { ...DEFAULT_MEMORY, ...memory },
        room: this.#room,
        ask,
      });
    }
    this.#messages.push(...before.map(({ role, text }) => ({ role, content: text })), { role: "user", content: input });

    for (let step = 0; step < maxSteps; step++) {
      const reply = await this.#nextReply();
      this.#messages.push(reply.message);
      const answer = reply.calls.length > 0 ? await this.#runCalls(reply) : await this.#finalAnswer(reply);
      if (answer) return answer.value;
    }
    throw new NovaError(
      `${name}: stopped after ${maxSteps} steps with no answer. Raise maxSteps if the task needs more.`,
    );
  }

  /** Replies are steps, so a resumed run neither pays for one again nor gets another. */
  async #nextReply(): Promise<Reply> {
    const { meter, settings } = insideOf(this.#context);
    const { inputTokens, outputTokens } = meter.usage();
    const most = settings.maxRunTokens ?? DEFAULT_MAX_RUN_TOKENS;
    if (inputTokens + outputTokens >= most)
      throw new NovaError(
        `${this.#agent.name}: stopped at the limit of ${most} tokens for one run. Raise maxRunTokens.`,
      );

    const request = this.#request();
    // The user has seen this much, and may well refer to it next.
    const { signal } = this.#context;
    const keepWhatWasSaid = (): void =>
      this.#memory.save([...this.#messages, { role: "assistant", content: `${this.#saidSoFar}\n${STOPPED}`.trim() }]);
    this.#saidSoFar = "";
    signal.addEventListener("abort", keepWhatWasSaid);
    try {
      let isReplayed = true;
      const ask = (): Promise<Reply> => {
        isReplayed = false;
        return this.#converseWithin(request);
      };
      const reply = await this.#context.step("model", ask, { idempotent: true });
      if (isReplayed) meter.spent.push(reply.spending);
      return reply;
    } finally {
      signal.removeEventListener("abort", keepWhatWasSaid);
    }
  }

  #request(): Conversation {
    const messages = [...this.#memory.earlier, ...this.#messages];
    const results = resultsIn(messages);
    const found = results
      .filter(({ toolName }) => toolName === SEARCH_TOOL)
      .flatMap((result) => namesFoundIn(textOfResult(result)));
    const reader = results.some((result) => textOfResult(result).includes(READ_ON)) ? [readTool(this.#results)] : [];
    const tools = this.#toolbox.definitions(found, [...(this.#answerTool ? [this.#answerTool] : []), ...reader]);
    return {
      step: this.#agent.name,
      instructions: this.#agent.instructions ?? "",
      messages,
      tools,
      thinking: this.#agent.thinking,
    };
  }

  async #converseWithin(request: Conversation): Promise<Reply> {
    const fixed = estimateTokenCount(request.instructions) + tokensOf(request.tools);
    const messages = within(request.messages, this.#room - fixed);
    try {
      return await this.#converse({ ...request, messages });
    } catch (error) {
      if (!(error instanceof TooLongError)) throw error;
      this.#room = Math.min(this.#room, fixed + tokensOf(messages)) / 2;
      if (tokensOf(within(request.messages, this.#room - fixed)) >= tokensOf(messages)) throw error;
      return this.#converseWithin(request);
    }
  }

  async #converse(conversation: Conversation, { silently = false } = {}): Promise<Reply> {
    const { emit, signal } = this.#context;
    const show = (event: Event): void => {
      if (event.type === "text") this.#saidSoFar += event.delta;
      emit(event);
    };
    const reply = await converse(this.#model, conversation, silently ? () => {} : show, signal);
    emit({ type: "usage", spending: reply.spending });
    if (reply.fault) throw new NovaError(`${this.#model.endpoint.id}: ${reply.fault}`);
    return reply;
  }

  /** All at once: the gate holds back any that must be asked about. Gives the answer, if one call was that. */
  async #runCalls({ calls }: Reply): Promise<{ value: unknown } | undefined> {
    const parts = calls.map(
      ({ id, name }): ToolResultPart => ({ type: "tool-result", toolCallId: id, toolName: name, output: UNFINISHED }),
    );
    this.#messages.push({ role: "tool", content: parts });
    this.#memory.save(this.#messages);

    // One reply's results are never left out of the next request, so together they get at most half of the room.
    const results = {
      ...this.#results,
      tokens: Math.min(this.#results.tokens, Math.ceil(this.#room / 2 / calls.length)),
    };
    let answer: { value: unknown } | undefined;
    const running = calls.map(async ({ name, input }, at) => {
      const tool = this.#toolbox.resolve(name);
      const outcome: Ended = this.#repeats.refusal(name, input) ?? (await this.#context.attempt(tool, input));
      this.#repeats.note(name, input, outcome);
      if (tool === this.#answerTool && outcome.status === "done") answer = { value: outcome.output };
      Object.assign(parts[at] ?? {}, { output: outputFor(name, outcome, results) });
      if (!this.#context.signal.aborted) this.#memory.save(this.#messages);
    });
    await Promise.allSettled(running);
    await Promise.all(running);
    this.#repeats.endStep();
    return answer;
  }

  async #finalAnswer({ text, isCut }: Reply): Promise<{ value: unknown } | undefined> {
    this.#memory.save(this.#messages);
    if (isCut) this.#context.emit({ type: "notice", message: "The reply was cut off at the limit on its length." });
    if (!text.trim()) this.#context.emit({ type: "notice", message: "The model's reply was empty." });
    if (!this.#answerTool) return { value: text };
    const answer = await parseAnswer(this.#answerTool, text);
    const reminder = `Give your answer by calling ${this.#answerTool.name}.`;
    if (!answer && this.#messages.some(({ content }) => content === reminder))
      throw new NovaError(`${this.#agent.name}: the model gave no answer in the form asked for.`);
    if (!answer) this.#messages.push({ role: "user", content: reminder });
    return answer;
  }
}

export function runTurn(agent: AgentDefinition<unknown>, input: AgentInput, context: Context): Promise<unknown> {
  return new Turn(agent, context).run(input);
}
