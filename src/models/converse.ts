// One streamed reply in a conversation. The SDK is given no handlers: tool calls come back as data, for the gate.

import { setTimeout as sleep } from "node:timers/promises";
import {
  type AssistantModelMessage,
  type FinishReason,
  type JSONSchema7,
  jsonSchema,
  type LanguageModelUsage,
  type ModelMessage,
  streamText,
  type ToolSet,
} from "ai";
import { estimateTokenCount } from "tokenx";
import { messageOf } from "../core/errors.ts";
import type { Event, Spending } from "../core/event.ts";
import type { JsonSchema } from "../core/schema.ts";
import { type CallOptions, type Model, RETRIES } from "./model.ts";
import { tokensOf } from "./tokens.ts";

const FIRST_WAIT_MS = 1000;
/** OpenAI shows a model's thoughts only to accounts that it has verified. */
const NO_SUMMARIES = /verified to generate reasoning summar/i;

export interface Definition {
  name: string;
  description: string;
  schema: JsonSchema;
}

export interface Conversation {
  step: string;
  instructions: string;
  messages: ModelMessage[];
  tools: Definition[];
  /** Whether to ask for the model's thoughts. */
  thinking?: boolean;
}

export interface Reply {
  /** With the provider's own data, such as thought signatures, which must go back unchanged. */
  message: AssistantModelMessage;
  text: string;
  calls: { id: string; name: string; input: unknown }[];
  /** It reached the limit on its length. */
  isCut: boolean;
  /** Why it is no reply at all, although it was paid for. */
  fault?: string;
  spending: Spending;
}

/** The longest reply to ask for. */
export function replyTokensOf({ contextTokens }: Model): number {
  return Math.min(8000, Math.floor(contextTokens / 4));
}

/** Providers send all of these as successes. `raw` is the provider's own word. */
function faultOf(reason: FinishReason, raw: string | undefined, isEmpty: boolean): string | undefined {
  const word = raw ?? reason;
  if (reason === "content-filter") return `the provider withheld the reply (${word}).`;
  if (reason === "interrupted") return "the reply broke off. Try again.";
  if (reason === "error" || (reason === "other" && isEmpty)) return `the model gave no usable reply (${word}).`;
  if (reason === "length" && isEmpty)
    return "the reply reached the limit on its length before it said anything. Set reasoning in nova.json, which also gives thinking more room.";
  return undefined;
}

export async function converse(
  model: Model,
  conversation: Conversation,
  emit: (event: Event) => void,
  signal: AbortSignal,
): Promise<Reply> {
  const { step, instructions, messages, tools, thinking } = conversation;
  const estimate = estimateTokenCount(instructions) + tokensOf(messages) + tokensOf(tools);
  const toolSet: ToolSet = Object.fromEntries(
    tools.map(({ name, description, schema }) => [
      name,
      { description, inputSchema: jsonSchema(schema as JSONSchema7), strict: false },
    ]),
  );

  const plan = {
    step,
    instructions,
    messages,
    estimate,
    replyTokens: replyTokensOf(model),
    thinking,
    isStreamed: true,
  };
  let hasBegun = false;

  async function attempt(options: CallOptions): Promise<Omit<Reply, "spending"> & { usage: LanguageModelUsage }> {
    const stream = streamText({
      ...options,
      instructions: instructions || undefined,
      messages,
      tools: toolSet,
      onError: () => {},
    });
    for await (const part of stream.stream) {
      if (part.type === "error") throw part.error;
      if (part.type === "text-delta") {
        hasBegun = true;
        emit({ type: "text", delta: part.text });
      }
      if (part.type === "reasoning-delta" && thinking !== false) emit({ type: "thought", delta: part.text });
    }
    signal.throwIfAborted();
    const [text, usage, toolCalls, reason, rawReason, written] = await Promise.all([
      stream.text,
      stream.usage,
      stream.toolCalls,
      stream.finishReason,
      stream.rawFinishReason,
      stream.responseMessages,
    ]);
    const message = written.find((one) => one.role === "assistant") ?? { role: "assistant", content: "(no reply)" };
    const calls = toolCalls.map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, input }));
    const fault = faultOf(reason, rawReason, !text.trim() && calls.length === 0);
    return { message, text, calls, isCut: reason === "length", fault, usage };
  }

  return model.call(plan, signal, async (options) => {
    for (let retries = 0; ; retries++) {
      try {
        return await attempt(options);
      } catch (error) {
        const { providerOptions } = options;
        if (NO_SUMMARIES.test(messageOf(error))) {
          const openai = { ...providerOptions?.openai, reasoningSummary: null };
          return attempt({ ...options, providerOptions: { ...providerOptions, openai } });
        }
        // The SDK retries a request that is refused, but not one whose stream opens and then says "overloaded".
        if (hasBegun || retries === RETRIES || Object(error).isRetryable !== true) throw error;
        await sleep(FIRST_WAIT_MS * 2 ** retries, undefined, { signal });
      }
    }
  });
}
