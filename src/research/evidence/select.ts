// Gives each section its quotes: those that a model picked, or else the best that retrieval found.

import { readingOf } from "../../knowledge/reading.ts";
import type { Match } from "../../knowledge/relevance.ts";
import { isFrame, type Section } from "../brief/outline.ts";
import type { ReadSource } from "../folder/source.ts";
import type { Offer as Picked } from "../model/offers.ts";
import type { Judgement, Statement } from "../model/synthesis.ts";
import { type Excerpt, excerptsOf, isSignpost } from "./excerpts.ts";
import { type Need, SOLID_FIT } from "./needs.ts";
import { type Quote, Quoted } from "./quoted.ts";
import { isMoreThanAMention } from "./support.ts";

/** A section is filled up to this many quotes where there are that many. Each of its points gets one regardless. */
const ENOUGH_QUOTES = 5;

/** A question about an amount, or a short title that names one. */
const ASKS_FOR_A_FIGURE = /\bhow (much|many|long|often|big)\b|^(\S+ ){0,3}(costs?|prices?|savings|size|statistics)\b/i;
const GIVES_A_FIGURE = /[$€£¥]\s?\d|\d\s?(%|€|percent|per cent|[KMB]\b|thousand|million|billion)|\d,\d{3}/;

export interface Evidence {
  section: Section;
  quotes: Quote[];
  gaps: string[];
  /** Other sections that hold the only evidence for one of its points, as no quote is given twice. */
  seeAlso: Section[];
  /** Where a model chose the quotes. */
  byModel?: { questions: string[]; summary: Statement<Quote>[]; disagreements: Statement<Quote>[]; dropped: number };
}

interface Offer {
  need: Need;
  match: Match;
  source: ReadSource;
  /** The need asks how much, and the passage's best excerpt says. */
  hasFigure: boolean;
}

/** Sources that the brief marks out come first, and snippets last. */
export function standing({ marked, group }: ReadSource): number {
  return marked ? 2 : group === "snippet" ? 0 : 1;
}

function excerptsIn({ need, match, source }: Omit<Offer, "hasFigure">): Excerpt[] {
  return excerptsOf(match.passage, need.question, { wholeBlocks: source.document.kind === "transcript" });
}

function offerOf(need: Need, match: Match, source: ReadSource): Offer {
  const [best] = ASKS_FOR_A_FIGURE.test(need.text) ? excerptsIn({ need, match, source }) : [];
  return { need, match, source, hasFigure: GIVES_A_FIGURE.test(best?.text ?? "") };
}

/** A marked source does not go ahead with a passage that barely fits, where another has one that fits well. */
function standingOf({ need, match, source }: Offer): number {
  const isOutdone = match.fit < SOLID_FIT && need.matches.some(({ fit }) => fit >= SOLID_FIT);
  return isOutdone ? Math.min(1, standing(source)) : standing(source);
}

function byPromise(a: Offer, b: Offer): number {
  return standingOf(b) - standingOf(a) || Number(b.hasFigure) - Number(a.hasFigure);
}

/** A quote that no point depends on must speak to its need by itself, and not only lie in a passage that does. */
function isWorthAdding({ need, match }: Offer, excerpt: Excerpt): boolean {
  const text = `${excerpt.block.opener ?? ""} ${excerpt.text}`;
  const { title, headings } = match.passage;
  return (
    !isSignpost(excerpt) && isMoreThanAMention(need.question, readingOf(text, [title, ...headings].join(" ")), headings)
  );
}

/** A passage that another section has quoted already is cited there, and not repeated. */
function adopt({ picks, questions, summary, disagreements, dropped }: Judgement, into: Evidence, quoted: Quoted): void {
  const { section } = into;
  const asQuote = (offer: Picked, answers: string[] = []): Quote => ({ ...offer, section, answers });
  for (const { offer, answers } of picks) {
    const holder = quoted.holderOf(offer.source, offer);
    if (holder && holder.section !== section && !into.seeAlso.includes(holder.section))
      into.seeAlso.push(holder.section);
    if (holder) continue;
    const quote = asQuote(offer, answers);
    quoted.add(quote);
    into.quotes.push(quote);
  }
  const cited = ({ text, cites }: Statement<Picked>): Statement<Quote> => ({
    text,
    cites: cites.map((offer) => asQuote(offer)),
  });
  into.gaps = questions.filter((question) => !picks.some(({ answers }) => answers.includes(question)));
  into.byModel = { questions, summary: summary.map(cited), disagreements: disagreements.map(cited), dropped };
}

export function selectEvidence(all: Need[], sources: ReadSource[], judged: Map<Section, Judgement>): Evidence[] {
  // A model is asked only so many questions for one section. Retrieval answers the rest.
  const needs = all.filter(({ section, text, required }) => {
    const asked = judged.get(section)?.questions;
    return !asked || (required && !asked.includes(text));
  });
  const byId = new Map(sources.map((source) => [source.id, source]));
  const quoted = new Quoted();
  const evidence = new Map<Section, Evidence>(
    all.map(({ section }) => [section, { section, quotes: [], gaps: [], seeAlso: [] }]),
  );

  const offers = new Map(
    needs.map((need) => {
      const found = need.matches.flatMap((match) => {
        const source = byId.get(match.passage.document);
        return source ? offerOf(need, match, source) : [];
      });
      return [need, found.sort(byPromise)];
    }),
  );

  const bySection = Map.groupBy(needs, ({ section }) => section);
  const standings = new Map<Quote, number>();
  function take(offer: Offer, excerpt: Excerpt): void {
    const { need, source } = offer;
    const quote = { ...excerpt, source, section: need.section, answers: [need.text] };
    quoted.add(quote);
    standings.set(quote, standingOf(offer));
    evidence.get(need.section)?.quotes.push(quote);
  }

  /** Gives a need its best quote, unless its section has that quote already. */
  function serve(need: Need, into: Evidence): void {
    let elsewhere: Section | undefined;
    for (const offer of offers.get(need) ?? []) {
      for (const excerpt of excerptsIn(offer)) {
        const holder = quoted.holderOf(offer.source, excerpt);
        if (holder && holder.section !== need.section) {
          elsewhere ??= holder.section;
          continue;
        }
        if (holder) holder.answers.push(need.text);
        else if (need.required || isWorthAdding(offer, excerpt)) take(offer, excerpt);
        else break;
        return;
      }
    }
    if (!elsewhere && need.required) into.gaps.push(need.text);
    else if (elsewhere && !into.seeAlso.includes(elsewhere)) into.seeAlso.push(elsewhere);
  }

  /** Adds the next best passages: first one from each source not yet heard, then any. */
  function fill({ section, quotes }: Evidence): void {
    const rest = (bySection.get(section) ?? [])
      .flatMap((need) => offers.get(need) ?? [])
      .sort((a, b) => byPromise(a, b) || b.match.fit - a.match.fit);
    const isNew = ({ source }: Offer): boolean => !quotes.some((quote) => quote.source === source);
    const isUnquoted = ({ source, match: { passage } }: Offer): boolean =>
      !quotes.some((quote) => quote.source === source && quote.start >= passage.start && quote.start < passage.end);
    for (const wanted of [isNew, isUnquoted]) {
      for (const offer of rest) {
        const needsAnotherVoice = wanted === isNew && new Set(quotes.map(({ source }) => source)).size < 2;
        if (quotes.length >= ENOUGH_QUOTES && !needsAnotherVoice) return;
        const [best] = wanted(offer) ? excerptsIn(offer) : [];
        if (best && isWorthAdding(offer, best) && !quoted.holderOf(offer.source, best)) take(offer, best);
      }
    }
  }

  for (const into of evidence.values()) {
    const judgement = judged.get(into.section);
    if (judgement) adopt(judgement, into, quoted);
  }
  // Where two sections want one sentence, the one that it fits best gets it. An introduction takes what is left.
  const claim = (need: Need): number => (need.section.topic ? (need.matches[0]?.fit ?? 0) : 0);
  for (const need of needs.toSorted((a, b) => claim(b) - claim(a))) {
    const into = evidence.get(need.section);
    if (into) serve(need, into);
  }
  const order = new Map(needs.map((need, at) => [`${need.section.title}\n${need.text}`, at]));
  for (const one of evidence.values()) {
    const place = (text = ""): number => order.get(`${one.section.title}\n${text}`) ?? 0;
    one.gaps.sort((a, b) => place(a) - place(b));
    one.quotes.sort((a, b) => place(a.answers[0]) - place(b.answers[0]));
    const { topic } = one.section;
    if (topic && !one.byModel && !isFrame(one.section)) fill(one);
    if (topic && !one.byModel && one.quotes.length + one.seeAlso.length === 0 && !one.gaps.includes(topic))
      one.gaps.unshift(topic);
    const rank = (quote: Quote): number => standings.get(quote) ?? standing(quote.source);
    one.quotes.sort((a, b) => rank(b) - rank(a));
  }
  return [...evidence.values()].filter(({ section, quotes }) => section.topic || quotes.length > 0);
}
