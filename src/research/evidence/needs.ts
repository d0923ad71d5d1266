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
export interface Need {
  section: Section;
  text: string;
  question: Question;
  /** The passages that come nearest, best first. */
  candidates: Match[];
  /** Those of them that speak to it. */
  matches: Match[];
  /** Whether it is a gap if nothing does. Only the finest account of a section can be, and nothing in a bare introduction. */
  required: boolean;
}

export function needsOf(sections: Section[], relevance: Relevance): Need[] {
  function need(section: Section, text: string, setting: string, required: boolean): Need {
    const question = relevance.question(subjectWords(text).join(" ") || text, subjectWords(setting).join(" "));
    const candidates = relevance
      .matches(question, CANDIDATES)
      .filter(({ headings }) => !APPARATUS.test(headings.at(-1) ?? ""));
    const fitting = candidates.filter(
      (match) => match.fit >= 1 && isMoreThanAMention(question, match.text, match.headings, match.title),
    );
    const headed = candidates.filter((match) => isHeadedBy(question, match.headings.at(-1) ?? ""));
    const best = Math.max(...fitting.map(({ score }) => score));
    const matches = [
      ...new Set([...headed, ...fitting.filter(({ score, fit }) => fit >= SOLID_FIT || score >= NEAR_THE_BEST * best)]),
    ];
    return { section, text, question, candidates, matches, required };
  }

  return sections.flatMap((section) => {
    const { topic, points, questions = [] } = section;
    const ofPoints = points.map((point) => need(section, point, topic, topic !== "" && questions.length === 0));
    const ofQuestions = questions.map((question) => need(section, question, "", true));
    return topic
      ? [need(section, topic, "", points.length + questions.length === 0), ...ofQuestions, ...ofPoints]
      : ofPoints;
  });
}

export function isGap({ required, matches }: Need): boolean {
  return required && matches.length === 0;
}
