import type { Match, Question, Relevance } from "../../knowledge/relevance.ts";
import { subjectWords } from "../brief/directions.ts";
import type { Section } from "../brief/outline.ts";
import { isHeadedBy, isMoreThanAMention } from "./support.ts";

const CANDIDATES = 30;
/** A passage that fits less well than this is padding where it has under this share of the best one's score. */
export const SOLID_FIT = 1.2;
const NEAR_THE_BEST = 0.55;
/** Lists of other works match many questions and answer none. */
const APPARATUS =
  /^[\d.\s]*(references|bibliography|works cited|see also|further reading|external links|(table of )?contents|tree|acknowledge?ments?)$/i;

/** One thing that a section wants evidence for: its topic, one of its points, or a model's question. */
export interface Want {
  section: Section;
  text: string;
  question: Question;
  /** Whether it is a gap if nothing speaks to it. Only the finest account of a section can be, and nothing in a bare introduction. */
  required: boolean;
  /** The ids of the sources that the brief cites for it. */
  cited: string[];
}

/** A want, with what the sources have for it. */
export interface Need extends Want {
  /** The passages that come nearest, best first. */
  candidates: Match[];
  /** Those of them that speak to it. */
  matches: Match[];
}

/** Each step asks for the same wants, and a section's topic comes with each of its points. */
const subjects = new WeakMap<string[], Map<string, string>>();

type Citations = (point: string) => string[];

export function wantsOf(sections: Section[], relevance: Relevance, citations: Citations): Want[] {
  return sections.flatMap((section) => {
    const { topic, points, questions = [] } = section;
    const known = subjects.getOrInsert(points, new Map());
    const subjectOf = (text: string): string => known.getOrInsertComputed(text, () => subjectWords(text).join(" "));
    function want(text: string, setting: string, required: boolean, cited: string[] = []): Want {
      return {
        section,
        text,
        question: relevance.question(subjectOf(text) || text, subjectOf(setting)),
        required,
        cited,
      };
    }

    const ofPoints = points.map((point) =>
      want(point, topic, topic !== "" && questions.length === 0, citations(point)),
    );
    const ofQuestions = questions.map((question) => want(question, "", true));
    return topic ? [want(topic, "", points.length + questions.length === 0), ...ofQuestions, ...ofPoints] : ofPoints;
  });
}

const isContent = ({ passage }: Match): boolean => !APPARATUS.test(passage.headings.at(-1) ?? "");

function fits(question: Question, { fit, reading, passage }: Match): boolean {
  return fit >= 1 && isMoreThanAMention(question, reading, passage.headings);
}

/** The writer has said that this source bears on the point, so it need not have the words of the section's title. */
function isCitedFor({ cited, question: { terms, weights } }: Want, { passage, reading }: Match): boolean {
  if (!cited.includes(passage.document)) return false;
  const weightOf = (some: string[]): number => some.reduce((total, term) => total + (weights.get(term) ?? 0), 0);
  return weightOf(terms.filter((term) => reading.has(term))) > weightOf(terms) / 2;
}

export function needsOf(sections: Section[], relevance: Relevance, citations: Citations): Need[] {
  return wantsOf(sections, relevance, citations).map((want) => {
    const { question } = want;
    const candidates = [...relevance.matches(question, CANDIDATES)].filter(isContent);
    const fitting = candidates.filter((match) => fits(question, match));
    const cited = candidates.filter((match) => isCitedFor(want, match)).slice(0, 1);
    const headed = candidates.filter((match) => isHeadedBy(question, match));
    const best = Math.max(...fitting.map(({ score }) => score));
    const matches = [
      ...new Set([
        ...cited,
        ...headed,
        ...fitting.filter(({ score, fit }) => fit >= SOLID_FIT || score >= NEAR_THE_BEST * best),
      ]),
    ];
    return { ...want, candidates, matches };
  });
}

/** It looks no further than the first passage that speaks to the want. `counts` picks the sources that may. */
export function isGap(want: Want, relevance: Relevance, counts = (_id: string) => true): boolean {
  const { required, question } = want;
  if (!required) return false;
  for (const match of relevance.matches(question, CANDIDATES)) {
    if (!counts(match.passage.document) || !isContent(match)) continue;
    if (fits(question, match) || isHeadedBy(question, match) || isCitedFor(want, match)) return false;
  }
  return true;
}
