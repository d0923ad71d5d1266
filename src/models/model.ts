// The one place that knows a model's reasoning setting, retries, context size, usage and price.
import {
  generateText,
  type JSONSchema7,
  type LanguageModel,
  type LanguageModelUsage,
  type ModelMessage,
  Output,
} from "ai";
import PQueue from "p-queue";
import { estimateTokenCount } from "tokenx";
import { MODEL_PROVIDERS } from "../config/services.ts";
import type { Settings } from "../config/settings.ts";
import type { Spending } from "../core/event.ts";
import { tracing } from "../core/trace.ts";
import { connect } from "./connect.ts";
import { explain, NoFormatError, TooLongError, UnusableModelError } from "./failures.ts";
import type { Meter } from "./meter.ts";
import { chargeFor, costOf, type Tokens } from "./price.ts";
import { type Endpoint, endpointOf, PROVIDERS } from "./providers.ts";

/** The SDK waits as `Retry-After` says, up to a minute, and otherwise 2, 4, 8 and 16 s. */
export const RETRIES = 4;
/** Thinking is paid for as output, and counts against the limit on it. */
const THINKING_TOKENS = { none: 0, minimal: 1000, low: 3000, medium: 8000, high: 24_000 };
/** Tokenizers differ from the estimate. */
const ESTIMATE_MARGIN = 1.25;
/** For roles, and the format of the reply. */
const FRAMING_TOKENS = 400;
/** No server is set up to cut a prompt shorter than this. */
const SMALLEST_CONTEXT = 1024;
/** An hour of video at low resolution. Its length is not known beforehand. */
const VIDEO_TOKENS = 360_000;

export interface Request {
  step: string;
  instructions: string;
  /** The user's turn, then the model's and the user's by turns. */
  turns: string[];
  /** A YouTube address, for a model that watches video. */
  video?: string;
  /** The shape that the reply should have. The server may hold the model to it. */
  format: JSONSchema7;
  replyTokens: number;
  onSpent?(spending: Spending): void;
}

function messagesOf({ turns, video }: Request): ModelMessage[] {
  return turns.map((text, at): ModelMessage => {
    if (at % 2 === 1) return { role: "assistant", content: text };
    if (at > 0 || !video) return { role: "user", content: text };
    return {
      role: "user",
      content: [
        { type: "file", data: new URL(video), mediaType: "video/mp4" },
        { type: "text", text },
      ],
    };
  });
}

/** A model object of the AI SDK. A bare string would go to the SDK's own gateway, so it is never passed on. */
export type SdkModel = Exclude<LanguageModel, string>;

/** What every call to the SDK is given. */
export type CallOptions = Pick<
  Parameters<typeof generateText>[0],
  "reasoning" | "providerOptions" | "maxOutputTokens" | "maxRetries" | "abortSignal"
> & { model: SdkModel };

export interface Plan {
  step: string;
  /** The prompt, for a trace. */
  instructions: string;
  messages: ModelMessage[];
  isStreamed?: boolean;
  /** Of the prompt's tokens. */
  estimate: number;
  replyTokens: number;
  /** Ask for thoughts, or for as few as can be. Left out, the model thinks as the settings say, unseen. */
  thinking?: boolean;
  video?: boolean;
}

function endpointOfObject({ provider: given, modelId }: SdkModel): Endpoint {
  const provider = MODEL_PROVIDERS.find((name) => name === given.split(".")[0]) ?? "openai-compatible";
  return { id: `${given.split(".")[0]}:${modelId}`, provider, name: modelId, url: "https://unknown.invalid" };
}

export class Model {
  readonly endpoint: Endpoint;
  readonly contextTokens: number;
  readonly #settings: Settings;
  readonly #meter: Meter;
  readonly #reasoning: Settings["reasoning"];
  readonly #queue: PQueue;
  #unusable?: UnusableModelError;
  #takesFormat = true;
  readonly #object?: SdkModel;

  constructor(settings: Settings, model: string | SdkModel, meter: Meter) {
    this.endpoint = typeof model === "string" ? endpointOf(settings, model) : endpointOfObject(model);
    if (typeof model !== "string") this.#object = model;
    const usual = PROVIDERS[this.endpoint.provider];
    this.contextTokens = settings.contextTokens ?? usual.contextTokens;
    this.#settings = settings;
    this.#meter = meter;
    this.#reasoning = settings.reasoning ?? usual.reasoning;
    this.#queue = new PQueue({
      concurrency: settings.providers?.[this.endpoint.provider]?.concurrency ?? usual.concurrency,
    });
  }

  /** How many estimated tokens a prompt may have, if the reply is to fit too. */
  room(replyTokens: number): number {
    return Math.floor((this.contextTokens - replyTokens) / ESTIMATE_MARGIN);
  }

  /** The reply's text. The call has no tools. */
  async generate(request: Request, signal?: AbortSignal): Promise<string> {
    const { step, instructions, turns, format, replyTokens, video } = request;
    const withFormat = this.#takesFormat;
    // The reply is taken as text whatever it is, so that a malformed one can be stored and repaired.
    const output = withFormat
      ? { ...Output.text(), responseFormat: Promise.resolve({ type: "json" as const, schema: format }) }
      : undefined;
    const messages = messagesOf(request);
    const plan = {
      step,
      instructions,
      messages,
      estimate: estimateTokenCount([instructions, ...turns].join("\n")),
      replyTokens,
      video: Boolean(video),
    };
    try {
      const send = async (
        options: CallOptions,
      ): Promise<{ text: string; usage: LanguageModelUsage; isCut: boolean }> => {
        const { text, usage, finishReason } = await generateText({ ...options, instructions, messages, output });
        return { text, usage, isCut: finishReason === "length" };
      };
      const { text, spending } = await this.call(plan, signal, send);
      request.onSpent?.(spending);
      return text;
    } catch (error) {
      if (!(error instanceof NoFormatError && withFormat)) throw error;
      this.#takesFormat = false;
      return this.generate(request, signal);
    }
  }

  /** Every call passes here: it waits its turn and for room in the budget, and a failure becomes one clear line. */
  async call<T extends { text: string; usage: LanguageModelUsage }>(
    plan: Plan,
    signal: AbortSignal | undefined,
    send: (options: CallOptions) => Promise<T>,
  ): Promise<Omit<T, "usage"> & { spending: Spending }> {
    const { step, estimate, video } = plan;
    const options = await this.#optionsFor(plan, signal);
    const most = {
      input: Math.ceil(estimate * ESTIMATE_MARGIN) + FRAMING_TOKENS + (video ? VIDEO_TOKENS : 0),
      output: options.maxOutputTokens ?? 0,
    };
    const { tracer } = tracing;
    const about = { settings: this.#settings, endpoint: this.endpoint, plan };
    const request = tracer ? (await import("./span.ts")).traced(tracer, about, send) : send;

    const paid = async (): Promise<Omit<T, "usage"> & { spending: Spending }> => {
      signal?.throwIfAborted();
      if (this.#unusable) throw this.#unusable;
      const { usage, ...reply } = await request(options).catch((thrown) => {
        signal?.throwIfAborted();
        const error = explain(thrown, this.endpoint);
        // A private video is refused in the same way as a wrong model.
        if (error instanceof UnusableModelError && !video) this.#unusable = error;
        throw error;
      });
      const output = usage.outputTokens || estimateTokenCount(reply.text);
      return {
        ...reply,
        spending: this.#spending(step, {
          input: usage.inputTokens || estimate,
          output,
          cached: usage.inputTokenDetails.cacheReadTokens,
          stored: usage.inputTokenDetails.cacheWriteTokens,
        }),
      };
    };
    const reply = await this.#queue.add(() => this.#meter.spend(chargeFor(this.#settings, this.endpoint, most), paid));

    // Ollama does not refuse a prompt that is too long. It drops a part, and only its count of tokens shows that.
    const read = reply.spending.inputTokens;
    if (this.endpoint.provider === "ollama" && read < 0.7 * estimate && estimate > SMALLEST_CONTEXT) {
      throw new TooLongError(
        `${this.endpoint.id}: Ollama read ${read} of about ${estimate} tokens. Set contextTokens in nova.json to its OLLAMA_CONTEXT_LENGTH.`,
      );
    }
    return reply;
  }

  async #optionsFor({ replyTokens, thinking, video }: Plan, abortSignal?: AbortSignal): Promise<CallOptions> {
    const { provider, name } = this.endpoint;
    const isHosted = Boolean(PROVIDERS[provider].offer);
    // A local model that cannot think refuses to be told how hard to.
    const asked = thinking && isHosted ? "low" : undefined;
    const reasoning = thinking === false && isHosted ? "none" : (this.#reasoning ?? asked);
    const conversing = thinking !== undefined;
    return {
      model: this.#object ?? (await connect(this.endpoint)).languageModel(name),
      reasoning,
      providerOptions: {
        // Unless told not to, the SDK asks for a summary of the thinking, which OpenAI refuses to unverified accounts.
        openai: { store: false, reasoningSummary: thinking ? "auto" : null },
        google: {
          ...(video && { mediaResolution: "MEDIA_RESOLUTION_LOW" }),
          ...(thinking && { thinkingConfig: { includeThoughts: true } }),
        },
        // The others cache a repeated opening without being asked.
        anthropic: conversing ? { cacheControl: { type: "ephemeral" } } : {},
      },
      // A hosted model may think although it was not asked to.
      maxOutputTokens: replyTokens + THINKING_TOKENS[reasoning ?? (isHosted ? "low" : "none")],
      maxRetries: RETRIES,
      abortSignal,
    };
  }

  #spending(step: string, tokens: Tokens): Spending {
    return {
      step,
      service: this.endpoint.id,
      inputTokens: tokens.input,
      outputTokens: tokens.output,
      costUsd: costOf(this.#settings, this.endpoint, tokens) ?? null,
      chargeUsd: chargeFor(this.#settings, this.endpoint, tokens),
    };
  }
}
