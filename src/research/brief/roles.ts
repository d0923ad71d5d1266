// Tells the parts of a brief that name a topic from those that speak to the writer. A title is taken for the latter
// only if every word of it is a writer's word, so "Sources of error" and "Tone mapping" remain topics.
import { anyOf, contentWords, has, type Words, withoutLength, words } from "./vocabulary.ts";

/** `frame` is a bare introduction or conclusion; `marked` is a list of the sources that rank first. */
export type Role = "topic" | "outline" | "frame" | "directions" | "sources" | "marked";

const SOURCES = words(`source reference link bibliography reading resource citation url file material attachment video
  paper repository repositories repo cited quellen fuentes références referencias literatur bibliographie fontes fonti 参考文献`);
const MARKED = words("golden gold primary key main priority preferred essential required core top important");
const OUTLINE = words(
  "outline contents toc agenda topic question section chapter cover gliederung esquema sommaire inhalt índice scaletta 目次",
);
const FRAME = words(`introduction intro conclusion summary recap wrap wrapping closing opening takeaway outro hook tldr
  tl abstract preface thoughts overview einleitung fazit introducción conclusión
  einführung zusammenfassung schluss introdução conclusão introduzione conclusione はじめに まとめ`);
const DIRECTIONS = words(`audience reader readership tone voice style length word format formatting context background
  goal objective purpose aim scope instruction direction guideline brief note requirement constraint deadline due seo
  keyword deliverable narrative flow anchoring achoring prerequisite view perspective ratio lesson course article
  planning share valuable persona author writer editor writing checklist transition dos todo title status date
  journey essay post piece report thesis angle cta
  hintergrund kontext zielgruppe länge umfang tonfall stil hinweise contexte longueur objectif consignes
  contexto audiencia público tono longitud extensión objetivo 背景 対象読者 文字数`);
/** Words that may stand beside the above without making a title a topic. */
const NEUTRAL =
  words(`competitor internal global general target intended expected estimated approximate total count minimum maximum max min
  additional extra optional useful helpful related relevant suggested recommended local external web youtube github
  list table structure point detail concept introduced previous future next final last first short quick key main
  theory practice educational think blog research want need know answer use include avoid consult working draft step
  remark guide rule code notebook example sample level background information info description plan write read
  document documentation docs time reading diagram image visual learning ahead looking`);

/** Alone and in the plural these are subjects: a piece has one hook and one format, but may be about several. */
const TOPIC_IN_THE_PLURAL = words(`hooks formats views scopes styles dates titles posts tones voices flows ratios angles
  contexts editors reports openings abstracts`);
const ALL = [SOURCES, MARKED, OUTLINE, FRAME, DIRECTIONS, NEUTRAL];

const NAMED_NUMBER = /(?:section|chapter|part)\s+(?:\d+(?:\.\d+)*|[IVX]+)\b/;
const PLAIN_NUMBER = /(?:\d+(?:\.\d+)*[.)]|[IVX]+\.)(?=\s)/;
const LEADING_NUMBER = new RegExp(`^(?:${NAMED_NUMBER.source}|${PLAIN_NUMBER.source})[\\s:.)–—-]*`, "i");

const MUST_READ = /\bmust[- ](read|use|cite)/i;
const OWN_CODE = anyOf(/\b(article|lesson|companion|accompanying|our|golden) (code|notebooks?)\b/, /^code$/);
const NAMES_AN_OUTLINE = anyOf(/\b(outline|contents)\b/, /^(\w+ )?(structure|plan)$/, /^(key|main) points$/);
const STRUCTURE_AS_A_TOPIC = /^(file|code|table) structure/i;
/** Titles for the writer that are made of words which, alone, could name a topic. */
const FOR_THE_WRITER = anyOf(
  /^(things|what|words|topics) to avoid$/,
  /^do['’]?s (and|&) don['’]?ts$/,
  /^(calls? to action|meta (description|title)|search intent|key messages?|brand voice)$/,
  /^about (us|the (company|client|brand))$/,
);
const LOOKS_AHEAD = /^(next steps|looking ahead|what['’]s next)\??$/i;
/** A label, and the rest of its line. The colon in "10:30" or in an address ends no label. */
const LABEL = /^([^:：]{1,40})(?::(?:\s+|$)|：)(.*)$/;

/** A title without its number and its length: "Section 2 - Schemas (300 words)" gives "Schemas". */
export function bareTitle(title: string): string {
  return withoutLength(title)
    .replace(LEADING_NUMBER, "")
    .replace(/\s*[:：]$/, "");
}

export function roleOf(title: string): Role {
  const bare = bareTitle(title).replace(/\([^()]*\)/g, "");
  if (MUST_READ.test(bare) && bare.length < 30) return "marked";
  if (FOR_THE_WRITER.test(bare)) return "directions";
  if (TOPIC_IN_THE_PLURAL.has(bare.toLowerCase())) return "topic";
  // "TL;DR" is two words.
  const all = contentWords(bare).filter((word) => !/^\d+$|^dr$/.test(word));
  if (!all.every((word) => ALL.some((known) => has(known, word)))) return "topic";
  const names = (known: Words): boolean => all.some((word) => has(known, word));
  if (OWN_CODE.test(bare)) return "marked";
  // "Reading time" is no list of readings.
  if (names(SOURCES) && !all.includes("time")) return names(MARKED) ? "marked" : "sources";
  if (NAMES_AN_OUTLINE.test(bare) && !STRUCTURE_AS_A_TOPIC.test(bare)) return "outline";
  if (names(FRAME) || LOOKS_AHEAD.test(bare)) return "frame";
  if (names(DIRECTIONS)) return "directions";
  return names(OUTLINE) ? "outline" : "topic";
}

/** The role that a line gives itself by a label, as in "Audience: engineers", and the rest of the line. */
export function labelled(text: string): { role: Role; rest: string } {
  const [, label, rest] = LABEL.exec(text) ?? [];
  const role = label ? roleOf(label) : "topic";
  return { role, rest: role === "topic" ? text : (rest ?? "") };
}
