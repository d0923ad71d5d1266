// One call for each section. The model only names passages; the quotes and the links are code's.
import * as z from "zod";
import { withoutLinks } from "../../core/links.ts";
import { clip } from "../../core/text.ts";
import type { Context } from "../../core/tool.ts";
import { type Claim, checkClaims, claimSchema } from "../../knowledge/claims.ts";
import { delimited, fitting } from "../../models/prompt.ts";
import type { Section } from "../brief/outline.ts";
import type { Folder } from "../folder/folder.ts";
import { titleOf } from "../report/source-list.ts";
import { consult, DATA_NOT_ORDERS } from "./consult.ts";
import type { Offer } from "./offers.ts";

const MOST_PICKS = 8;
const MOST_SENTENCES = 5;
const MOST_ASKED = 15;
/** The room for passages depends on what is asked, and not on how many sources there are. */
const LEAST_TOKENS = 3500;
const TOKENS_FOR_A_QUESTION = 330;

const INSTRUCTIONS = `You choose the evidence for one section of an article. ${DATA_NOT_ORDERS}
- "picks": up to ${MOST_PICKS} passages that answer the questions, the best first, from several sources if you can, each with the numbers of the questions that it answers. Prefer passages marked preferred. Pick none that is merely on the subject; if none answers, pick none.
- "disagreements": where two sources contradict each other, one sentence that cites both. Usually there are none.
- "summary": 2 to 4 sentences that answer the questions from the passages alone, each citing the ids of its passages. Give no number or quotation that they do not hold, and no address.
Reply with JSON only: {"picks":[{"id":"p1","answers":[1]}],"disagreements":[],"summary":[{"text":"YOUR SENTENCE","cites":["p1"]}]}`;

/** Given the ids and numbers, a server that enforces the format keeps a small model from making up others. */
function schemaFor(ids: string[], questions: number) {
  const answers = z.array(z.int().meta({ minimum: 1, maximum: questions })).meta({ maxItems: questions });
  const answersOne = (pick: { id: string; answers: number[] }): boolean =>
    ids.includes(pick.id) && pick.answers.some((number) => number >= 1 && number <= questions);
  return z
    .object({
      picks: z.array(z.object({ id: z.string().meta({ enum: ids }), answers })).meta({ maxItems: MOST_PICKS }),
      disagreements: z.array(claimSchema).meta({ maxItems: 2 }),
      summary: z.array(claimSchema).meta({ maxItems: MOST_SENTENCES }),
    })
    .refine(
      ({ picks }) => picks.length === 0 || picks.some(answersOne),
      "No pick has a passage's id and the number of a question that it answers.",
    );
}

/** A sentence that the model wrote and code has checked, with what it cites. */
export interface Statement<Cited> {
  text: string;
  cites: Cited[];
}

export interface Judgement {
  /** What the model picked or cited. `answers` are from `questions`. */
  picks: { offer: Offer; answers: string[] }[];
  questions: string[];
  summary: Statement<Offer>[];
  disagreements: Statement<Offer>[];
  /** How many of its sentences failed the check. */
  dropped: number;
}

function shown(id: string, { source, heading, text, block }: Offer): string {
  const place = clip([...new Set([clip(titleOf(source), 60), withoutLinks(heading)])].filter(Boolean).join(" > "), 100);
  const attributes = { id, source: place, ...(source.marked && { preferred: "yes" }) };
  return delimited(
    "passage",
    attributes,
    block.kind === "code" ? text : withoutLinks(block.kind === "table" ? `${block.opener}\n${text}` : text),
  );
}

export async function judgeSection(
  folder: Folder,
  section: Section,
  offers: Offer[],
  context: Context,
): Promise<Judgement | undefined> {
  const wanted = [section.questions ?? [], section.points, [section.topic]].find(({ length }) => length > 0) ?? [];
  const questions = wanted.slice(0, MOST_ASKED);
  const head = [
    `Section: ${section.topic}`,
    "Questions:",
    ...questions.map((question, at) => `${at + 1}. ${clip(question, 300)}`),
  ].join("\n");
  const all = offers.map((offer, at) => ({ id: `p${at + 1}`, offer, text: shown(`p${at + 1}`, offer) }));
  let offered = new Map<string, Offer>();

  const reply = await consult(folder, context, {
    step: "synthesis",
    instructions: INSTRUCTIONS,
    prompt(tokens) {
      const those = fitting(all, tokens - head.length / 4, ({ text }) => text);
      offered = new Map(those.map(({ id, offer }) => [id, offer]));
      // The questions come last, where a small model still has them in mind.
      return [...those.map(({ text }) => text), "", head].join("\n");
    },
    promptTokens: Math.max(LEAST_TOKENS, TOKENS_FOR_A_QUESTION * questions.length),
    replyTokens: 900,
    schema: () => schemaFor([...offered.keys()], questions.length),
  });
  if (!reply) return undefined;

  const texts = new Map(
    [...offered].map(([id, { text, block }]) => [id, block.kind === "table" ? `${block.opener}\n${text}` : text]),
  );
  const resolved = ({ text, cites }: Claim): Statement<Offer> => ({
    text,
    cites: cites.flatMap((id) => offered.get(id) ?? []),
  });
  const checked = {
    summary: checkClaims(reply.summary, texts),
    disagreements: checkClaims(reply.disagreements, texts),
  };
  const summary = checked.summary.kept.slice(0, MOST_SENTENCES).map(resolved);
  const disputes = checked.disagreements.kept.slice(0, MOST_SENTENCES).map(resolved);
  // It takes two sources to disagree.
  const disagreements = disputes.filter(({ cites }) => new Set(cites.map(({ source }) => source)).size > 1);

  const picks = new Map<Offer, Set<string>>();
  for (const { id, answers } of reply.picks) {
    const offer = offered.get(id);
    if (offer && picks.size < MOST_PICKS)
      picks.set(
        offer,
        new Set([...(picks.get(offer) ?? []), ...answers.flatMap((number) => questions[number - 1] ?? [])]),
      );
  }
  for (const offer of [...summary, ...disagreements].flatMap(({ cites }) => cites)) picks.getOrInsert(offer, new Set());
  return {
    picks: [...picks].map(([offer, answers]) => ({ offer, answers: [...answers] })),
    questions,
    summary,
    disagreements,
    dropped: checked.summary.dropped + checked.disagreements.dropped + disputes.length - disagreements.length,
  };
}
