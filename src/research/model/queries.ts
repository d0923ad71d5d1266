// The model writes queries for the gaps. It is shown the brief and earlier queries, and never a source.
import * as z from "zod";
import { clip, oneLine } from "../../core/text.ts";
import type { Context } from "../../core/tool.ts";
import { holdsAddress } from "../../knowledge/claims.ts";
import { fitting } from "../../models/prompt.ts";
import type { Want } from "../evidence/needs.ts";
import type { Folder } from "../folder/folder.ts";
import { consult } from "./consult.ts";

const MOST_GAPS = 15;
const MOST_RECALLED = 20;

const instructions = (
  most: number,
): string => `You write web search queries for the gaps in some research. Write at most ${most}, for different gaps, the first gaps first. A query is 4 to 10 plain words that a good source would use, and names the subject. No operators and no addresses. Do not repeat a query that has been run: take another angle.
Reply with JSON only: {"queries":[{"gap":"g1","query":"…"}]}`;

/** Each query with the gap that it is for. */
export async function writeQueries(
  folder: Folder,
  gaps: Want[],
  most: number,
  context: Context,
): Promise<{ query: string; gap: Want }[]> {
  const lines = gaps
    .slice(0, Math.max(most, MOST_GAPS))
    .map(
      ({ text, section }, at) =>
        `g${at + 1}: ${clip(text, 250)}${text === section.topic ? "" : ` (in: ${clip(section.topic, 100)})`}`,
    );
  const run = folder.searches
    .inOrder()
    .slice(-MOST_RECALLED)
    .map(({ query }) => `- ${query}`);
  const subject = folder.brief.title ? [`Subject: ${folder.brief.title}`] : [];
  const prompt = (tokens: number): string =>
    [
      ...subject,
      "Gaps:",
      ...fitting(lines, tokens * 0.7, String),
      ...(run.length > 0 ? ["Already run:", ...fitting(run, tokens * 0.3, String)] : []),
    ].join("\n");

  const reply = await consult(folder, context, {
    step: "queries",
    instructions: instructions(most),
    prompt,
    promptTokens: 1500,
    replyTokens: 100 + 40 * most,
    schema: z.object({ queries: z.array(z.object({ gap: z.string(), query: z.string() })).meta({ maxItems: most }) }),
  });
  return (reply?.queries ?? []).flatMap((written) => {
    const gap = gaps[Number(written.gap.replace(/^g/, "")) - 1];
    const query = oneLine(written.query);
    return gap && /\p{L}/u.test(query) && query.length <= 300 && !holdsAddress(query, prompt(Number.POSITIVE_INFINITY))
      ? { query, gap }
      : [];
  });
}
