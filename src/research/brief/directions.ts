// Tells what a sentence of a brief wants researched from what it only asks of the writer.
import { queryTerms } from "../../knowledge/terms.ts";
import {
  anyOf,
  contentWords,
  has,
  hasWordCount,
  type Words,
  withoutForeignFunctionWords,
  withoutWordCount,
  words,
} from "./vocabulary.ts";

/** Verbs that ask the writer to treat a subject. They are not part of the subject. */
const TEACHING = words(`explain explaining describe describing discuss discussing cover covering mention introduce
  introducing show showing highlight highlighting summarize summarise illustrate emphasize emphasise clarify compare
  comparing contrast define demonstrate present walk talk outline explore exploring understand understanding warn remind`);
const WRITERS_WORDS = words(`section subsection paragraph lesson article essay chapter reader audience student writer
  tone jargon sentence bullet mermaid beginner prose takeaway snippet headline subheading`);
const MANNER = words(`short brief briefly concise simple simply clear clearly plain friendly casual formal informal
  conversational practical concrete engaging punchy technical professional neutral marketing hype voice style language
  emoji humor humour hook heading cite citation focused person`);
/** What a writer makes, rather than finds. */
const DEVICES = words(`diagram illustration screenshot analogy anecdote recap summary story metaphor joke quote photo
  infographic callout sidebar`);
/** How writers phrase any point. In sources on one subject these are rarer than the subject's own words, and would outweigh them. */
const PHRASING = words(`want find happen happening difference give step-by-step instruction depth one many problem idea
  thing way important really actually exactly basic general main core concept use used using provided`);
/** Any other word that stands alone is a topic, such as "Hooks" or "Tables". */
const NO_TOPIC_ALONE = words("example overview note detail diagram screenshot analogy anecdote recap summary takeaway");
const FILLER =
  words(`give provide include add use using keep make sure start begin end finish close open write following
  detail overview note goal key point one two three four five couple several see look like such let quick quickly really
  actually way thing word approximately around roughly example please step notebook box table`);
const NOT_SUBJECTS = [TEACHING, WRITERS_WORDS, MANNER, DEVICES, FILLER];
/** Words that may come before a sentence's verb. */
const OPENERS = words("briefly also then first next finally we will should please");
const BEFORE_A_VERB = words("and then to by will should also");
const NO_SUBJECT = words("e.g i.e example briefly reader");

/** Verbs that open a command to the writer. */
const COMMANDS = words("keep avoid write assume remember stay be cite prefer stick");
/** These ask for a device ("Add a diagram of it") as often as for facts ("Give concrete figures for it"). */
const REQUESTS = words("add include insert provide give get");
/** These may open a topic as well: "Use of voice assistants", "Open source language models". */
const COMMANDS_OR_NOUNS = words("use make aim end open close start begin finish target address limit no wrap draw");
const AFTER_A_COMMAND = words("a an the it this that these our your each every some with by for on up off sure");

const FORBIDS = /^(do not|don['’]t|never|no need to) /;
const WRITING_VERB = /(cover|mention|discuss|go|get|dive|explain|include|repeat|introduce|talk|write|assume|spend)\b/;
const ALWAYS_A_DIRECTION = anyOf(
  new RegExp(FORBIDS.source + WRITING_VERB.source),
  /^(pros|cons|pros and cons):$/,
  /^(use|take|reuse|add|include|pick) [\w ,-]{1,40} from (the|our) (\w+ )?(research|sources?|notebook)\.?$/,
  /^keep (it|things) [\w ,-]{1,40}[.!]?$/,
  /^(transition|segue) (to|into|from|the reader)\b/,
  /^(end|close|finish) with an? (transition|call to action|question)\b/,
  /\b(under|at most|no more than) \d+ (lines|sentences|paragraphs|pages)\.?$/,
);
const OTHER_PART = /\b(previous|next|future|earlier|later|upcoming|last) (lesson|section|chapter|article|post)s?\b/i;
const NUMBERED_PART = /\b(in|from|to|see) (Section|Lesson|Chapter) \d/;
const ABOUT_THE_TEXT = anyOf(
  /^(this|the|our|each) (section|lesson|article|post|piece|chapter|reader|audience|tone)s?\b/,
  /^readers\b/,
  /\b(should|must)\b/,
);
/** What the reader is to feel is no subject, though what they are to understand is. */
const ABOUT_FEELINGS =
  /\b(readers?|audience|students?)\b.*\b(feel|feeling|walk away|come away)\b(?!.*\b(how|why|what)\b)/i;

/** Ways into a point that say nothing of its subject. */
const LEAD_INS = [
  /^(in|for) this (section|lesson|article|chapter|part),? /i,
  /^this (section|lesson|article|chapter|part) (will |should )?\w+ /i,
  /^(here,? )?(we|i) (want to|would like to|need to) /i,
  /^make (it )?(\w+ )?clear /i,
  /^(before|after) [^,]{1,60}, (we|i) (want to|will|should) /i,
  /^(pros?|cons?|pros and cons)(:| of) /i,
];
/** Why the point is made, which no source will say: "…, as this confuses many beginners". */
const REASON_FOR_THE_POINT =
  /,? (as|because|since|so that) (this|it|that|the readers?|readers|we|they) .*\b(readers?|beginners?|students?|audience|later)\b.*$/i;
const AROUND_A_WORD = /^[^\p{L}\p{N}]+|(?<![^\p{L}\p{M}\p{N}+#])[^\p{L}\p{M}\p{N}+#]+$/gu;

/** The words that say what a sentence is about, as written and in order. */
export function subjectWords(text: string): string[] {
  const subject = LEAD_INS.reduce((rest, leadIn) => rest.replace(leadIn, ""), text).replace(REASON_FOR_THE_POINT, "");
  const all = withoutForeignFunctionWords(subject.split(/[\s—]+/).map((word) => word.replace(AROUND_A_WORD, "")));
  const first = all.findIndex((word) => !OPENERS.has(word.toLowerCase()));
  const named = all.filter((word, at) => {
    const lower = word.toLowerCase();
    const isTeachingVerb = TEACHING.has(lower) && (at === first || BEFORE_A_VERB.has(all[at - 1] ?? ""));
    return queryTerms(word).length > 0 && !has(NO_SUBJECT, lower) && !isTeachingVerb;
  });
  const essential = named.filter((word) => !has(PHRASING, word.toLowerCase()));
  return essential.length >= 2 ? essential : named;
}

function moodOf(sentence: string): "command" | "request" | "other" {
  const all = sentence.toLowerCase().split(/[\s,]+/);
  const [verb = "", next = ""] = all.slice(all.findIndex((word) => !OPENERS.has(word)));
  if (REQUESTS.has(verb)) return "request";
  const readsAsVerb = [AFTER_A_COMMAND, MANNER, DEVICES].some((known) => has(known, next));
  return COMMANDS.has(verb) || (COMMANDS_OR_NOUNS.has(verb) && readsAsVerb) ? "command" : "other";
}

const pointsElsewhere = (text: string): boolean => OTHER_PART.test(text) || NUMBERED_PART.test(text);

/** "Building on the previous section, explain locks" asks for locks. */
export function withoutCrossReference(sentence: string): string {
  const [, opening = "", rest = ""] = /^([^,]+), (.+)$/.exec(sentence) ?? [];
  return pointsElsewhere(opening) && !ALWAYS_A_DIRECTION.test(opening) ? rest : sentence;
}

/** Whether a sentence only tells the writer how to write. */
export function isDirection(sentence: string): boolean {
  if (ALWAYS_A_DIRECTION.test(sentence) || ABOUT_FEELINGS.test(sentence) || OTHER_PART.test(sentence)) return true;
  const all = contentWords(withoutWordCount(sentence));
  const names = (known: Words): boolean => all.some((word) => has(known, word));
  if (all.length === 1 && !/\s/.test(sentence)) return names(NO_TOPIC_ALONE);
  const subject = all.filter((word) => !NOT_SUBJECTS.some((known) => has(known, word)));
  if (subject.length === 0 || (subject.length <= 2 && hasWordCount(sentence))) return true;
  if (subject.length >= 2 && names(TEACHING)) return false;
  const mood = moodOf(sentence);
  if (mood !== "other") return names(WRITERS_WORDS) || names(DEVICES) || (mood === "command" && names(MANNER));
  return ABOUT_THE_TEXT.test(sentence) && names(WRITERS_WORDS);
}
