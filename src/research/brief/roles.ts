// Tells the parts of a brief that name a topic from those that speak to the writer. A title is taken for the latter
// only if every word of it is a writer's word, so "Sources of error" and "Tone mapping" remain topics.
import { queryTerms, wordsOf } from "../../knowledge/terms.ts";

/** `frame` is a bare introduction or conclusion; `marked` is a list of the sources that rank first. */
export type Role = "topic" | "outline" | "frame" | "directions" | "sources" | "marked";

const set = (words: string): Set<string> => new Set(words.split(/\s+/));

const SOURCES = set(`source reference link bibliography reading resource citation url file material attachment video
  paper repository repositories repo cited quellen fuentes références referencias 参考文献`);
const MARKED = set("golden gold primary key main priority preferred essential required core top important");
const OUTLINE = set("outline contents toc agenda topic question section chapter cover gliederung esquema 目次");
const FRAME = set(`introduction intro conclusion summary recap wrap wrapping closing opening takeaway outro hook tldr
  tl abstract preface thoughts overview einleitung fazit introducción conclusión`);
const DIRECTIONS = set(`audience reader readership tone voice style length word format formatting context background
  goal objective purpose aim scope instruction direction guideline brief note requirement constraint deadline due seo
  keyword deliverable narrative flow anchoring achoring prerequisite view perspective ratio lesson course article
  planning share valuable persona author writer editor writing checklist transition dos todo title status date
  journey essay post piece report thesis angle cta`);
/** Words that may stand beside the above without making a title a topic. */
const NEUTRAL = set(`global general target intended expected estimated approximate total count minimum maximum max min
  additional extra optional useful helpful related relevant suggested recommended local external web youtube github
  list table structure point detail concept introduced previous future next final last first short quick key main
  theory practice educational think blog research want need know answer use include avoid consult working draft step
  remark guide rule code notebook example sample level background information info description plan write read
  document documentation docs time reading diagram image visual learning ahead looking`);

/** Verbs that ask the writer to treat a subject. They are not part of the subject. */
const TEACHING = set(`explain explaining describe describing discuss discussing cover covering mention introduce
  introducing show showing highlight highlighting summarize summarise illustrate emphasize emphasise clarify compare
  comparing contrast define demonstrate present walk talk outline explore exploring understand understanding`);
const WRITERS_WORDS = set(`section subsection paragraph lesson article essay chapter reader audience student writer
  tone jargon sentence bullet mermaid beginner prose`);
const MANNER = set(`short brief briefly concise simple simply clear clearly plain friendly casual formal informal
  conversational practical concrete engaging punchy technical professional neutral marketing hype voice style language
  diagram illustration screenshot analogy anecdote emoji humor humour hook recap summary heading cite citation focused
  person example`);
const FILLER = set(`give provide include add use using keep make sure start begin end finish close open write following
  detail overview note goal key point one two three four five couple several see look like such let quick quickly really
  actually way thing word approximately around roughly`);

const COMMAND =
  /^(keep|avoid|write|use|make|add|include|insert|assume|remember|stay|be|aim|end|open|close|start|begin|finish|target|cite|address|prefer|limit|stick|no)\b/i;
const ABOUT_THE_TEXT =
  /^(this|the|our|each) (section|lesson|article|post|piece|chapter|reader|audience|tone)s?\b|^readers\b|\b(should|must)\b/i;
const ALWAYS_A_DIRECTION =
  /^(do not|don['’]t|never|no need to) (cover|mention|discuss|go|get|dive|explain|include|repeat|introduce|talk|write|assume|spend)\b|^(transition|segue) (to|into|from|the reader)\b|\b(previous|next|future|earlier|later|upcoming|last) (lesson|section|chapter|article|post)s?\b/i;
const WORD_COUNT = /[~≈]?\b\d[\d,.]*k?(?:\s*(?:-|–|to)\s*\d[\d,.]*)?\+?[\s-]*words?\b/gi;

const has = (words: Set<string>, word: string): boolean => words.has(word) || words.has(word.replace(/s$/, ""));

function contentWords(text: string): string[] {
  return wordsOf(text)
    .filter((word) => queryTerms(word).length > 0)
    .map((word) => word.toLowerCase());
}

/** A title without its number and its length: "Section 2 - Schemas (300 words)" gives "Schemas". */
export function bareTitle(title: string): string {
  return withoutLength(title)
    .replace(
      /^(?:(?:section|chapter|part)\s+(?:\d+(?:\.\d+)*|[IVX]+)\b|\d+(?:\.\d+)*[.)](?=\s)|[IVX]+\.(?=\s))[\s:.)–—-]*/i,
      "",
    )
    .replace(/\s*[:：]$/, "");
}

export function withoutLength(text: string): string {
  const unlessLength = (aside: string): string => (aside.search(WORD_COUNT) < 0 ? aside : "");
  return text
    .replace(/ ?[([][^()[\]]{0,60}[)\]]/g, unlessLength)
    .replace(/ [–—-] (?:\w+ )?[~≈\d][^—]{1,20}$/, unlessLength);
}

export function roleOf(title: string): Role {
  const bare = bareTitle(title).replace(/\([^()]*\)/g, "");
  if (/\bmust[- ](read|use|cite)/i.test(bare) && bare.length < 30) return "marked";
  const words = contentWords(bare).filter((word) => !/^\d+$|^dr$/.test(word));
  const sets = [SOURCES, MARKED, OUTLINE, FRAME, DIRECTIONS, NEUTRAL];
  if (!words.every((word) => sets.some((known) => has(known, word)))) return "topic";
  const names = (known: Set<string>): boolean => words.some((word) => has(known, word));
  if (/\b(article|lesson|companion|accompanying|our|golden) (code|notebooks?)\b|^code$/i.test(bare)) return "marked";
  if (names(SOURCES) && !/\btime\b/i.test(bare)) return names(MARKED) ? "marked" : "sources";
  if (
    /\b(outline|contents)\b|^(\w+ )?(structure|plan)$|^(key|main) points$/i.test(bare) &&
    !/^(file|code|table) s/i.test(bare)
  )
    return "outline";
  if (names(FRAME) || /^(next steps|looking ahead|what['’]s next)\??$/i.test(bare)) return "frame";
  if (names(DIRECTIONS)) return "directions";
  return names(OUTLINE) ? "outline" : "topic";
}

/** The words that say what a sentence is about, as written and in order. */
export function subjectWords(text: string): string[] {
  const words = text
    .split(/[\s—]+/)
    .map((word) => word.replace(/^[^\p{L}\p{N}]+|(?<![^\p{L}\p{M}\p{N}+#])[^\p{L}\p{M}\p{N}+#]+$/gu, ""));
  const first = words.findIndex((word) => !/^(briefly|also|then|first|next|finally|we|will|should)$/i.test(word));
  return words.filter((word, at) => {
    const lower = word.toLowerCase();
    if (queryTerms(word).length === 0 || /^(e\.g|i\.e|examples?|briefly|readers?)$/.test(lower)) return false;
    return !(TEACHING.has(lower) && (at === first || /^(and|then|to|by|will|should|also)$/.test(words[at - 1] ?? "")));
  });
}

/** Whether a sentence only tells the writer how to write. */
export function isDirection(sentence: string): boolean {
  if (ALWAYS_A_DIRECTION.test(sentence)) return true;
  const words = contentWords(sentence.replace(WORD_COUNT, " "));
  const sets = [TEACHING, WRITERS_WORDS, MANNER, FILLER];
  const subject = words.filter((word) => !sets.some((known) => has(known, word)));
  if (subject.length === 0 || (subject.length <= 2 && sentence.search(WORD_COUNT) >= 0)) return true;
  if (subject.length >= 2 && words.some((word) => has(TEACHING, word))) return false;
  const names = (known: Set<string>): boolean => words.some((word) => has(known, word) && !/^examples?$/.test(word));
  if (COMMAND.test(sentence)) return names(WRITERS_WORDS) || names(MANNER);
  return ABOUT_THE_TEXT.test(sentence) && names(WRITERS_WORDS);
}

/** The role that a line gives itself by a label, as in "Audience: engineers", and the rest of the line. */
export function labelled(text: string): { role: Role; rest: string } {
  const [, label, rest] = /^([^:：]{1,40})(?::(?:\s+|$)|：)(.*)$/.exec(text) ?? [];
  const role = label ? roleOf(label) : "topic";
  return { role, rest: role === "topic" ? text : (rest ?? "") };
}
