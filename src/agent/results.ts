// A call's outcome as the model gets it: bounded, and with media as media.
import type { ToolResultPart } from "ai";
import { sliceByTokens } from "tokenx";
import * as z from "zod";
import { hasParts, textOfOutput } from "../core/content.ts";
import { NovaError } from "../core/errors.ts";
import { sha256 } from "../core/text.ts";
import type { Ended, Tool } from "../core/tool.ts";
import type { Host } from "../host/scope.ts";
import { resultStatement } from "../runs/conversations.ts";

const READ_TOOL = "read_result";
export const READ_ON = `call ${READ_TOOL} with`;
/** The picture formats that all three hosted providers take, and the largest that all do. */
const PICTURE = /^image\/(png|jpeg|webp)$/;
const MOST_PICTURE_BYTES = 5_000_000;

export interface ResultOptions {
  /** Its log keeps oversized results. */
  host: Host;
  tokens: number;
  seesPictures: boolean;
}

function page(id: string, text: string, offset: number, tokens: number): string {
  // No token is this long, so the rest need not be counted.
  const shown =
    sliceByTokens(text.slice(offset, offset + tokens * 8), 0, tokens) || text.slice(offset, offset + tokens);
  const next = offset + shown.length;
  if (next >= text.length) return shown;
  return `${shown}\n\n[Cut at character ${next} of ${text.length}. To read on, ${READ_ON} {"id": "${id}", "offset": ${next}}.]`;
}

function bounded(text: string, { host, tokens }: ResultOptions): string {
  if (text.length <= tokens) return text;
  const id = sha256(text).slice(0, 20);
  const start = page(id, text, 0, tokens);
  if (start !== text) host.journal.attach(`result ${id}`, [resultStatement(id, text)]);
  return start;
}

export function readTool({ host, tokens }: ResultOptions): Tool<{ id: string; offset: number }, string> {
  return {
    name: READ_TOOL,
    description: "Use to read on in a tool's result that was cut. Returns its next part. Changes nothing.",
    input: z.object({
      id: z
        .string()
        .regex(/^[0-9a-f]+$/)
        .describe("As given where the result was cut."),
      offset: z.int().min(0).describe("The character to begin at."),
    }),
    effects: "read",
    async handle({ id, offset }) {
      await host.journal.flush();
      const text = await (await host.log()).conversations.result(id);
      if (text === undefined) throw new NovaError(`There is no stored result ${id}.`);
      return page(id, text, offset, tokens);
    },
  };
}

export function outputFor(tool: string, outcome: Ended, options: ResultOptions): ToolResultPart["output"] {
  if (outcome.status !== "done") return { type: "error-text", value: bounded(outcome.error, options) };
  const text = textOfOutput(outcome.output) || "(no output)";
  const value = tool === READ_TOOL ? text : bounded(text, options);
  const parts = options.seesPictures && hasParts(outcome.output) ? outcome.output.content : [];
  const pictures = parts.flatMap((part) => {
    const isShown = part.type === "image" && PICTURE.test(part.mimeType) && part.data.length <= MOST_PICTURE_BYTES;
    return isShown
      ? { type: "file" as const, data: { type: "data" as const, data: part.data }, mediaType: part.mimeType }
      : [];
  });
  return pictures.length > 0
    ? { type: "content", value: [{ type: "text", text: value }, ...pictures] }
    : { type: "text", value };
}
