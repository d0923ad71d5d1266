// One streamed reply in a conversation. The SDK is given no handlers: tool calls come back as data, for the gate.

import {
  type AssistantModelMessage,
  type JSONSchema7,
  jsonSchema,
  type ModelMessage,
  streamText,
  type ToolSet,
} from "ai";
import { estimateTokenCount } from "tokenx";
import type { Event, Spending } from "../core/event.ts";
import type { JsonSchema } from "../core/schema.ts";
import type { Model } from "./model.ts";
import { tokensOf } from "./tokens.ts";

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
  spending: Spending;
}

/** The longest reply to ask for. */
export function replyTokensOf({ contextTokens }: Model): number {
  return Math.min(8000, Math.floor(contextTokens / 4));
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
  return model.call(plan, signal, async (options) => {
    const stream = streamText({
      ...options,
      instructions: instructions || undefined,
      messages,
      tools: toolSet,
      onError: () => {},
    });
    for await (const part of stream.stream) {
      if (part.type === "error") throw part.error;
      if (part.type === "text-delta") emit({ type: "text", delta: part.text });
      if (part.type === "reasoning-delta" && thinking !== false) emit({ type: "thought", delta: part.text });
    }
    signal.throwIfAborted();
    const [text, usage, toolCalls, finishReason, written] = await Promise.all([
      stream.text,
      stream.usage,
      stream.toolCalls,
      stream.finishReason,
      stream.responseMessages,
    ]);
    const message = written.find((one) => one.role === "assistant") ?? { role: "assistant", content: "(no reply)" };
    const calls = toolCalls.map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, input }));
    return { message, text, calls, isCut: finishReason === "length", usage };
  });
}
