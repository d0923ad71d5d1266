import type { Settings } from "../../config/settings.ts";
import { count } from "../../core/text.ts";
import type { Answer } from "../../knowledge/answer.ts";
import type { SearchHit } from "../../knowledge/knowledge-base.ts";
import { Meter } from "../../models/meter.ts";
import { modelFor } from "../../models/providers.ts";
import { EXIT, interruption } from "../exit.ts";
import { hitsAsText, type QueryFlags, withKnowledge } from "../knowledge.ts";
import { settleModel } from "../models.ts";
import { note, print, printJson } from "../output.ts";
import { settingsFrom } from "../settings.ts";

const PASSAGES_FOR_A_MODEL = 8;
const DOES_NOT_TELL = "The folder does not tell.";

interface AskFlags extends QueryFlags {
  model?: string;
}

async function consult(
  settings: Settings,
  id: string,
  meter: Meter,
  question: string,
  hits: SearchHit[],
  signal: AbortSignal,
): Promise<Answer> {
  const [{ Model }, { answerFrom }] = await Promise.all([
    import("../../models/model.ts"),
    import("../../knowledge/answer.ts"),
  ]);
  return answerFrom(new Model(settings, id, meter), question, hits, signal);
}

export async function run(folder: string, words: string[], flags: AskFlags): Promise<number> {
  const question = words.join(" ");
  const settings = await settingsFrom(flags, { model: flags.model, budgetUsd: flags.budget });
  await settleModel(settings);
  const model = modelFor(settings);
  const signal = interruption();
  const options = { limit: flags.limit ?? (model ? PASSAGES_FOR_A_MODEL : undefined), path: flags.path, signal };
  const passages = await withKnowledge(folder, settings, (base) => base.search(question, options));

  const meter = new Meter(settings.budgetUsd);
  const { sentences, dropped } =
    model && passages.length > 0
      ? await consult(settings, model, meter, question, passages, signal)
      : { sentences: [], dropped: 0 };
  const answer = sentences.map(({ text, cites }) => `${text} [${cites.join(", ")}]`).join(" ");
  const cited = passages.filter(({ id }) => sentences.some(({ cites }) => cites.includes(id)));
  if (dropped > 0) note(`Dropped ${count(dropped, "sentence")} that the passages do not bear out.`);

  if (flags.json)
    printJson({
      answer: answer || null,
      citations: cited.map(({ id }) => id),
      sentences,
      dropped,
      passages,
      usage: meter.usage(),
    });
  else if (answer)
    print([answer, "", ...cited.map(({ id, path, heading }) => `[${id}] ${path}: ${heading}`)].join("\n"));
  else print(model || passages.length === 0 ? DOES_NOT_TELL : hitsAsText(passages, question));
  return EXIT.done;
}
