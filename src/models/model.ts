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
import type { Settings } from "../config/settings.ts";
import { connect } from "./connect.ts";
import { explain, NoFormatError, TooLongError, UnusableModelError } from "./failures.ts";
import type { Meter, Spending } from "./meter.ts";
import { chargeFor, costOf, type Tokens } from "./price.ts";
import { type Endpoint, endpointOf, PROVIDERS } from "./providers.ts";

/** The SDK waits as `Retry-After` says, up to a minute, and otherwise 2, 4, 8 and 16 s. */
const RETRIES = 4;
/** Thinking is paid for as output, and counts against the limit on it. */
const THINKING_TOKENS = { none: 0, minimal: 1000, low: 3000, medium: 8000, high: 24_000 };
/** Tokenizers differ from the estimate, and a request has framing. */
const ESTIMATE_MARGIN = 1.25;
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

export class Model {
  readonly endpoint: Endpoint;
  readonly contextTokens: number;
  readonly #settings: Settings;
  readonly #meter: Meter;
  readonly #reasoning: Settings["reasoning"];
  readonly #queue: PQueue;
  #unusable?: UnusableModelError;
  #takesFormat = true;

  constructor(settings: Settings, id: string, meter: Meter) {
    this.endpoint = endpointOf(settings, id);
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
    const estimate = estimateTokenCount([request.instructions, ...request.turns].join("\n"));
    const input =
      Math.ceil((estimate + estimateTokenCount(JSON.stringify(request.format))) * ESTIMATE_MARGIN) +
      (request.video ? VIDEO_TOKENS : 0);
    // A hosted model may think although it was not asked to.
    const output =
      request.replyTokens +
      THINKING_TOKENS[this.#reasoning ?? (PROVIDERS[this.endpoint.provider].offer ? "low" : "none")];

    const { text, spending } = await this.#queue.add(() =>
      this.#meter.spend(chargeFor(this.#settings, this.endpoint, { input, output }), async () => {
        const reply = await this.#send(request, output, signal);
        const tokens = {
          input: reply.usage.inputTokens || estimate,
          output: reply.usage.outputTokens || estimateTokenCount(reply.text),
          cached: reply.usage.inputTokenDetails.cacheReadTokens,
        };
        return { text: reply.text, spending: this.#spending(request.step, tokens) };
      }),
    );
    // Ollama does not refuse a prompt that is too long. It drops a part, and only its count of tokens shows that.
    if (this.endpoint.provider === "ollama" && spending.inputTokens < 0.75 * estimate) {
      throw new TooLongError(
        `${this.endpoint.id}: Ollama read ${spending.inputTokens} of about ${estimate} tokens. Set contextTokens in nova.json to its OLLAMA_CONTEXT_LENGTH.`,
      );
    }
    return text;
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

  async #send(
    request: Request,
    maxOutputTokens: number,
    signal?: AbortSignal,
  ): Promise<{ text: string; usage: LanguageModelUsage }> {
    signal?.throwIfAborted();
    if (this.#unusable) throw this.#unusable;
    const withFormat = this.#takesFormat;
    try {
      const model: LanguageModel = (await connect(this.endpoint)).languageModel(this.endpoint.name);
      return await generateText({
        model,
        instructions: request.instructions,
        messages: messagesOf(request),
        // The reply is taken as text whatever it is, so that a malformed one can be stored and repaired.
        output: withFormat
          ? { ...Output.text(), responseFormat: Promise.resolve({ type: "json", schema: request.format }) }
          : undefined,
        reasoning: this.#reasoning,
        providerOptions: {
          openai: { store: false },
          google: request.video ? { mediaResolution: "MEDIA_RESOLUTION_LOW" } : {},
        },
        maxOutputTokens,
        maxRetries: RETRIES,
        abortSignal: signal,
      });
    } catch (thrown) {
      signal?.throwIfAborted();
      const error = explain(thrown, this.endpoint);
      // A private video is refused in the same way as a wrong model.
      if (error instanceof UnusableModelError && !request.video) this.#unusable = error;
      if (!(error instanceof NoFormatError && withFormat)) throw error;
      this.#takesFormat = false;
      return this.#send(request, maxOutputTokens, signal);
    }
  }
}
