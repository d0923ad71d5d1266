// From text to the terms that the index holds. Queries go through the same code, so the two always agree.
import { stemmer } from "stemmer";
import { LINK_TARGET } from "../core/links.ts";
import { americanised } from "./spelling.ts";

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
/** What writers join to a word with a hyphen or without one, as they please: `e-mail`, `Wi-Fi`, `non-coding`, `B-12`. */
const PREFIX = String.raw`(?:(?:e|wi|co|re|non|pre|sub|semi|multi)[-‐‑](?=[a-z]{2})|[a-z][-‐‑](?=\d))`;
const PREFIXED = new RegExp(`^${PREFIX}`, "i");
const WORD = new RegExp(String.raw`${PREFIX}?[\p{L}\p{M}\p{N}]+(?:(?<=[a-z])(?:\+\+|#))?`, "giu");
/** The same for ASCII. A pattern with Unicode properties takes milliseconds to compile. */
const ASCII_WORD = new RegExp(String.raw`${PREFIX}?[a-z0-9]+(?:(?<=[a-z])(?:\+\+|#))?`, "gi");
const SCRIPT_RUN = new RegExp(`([${UNSPACED}]+)|([${DICTIONARY}]+)|[^${UNSPACED}${DICTIONARY}]+`, "gu");
const JOINT = /(?<=\p{Ll}{2})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{2})(?=\d)|(?<=\d)(?=\p{L}{2})/u;
const ASCII_JOINT =
  /(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{2})(?=\d)|(?<=\d)(?=[A-Za-z]{2})/;
const HAN = /\p{sc=Han}/gu;
/** Words with what joins them into an identifier. It is rough and quick: `WORD` finds the true words within it. */
const TOKEN = /[A-Za-z0-9\xaa-\uffff]+(?:(?:[-_./]|::)[A-Za-z0-9\xaa-\uffff]+){0,8}(?:(?:\+\+|#)(?![A-Za-z]))?/g;
const HYPHEN = /[-‐‑]/;
const JOINER = /^(?:[-_./‐‑]|::)$/;
/** Soft hyphens, joiners and variation selectors, which do not end a word. */
const INVISIBLE = /\xad|\u200d|\u2060|\p{Variation_Selector}/gu;
const ASCII = /^[\t\n -~]*$/;
const PLAIN = /^[A-Za-z][a-z]*$/;
const MOST_REMEMBERED = 50_000;

interface Analysis {
  /** One for each word. */
  terms: string[];
  /** `terms`, and the other ways to write them: `maxResults` in parts, `max_results` and `SHP-2` run together. */
  spellings: string[];
  /** `spellings`, and each Chinese character, as one may be a word. */
  indexed: string[];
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
  return folded.length > 40 ? [...folded].slice(0, 200).join("") : stemmer(americanised(folded));
}

function split(word: string): string[] {
  const lower = word.toLowerCase();
  if (STOP_WORDS.has(lower)) return [];
  if (/^[a-z0-9]{1,40}$/.test(lower)) return [/\d$/.test(lower) ? lower : stemmer(americanised(lower))];
  return [...lower.matchAll(SCRIPT_RUN)].flatMap(([run, unspaced, needsDictionary]) => {
    if (unspaced) return bigrams(run);
    if (!needsDictionary) return STOP_WORDS.has(run) ? [] : stem(run) || [];
    segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
    return Array.from(segmenter.segment(run), ({ segment }) => segment);
  });
}

function analysisOf(terms: string[], spellings = terms, indexed = spellings): Analysis {
  return { terms, spellings, indexed };
}

/** Without the hyphen after its prefix. */
function closedUp(word: string): string {
  return word.replace(HYPHEN, "");
}

function analyseWord(word: string): Analysis {
  const terms = split(closedUp(word));
  const parts = word.split(PREFIXED.test(word) ? HYPHEN : ASCII.test(word) ? ASCII_JOINT : JOINT);
  const spellings = [...terms];
  if (parts.length > 1) for (const part of parts) for (const term of analyse(part).terms) spellings.push(term);
  return analysisOf(
    terms,
    spellings,
    word.length > 1 && !ASCII.test(word) ? spellings.concat(word.match(HAN) ?? []) : spellings,
  );
}

/** The term for two words of an identifier as one. Numbers keep a mark between them, or 1.2 would be 12. */
function joined(first: string, second: string): string[] {
  if (/\d$/.test(first) && /^\d/.test(second)) return [`${first}_${second}`.toLowerCase()];
  const terms = split(closedUp(first) + closedUp(second));
  return terms.length === 1 ? terms : [];
}

function append(whole: Analysis, { terms, spellings, indexed }: Analysis): Analysis {
  for (const term of terms) whole.terms.push(term);
  for (const term of spellings) whole.spellings.push(term);
  for (const term of indexed) whole.indexed.push(term);
  return whole;
}

function analyseToken(token: string): Analysis {
  const words = token.match(ASCII.test(token) ? ASCII_WORD : WORD) ?? [];
  if (words[0] === token) return analyseWord(token);
  const whole = analysisOf([], [], []);
  let before = "";
  let end = 0;
  for (const word of words) {
    const start = token.indexOf(word, end);
    append(whole, analyse(word));
    if (before && JOINER.test(token.slice(end, start))) append(whole, analysisOf([], joined(before, word)));
    before = word;
    end = start + word.length;
  }
  return whole;
}

function analyseAnew(token: string): Analysis {
  if (PLAIN.test(token)) return analysisOf(split(token));
  return analyseToken(ASCII.test(token) ? token : token.normalize("NFKC").replace(INVISIBLE, ""));
}

function analyse(token: string): Analysis {
  let analysis = remembered.get(token);
  if (!analysis) {
    analysis = analyseAnew(token);
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    if (token.length <= 80) remembered.set(token, analysis);
  }
  return analysis;
}

function tokensOf(markdown: string): string[] {
  return withoutSyntax(markdown).match(TOKEN) ?? [];
}

/** Without the addresses of links, and the backslashes that would split an identifier. */
export function withoutSyntax(markdown: string): string {
  return markdown.replace(LINK_TARGET, " ").replaceAll("\\_", "_");
}

/** With `joint` for each hyphen between two words. */
export function unhyphened(text: string, joint: "" | " "): string {
  return text.replace(/(?<=\w)[-‐‑](?=\w)/g, joint);
}

/** The words of some Markdown as they are written, without the addresses of its links. */
export function wordsOf(markdown: string): string[] {
  const text = withoutSyntax(markdown);
  return text.match(ASCII.test(text) ? ASCII_WORD : WORD) ?? [];
}

/** What a text can be found by, in order. */
export function textTerms(markdown: string): string[] {
  const terms: string[] = [];
  for (const token of tokensOf(markdown)) {
    for (const term of analyse(token).indexed) terms.push(term);
  }
  return terms;
}

/** The terms of a piece of text, for a caller that remembers them itself. */
export function analysed(text: string): Analysis {
  const tokens = text.match(TOKEN) ?? [];
  return tokens[0] === text ? analyseAnew(text) : tokens.map(analyse).reduce(append, analysisOf([], [], []));
}

/** What a query asks for, in order. */
export function queryTerms(query: string): string[] {
  return tokensOf(query).flatMap((token) => analyse(token).terms);
}

/** `queryTerms`, with the other ways to write its identifiers. */
export function querySpellings(query: string): string[] {
  return tokensOf(query).flatMap((token) => analyse(token).spellings);
}
