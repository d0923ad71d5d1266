// Reading and trimming a conversation's messages. Nothing here parts a call from its result.

import type { ModelMessage, ToolResultPart } from "ai";
import { clip } from "../core/text.ts";
import { tokensOf } from "../models/tokens.ts";

const ELIDED = "[Left out to save room. Call the tool again if you need it.]";

export function resultsIn(messages: ModelMessage[]): ToolResultPart[] {
  return messages.flatMap((message) =>
    message.role === "tool" ? message.content.filter((part) => part.type === "tool-result") : [],
  );
}

export function textOfResult({ output }: ToolResultPart): string {
  if (output.type === "content") return output.value.map((part) => (part.type === "text" ? part.text : "")).join("");
  return "value" in output ? String(output.value) : "";
}

/** The messages with old tool results left out, oldest first, until they fit. The last message stays whole. */
export function within(messages: ModelMessage[], tokens: number): ModelMessage[] {
  let excess = tokensOf(messages) - tokens;
  return messages.map((message, at) => {
    if (excess <= 0 || message.role !== "tool" || at === messages.length - 1) return message;
    const content = message.content.map((part) =>
      part.type === "tool-result" ? { ...part, output: { type: "text" as const, value: ELIDED } } : part,
    );
    excess -= tokensOf(message.content) - tokensOf(content);
    return { ...message, content };
  });
}

/** For a model to summarise. */
export function transcriptOf(messages: ModelMessage[]): string {
  const lines = messages.flatMap(({ role, content }) => {
    if (typeof content === "string") return `${role}: ${content}`;
    return content.flatMap((part) => {
      if (part.type === "text") return `${role}: ${part.text}`;
      if (part.type === "tool-call") return `call: ${part.toolName} ${clip(JSON.stringify(part.input), 400)}`;
      return part.type === "tool-result" ? `result: ${clip(textOfResult(part), 800)}` : [];
    });
  });
  return lines.join("\n");
}
