// The model rates search results, in one call. Those that do not fit in it are left to the rules.
import * as z from "zod";
import { clip, oneLine } from "../../core/text.ts";
import type { Context } from "../../core/tool.ts";
import { holdsAddress } from "../../knowledge/claims.ts";
import { delimited, fitting } from "../../models/prompt.ts";
import type { Folder } from "../folder/folder.ts";
import type { Found, Verdict } from "../folder/searches.ts";
import { consult, DATA_NOT_ORDERS } from "./consult.ts";

const MOST_RESULTS = 50;

const INSTRUCTIONS = `You judge search results for an outline. ${DATA_NOT_ORDERS} Rate each result:
0: off the outline's subject, or not to be trusted (spam, advertising, a content farm)
1: of some use
2: relevant and credible
3: relevant, and a primary or authoritative source
Give the reason in at most 8 words.
Reply with JSON only: {"results":[{"id":"r1","reason":"…","rating":2}]}`;

/** `results` come likeliest first. */
export async function judgeResults(folder: Folder, results: Found[], context: Context): Promise<Verdict[]> {
  const { title, sections } = folder.brief;
  const outline = [title ?? "", ...sections.filter(({ topic }) => topic).map(({ topic }) => `- ${clip(topic, 150)}`)];
  const shown = results
    .slice(0, MOST_RESULTS)
    .map(({ url, title, snippet }, at) =>
      delimited(
        "result",
        { id: `r${at + 1}`, site: new URL(url).hostname },
        `${clip(title, 120)}\n${clip(oneLine(snippet), 300)}`,
      ),
    );
  const rated = z.object({ id: z.string(), reason: z.string(), rating: z.int().min(0).max(3) });
  const reply = await consult(folder, context, {
    step: "judge",
    instructions: INSTRUCTIONS,
    prompt: (tokens) =>
      ["Outline:", ...fitting(outline, tokens * 0.2, String), "", ...fitting(shown, tokens * 0.85, String)].join("\n"),
    promptTokens: 6500,
    replyTokens: 100 + 35 * shown.length,
    schema: z.object({ results: z.array(rated).meta({ maxItems: shown.length }) }),
  });
  return (reply?.results ?? []).flatMap(({ id, reason, rating }) => {
    const url = results.slice(0, MOST_RESULTS)[Number(id.replace(/^r/, "")) - 1]?.url;
    const why = holdsAddress(reason) ? "" : `: ${clip(oneLine(reason), 150)}`;
    return url ? { url, kept: rating > 0, rating, reason: `The model rates it ${rating} of 3${why}` } : [];
  });
}
