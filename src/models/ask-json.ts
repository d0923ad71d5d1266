// Asks a model for JSON of a given shape: with a shorter prompt if it was too long, and one repair if it is malformed.
import type { JSONSchema7 } from "ai";
import { estimateTokenCount } from "tokenx";
import * as z from "zod";
import { messageOf, NovaError } from "../core/errors.ts";
import { clip } from "../core/text.ts";
import { TooLongError } from "./failures.ts";
import type { Model, Request } from "./model.ts";
import { generateOnce } from "./replies.ts";

const MOST_SHRINKS = 4;

export interface JsonQuestion<T> extends Pick<Request, "step" | "instructions" | "video" | "replyTokens"> {
  /** Writes the prompt in about this many tokens. It is called again, with fewer, if the prompt proves too long. */
  prompt(tokens: number): string;
  /** The most that is worth spending on the prompt, however large the model's context. */
  promptTokens: number;
  /** A function, where the shape depends on what the prompt held. A `meta` limit steers the model, and refuses nothing. */
  schema: z.ZodType<T> | (() => z.ZodType<T>);
}

export interface AskOptions extends Pick<Request, "onSpent"> {
  signal?: AbortSignal;
  /** A folder to keep replies in, so that none is paid for twice. */
  replies?: string;
}

function parse<T>(text: string, schema: z.ZodType<T>): { value: T } | { fault: string } {
  // Models that are not held to a format think aloud, or put the JSON in a fence.
  const reply = text.replace(/^[\s\S]*<\/think>/, "");
  try {
    const result = schema.safeParse(
      JSON.parse(reply.slice(Math.max(0, reply.indexOf("{")), reply.lastIndexOf("}") + 1)),
    );
    return result.success ? { value: result.data } : { fault: clip(z.prettifyError(result.error), 400) };
  } catch (error) {
    return { fault: `It is not complete JSON (${clip(messageOf(error), 100)}).` };
  }
}

export async function askJson<T>(
  model: Model,
  question: JsonQuestion<T>,
  { signal, replies, onSpent }: AskOptions = {},
): Promise<T> {
  const { step, instructions, video, replyTokens } = question;
  function send(schema: z.ZodType<T>, turns: string[]): Promise<string> {
    const { $schema: _, ...format } = z.toJSONSchema(schema) as JSONSchema7;
    const request = { step, instructions, video, replyTokens, format, turns, onSpent };
    return replies ? generateOnce(replies, model, request, signal) : model.generate(request, signal);
  }

  async function exchange(prompt: string): Promise<T> {
    const schema = typeof question.schema === "function" ? question.schema() : question.schema;
    const text = await send(schema, [prompt]);
    const first = parse(text, schema);
    if ("value" in first) return first.value;
    const repair = `That reply cannot be used:\n${first.fault}\nReply again, briefly, with only the JSON.`;
    const second = parse(await send(schema, [prompt, clip(text.trim(), 600) || "(nothing)", repair]), schema);
    if ("value" in second) return second.value;
    throw new NovaError(`${model.endpoint.id}: its reply was malformed, and so was the repair.`);
  }

  let prompt = question.prompt(
    Math.min(question.promptTokens, model.room(replyTokens) - estimateTokenCount(instructions)),
  );
  for (let shrinks = 0; ; shrinks++) {
    try {
      return await exchange(prompt);
    } catch (error) {
      if (!(error instanceof TooLongError) || shrinks === MOST_SHRINKS) throw error;
      const shorter = question.prompt(Math.floor(estimateTokenCount(prompt) / 2));
      if (shorter.length >= prompt.length) throw error;
      prompt = shorter;
    }
  }
}
