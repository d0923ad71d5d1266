// From text to the terms that the index holds. Queries go through the same code, so the two always agree.
import { stemmer } from "stemmer";

/** English words that say nothing of a text's subject. */
const STOP_WORDS = new Set(
  `a about above after again against all also am among an and any are as at be because been before being below between
  both but by can cannot could did do does doing done down during each eg either etc few for from further had has have
  having he her here hers him his how however i ie if in into is it its itself just let ll may me might more most much
  must my neither no nor not now of off on once only onto or other our ours out over own per re s same shall she should
  so some such t than that the their theirs them themselves then there these they this those through thus to too under
  until up upon us ve versus very via vs was we were what when where whether which while who whom whose why will with
  within without would yet you your yours don doesn didn isn aren wasn`.split(/\s+/),
);

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`;
const DICTIONARY = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = /[\p{L}\p{M}\p{N}]+(?:(?<=[a-z])(?:\+\+|#)(?![\p{L}\p{N}]))?/giu;
const SCRIPT_RUN = new RegExp(`([${UNSPACED}]+)|([${DICTIONARY}]+)|[^${UNSPACED}${DICTIONARY}]+`, "gu");
const JOINT = /(?<=\p{Ll}{2})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{2})(?=\d)|(?<=\d)(?=\p{L}{2})/u;
const LINK_TARGET = /\]\((?:[^()\s]|\([^()\s]*\))*\)/g;
const MOST_REMEMBERED = 200_000;

interface Analysis {
  terms: string[];
  /** `terms`, and those of the parts of a word such as `maxResults` or `GPT4`. */
  withParts: string[];
}

const remembered = new Map<string, Analysis>();
let segmenter: Intl.Segmenter | undefined;

function bigrams(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
}

function stem(word: string): string {
  const folded = word
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("ß", "ss")
    .normalize("NFC");
  // No word is this long, and the stemmer is slow on what is.
  return folded.length > 40 ? folded : stemmer(folded);
}

function split(word: string): string[] {
  return [...word.toLowerCase().matchAll(SCRIPT_RUN)].flatMap(([run, unspaced, needsDictionary]) => {
    if (unspaced) return bigrams(run);
    if (!needsDictionary) return STOP_WORDS.has(run) ? [] : stem(run) || [];
    segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
    return Array.from(segmenter.segment(run), ({ segment }) => segment);
  });
}

function analyse(word: string): Analysis {
  let analysis = remembered.get(word);
  if (!analysis) {
    const terms = split(word.normalize("NFKC"));
    const parts = word.split(JOINT);
    analysis = { terms, withParts: parts.length > 1 ? [...terms, ...parts.flatMap(split)] : terms };
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(word, analysis);
  }
  return analysis;
}

/** The words of some Markdown as they are written, without the addresses of its links. */
export function wordsOf(markdown: string): string[] {
  return markdown.replace(LINK_TARGET, " ").match(WORD) ?? [];
}

/** What a text can be found by, in order. */
export function textTerms(markdown: string): string[] {
  const terms: string[] = [];
  for (const word of wordsOf(markdown)) {
    for (const term of analyse(word).withParts) terms.push(term);
  }
  return terms;
}

/** What a query asks for, in order. */
export function queryTerms(query: string): string[] {
  return wordsOf(query).flatMap((word) => analyse(word).terms);
}
