import { estimateTokenCount } from "tokenx";
import { writeStored } from "../../core/stored.ts";
import { count } from "../../core/text.ts";
import type { Context } from "../../core/tool.ts";
import { bareOpener } from "../../knowledge/blocks.ts";
import { modelFor } from "../../models/providers.ts";
import type { Section } from "../brief/outline.ts";
import { type Need, needsOf } from "../evidence/needs.ts";
import type { Quote } from "../evidence/quoted.ts";
import { type Evidence, selectEvidence } from "../evidence/select.ts";
import { FINDINGS, FINDINGS_FILE, type Findings } from "../findings.ts";
import type { Folder } from "../folder/folder.ts";
import { allSources, citations } from "../folder/inventory.ts";
import { isRead, type ReadSource, type Source, storedFile } from "../folder/source.ts";
import { usesModel } from "../model/consult.ts";
import { offersFor } from "../model/offers.ts";
import { plannedSections } from "../model/questions.ts";
import { type Judgement, judgeSection, type Statement } from "../model/synthesis.ts";
import { REPORT_MARK, RESULT_FILE } from "../names.ts";
import { evidenceSections, type Numbers } from "../report/evidence.ts";
import { fullTexts } from "../report/full-texts.ts";
import { literal } from "../report/inert.ts";
import { legend, overview } from "../report/overview.ts";
import { placeOf } from "../report/places.ts";
import { saveReport } from "../report/save.ts";
import { sourceList } from "../report/source-list.ts";
import { DEFAULT_MAX_TOKENS, HOW_TO_SEARCH, providerOf } from "../setup.ts";
import { done, failed, type Summary } from "../summary.ts";

export interface Written extends Summary {
  file: string;
  /** Where an edited research.md was saved. */
  backup?: string;
  sections: { title: string; quotes: number; gaps: number }[];
}

function quoteData(quote: Quote): Findings["sections"][number]["quotes"][number] {
  const { label, link, storedLine } = placeOf(quote);
  return {
    text: quote.text,
    opener: bareOpener(quote.block),
    source: quote.source.id,
    link,
    place: label || undefined,
    line: storedLine,
    answers: quote.answers,
  };
}

function statementData({ text, cites }: Statement<Quote>): Statement<ReturnType<typeof quoteData>> {
  return { text, cites: cites.map(quoteData) };
}

function findingsOf(sources: Source[], evidence: Evidence[], numbers: Numbers): Findings {
  return {
    sources: sources.map((source) => {
      const { id, origin, status } = source;
      if (status === "failed") return { id, origin, status, reason: source.reason };
      const snippet = source.group === "snippet" || undefined;
      return {
        id,
        origin,
        status,
        reason: source.stale,
        file: storedFile(id),
        number: numbers.get(source),
        title: source.document.title,
        snippet,
      };
    }),
    sections: evidence.map(({ section, quotes, gaps, byModel }) => ({
      title: section.title,
      quotes: quotes.map(quoteData),
      gaps,
      questions: section.questions,
      summary: byModel?.summary.map(statementData),
      disagreements: byModel?.disagreements.map(statementData),
    })),
  };
}

/** All the sections are put to the model side by side. */
async function judgeAll(
  folder: Folder,
  needs: Need[],
  sources: ReadSource[],
  context: Context,
): Promise<Map<Section, Judgement>> {
  const judged = new Map<Section, Judgement>();
  if (!usesModel(folder, "synthesis")) return judged;
  const byId = new Map(sources.map((source) => [source.id, source]));
  const sections = [...Map.groupBy(needs, ({ section }) => section)].filter(([{ topic }]) => topic);
  const calls = sections.map(async ([section, own]) => {
    const offers = offersFor(own, byId);
    const event = { type: "item", item: section.title, total: sections.length } as const;
    context.emit({ ...event, status: "started" });
    const judgement = offers.length > 0 ? await judgeSection(folder, section, offers, context) : undefined;
    if (judgement) judged.set(section, judgement);
    context.emit({
      ...event,
      status: judgement ? "done" : "skipped",
      detail: judgement ? `${judgement.picks.length} picked by the model` : "by retrieval alone",
    });
  });
  await Promise.allSettled(calls);
  await Promise.all(calls);
  return judged;
}

/** For each source that repeats an earlier one, as a link does that redirects to another, the earlier one's number. */
function originalsOf(sources: ReadSource[]): Numbers {
  const firsts = new Map<string, number>();
  const originals: Numbers = new Map();
  for (const [at, source] of sources.entries()) {
    const first = firsts.getOrInsert(source.document.hash, at);
    if (first < at) originals.set(source, first + 1);
  }
  return originals;
}

export async function writeReport(folder: Folder, context: Context): Promise<Written> {
  const { brief, setup } = folder;
  const sources = await allSources(folder);
  const read = sources.filter(isRead);
  const failures = sources.flatMap((source) =>
    source.status === "failed" ? { item: source.origin, reason: source.reason } : [],
  );
  if (read.length === 0) {
    const { searches } = folder.searches.state;
    const unanswered = searches.flatMap(({ query, error }) => (error ? { item: query, reason: error } : []));
    const search =
      unanswered.length > 0 && unanswered.length === searches.length ? "every search failed" : "search has found none";
    const cause = sources.length > 0 ? "No source could be read" : `The brief names no sources, and ${search}`;
    const advice = sources.length === 0 && !providerOf(setup.settings) ? ` ${HOW_TO_SEARCH}` : "";
    throw failed(`${cause}, so ${RESULT_FILE} was not written.${advice}`, [...failures, ...unanswered]);
  }
  for (const { id, group, document } of read) {
    if (group === "snippet" && folder.store.get(id).document?.hash !== document.hash)
      folder.store.put(id, { document });
  }

  const sections = await plannedSections(folder, context);
  const numbers: Numbers = new Map(read.map((source, at) => [source, at + 1]));
  const originals = originalsOf(read);
  const distinct = read.filter((source) => !originals.has(source));
  const needs = folder.over(distinct, (relevance) => needsOf(sections, relevance, citations(folder)));
  const texts = distinct.map((source) => ({
    source,
    number: numbers.get(source) ?? 0,
    passages: folder.index.passages(source.id),
  }));
  const evidence = selectEvidence(needs, distinct, await judgeAll(folder, needs, distinct, context));
  const quotes = evidence.flatMap((one) => one.quotes);
  const front = [
    `# Research${brief.title ? `: ${literal(brief.title)}` : ""}`,
    REPORT_MARK,
    legend(evidence, modelFor(setup.settings, "synthesis")),
    overview(sources, folder.searches.inOrder(), folder.fallbacks, evidence, numbers),
    evidenceSections(evidence, numbers),
    sourceList(read, originals),
  ].join("\n\n");
  const budget = (setup.maxTokens ?? DEFAULT_MAX_TOKENS) - estimateTokenCount(front);
  const saved = saveReport(folder, `${front}\n\n${fullTexts(texts, needs, quotes, budget)}\n`);
  writeStored(folder.stateFile(FINDINGS_FILE), FINDINGS, findingsOf(sources, evidence, numbers));

  const gaps = count(evidence.flatMap((one) => one.gaps).length, "gap");
  const kept = saved.backup
    ? ` The ${RESULT_FILE} that was there was not as Nova wrote it, and is saved as ${saved.backup}.`
    : "";
  return {
    ...done(
      `Wrote ${count(quotes.length, "quote")} and ${gaps} from ${count(read.length, "source")}.${kept}`,
      failures,
    ),
    ...saved,
    sections: evidence.map((one) => ({ title: one.section.title, quotes: one.quotes.length, gaps: one.gaps.length })),
  };
}
