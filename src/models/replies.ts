import path from "node:path";
import * as z from "zod";
import { readStoredIfSound, writeStored } from "../core/stored.ts";
import { sha256 } from "../core/text.ts";
import { TooLongError } from "./failures.ts";
import type { Model, Request } from "./model.ts";

const FORMAT = {
  version: 1,
  schema: z.object({ model: z.string(), step: z.string(), text: z.string(), tooLong: z.boolean().optional() }),
};

/** As `model.generate`, but each request is sent once: its reply, or its being too long, is kept in `folder`. */
export async function generateOnce(
  folder: string,
  model: Model,
  request: Request,
  signal?: AbortSignal,
): Promise<string> {
  const head = { model: model.endpoint.id, step: request.step };
  const file = path.join(folder, `${request.step}-${sha256(JSON.stringify([head.model, request])).slice(0, 24)}.json`);
  const earlier = readStoredIfSound(file, FORMAT);
  if (earlier?.tooLong) throw new TooLongError(earlier.text);
  if (earlier) return earlier.text;
  try {
    const text = await model.generate(request, signal);
    writeStored(file, FORMAT, { ...head, text }, { durable: true });
    return text;
  } catch (error) {
    if (error instanceof TooLongError) writeStored(file, FORMAT, { ...head, text: error.message, tooLong: true });
    throw error;
  }
}
