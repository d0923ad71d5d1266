// Turns each section's title and points into the questions that its evidence should answer.
import * as z from "zod";
import { clip, oneLine } from "../../core/text.ts";
import type { Context } from "../../core/tool.ts";
import { holdsAddress } from "../../knowledge/claims.ts";
import { fitting } from "../../models/prompt.ts";
import type { Section } from "../brief/outline.ts";
import type { Folder } from "../folder/folder.ts";
import { consult, usesModel } from "./consult.ts";

const SECTIONS_PER_CALL = 10;
const MOST_QUESTIONS = 5;

const INSTRUCTIONS = `You plan research for a writer. For each section of the outline, write 2 to ${MOST_QUESTIONS} short questions that sources must answer for it to be written. Cover its points. Each question names its subject, so that it can be searched for alone. Ask about the subject, never about how to write. Use the outline's language.
Reply with JSON only: {"sections":[{"id":"s1","questions":["…"]}]}`;

/** Without the ids and the count, a small model skips sections. */
function schemaFor(ids: string[]) {
  const questions = z.array(z.string()).meta({ minItems: 1, maxItems: MOST_QUESTIONS });
  const sections = z
    .array(z.object({ id: z.string().meta({ enum: ids }), questions }))
    .meta({ minItems: ids.length, maxItems: ids.length });
  return z
    .object({ sections })
    .refine((reply) => reply.sections.some(({ id }) => ids.includes(id)), `The ids are ${ids.join(", ")}.`);
}

function described({ topic, points }: Section, at: number, tokens: number): string {
  const lines = points.map((point) => `- ${clip(point, 300)}`);
  return [`s${at + 1}: ${clip(topic, 300)}`, ...fitting(lines, tokens, (line) => line)].join("\n");
}

async function questionsFor(folder: Folder, batch: Section[], context: Context): Promise<[Section, string[]][]> {
  const subject = folder.brief.title ? `Subject: ${folder.brief.title}\n\n` : "";
  const prompt = (tokens: number): string =>
    subject + batch.map((section, at) => described(section, at, tokens / batch.length)).join("\n\n");
  const ids = batch.map((_, at) => `s${at + 1}`);
  const reply = await consult(folder, context, {
    step: "questions",
    instructions: INSTRUCTIONS,
    prompt,
    promptTokens: 5000,
    replyTokens: 200 + 130 * batch.length,
    schema: schemaFor(ids),
  });
  return batch.map((section, at) => {
    const written =
      reply?.sections.filter(({ id }) => id === ids[at]).flatMap(({ questions }) => questions.map(oneLine)) ?? [];
    const known = [subject, section.topic, ...section.points].join(" ");
    const usable = written.filter(
      (question) => /\p{L}/u.test(question) && question.length <= 300 && !holdsAddress(question, known),
    );
    return [section, [...new Set(usable)].slice(0, MOST_QUESTIONS)];
  });
}

/** The brief's sections, each with the model's questions where it gave any. */
export async function plannedSections(folder: Folder, context: Context): Promise<Section[]> {
  const { sections } = folder.brief;
  if (!usesModel(folder, "questions")) return sections;
  const topical = sections.filter(({ topic }) => topic);
  const batches = Array.from({ length: Math.ceil(topical.length / SECTIONS_PER_CALL) }, (_, at) =>
    topical.slice(at * SECTIONS_PER_CALL, (at + 1) * SECTIONS_PER_CALL),
  );
  // Several steps need the plan. It is asked for once, even where that fails.
  const { brief, plans } = folder;
  const questions =
    plans.get(brief) ??
    new Map((await Promise.all(batches.map((batch) => questionsFor(folder, batch, context)))).flat());
  plans.set(brief, questions);
  return sections.map((section) => ({ ...section, questions: questions.get(section) }));
}
