import type { Match, Question, Relevance } from "../../knowledge/relevance.ts";
import type { Section } from "../brief/outline.ts";
import { subjectWords } from "../brief/roles.ts";

const CANDIDATES = 30;
/** Lists of other works match many questions and answer none. */
const APPARATUS =
  /^[\d.\s]*(references|bibliography|works cited|see also|further reading|external links|(table of )?contents|tree|acknowledge?ments?)$/i;

/** One thing that a section wants evidence for: its topic, or one of its points. */
export interface Need {
  section: Section;
  text: string;
  question: Question;
  /** The passages that come nearest, best first. */
  candidates: Match[];
  /** Those of them that speak to it. */
  matches: Match[];
  /** Whether it is a gap if nothing does. A topic that has points is not, nor is anything in a bare introduction. */
  required: boolean;
}

export function needsOf(sections: Section[], relevance: Relevance): Need[] {
  function need(section: Section, text: string, setting: string, required: boolean): Need {
    const question = relevance.question(subjectWords(text).join(" ") || text, subjectWords(setting).join(" "));
    const candidates = relevance
      .matches(question, CANDIDATES)
      .filter(({ headings }) => !APPARATUS.test(headings.at(-1) ?? ""));
    return { section, text, question, candidates, matches: candidates.filter(({ fit }) => fit >= 1), required };
  }

  return sections.flatMap((section) => {
    const { topic, points } = section;
    const ofPoints = points.map((point) => need(section, point, topic, topic !== ""));
    return topic ? [need(section, topic, "", points.length === 0), ...ofPoints] : ofPoints;
  });
}

export function isGap({ required, matches }: Need): boolean {
  return required && matches.length === 0;
}
