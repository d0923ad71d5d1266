import type { Line } from "./geometry.ts";

/** What goes between two lines of a paragraph: the first as it is to be written, with a space or hyphen if one belongs. */
export type LineEnd = (line: string, next: string) => string;

const BROKEN = /(?<![\p{L}\p{N}])([\p{L}\p{N}]+)-$/u;
const OPENING = /^[\p{L}\p{N}]+/u;
/** English words that mostly open a compound, and endings that never close one. */
const COMPOUNDING = new Set("self well high low long short large small open cross non real".split(" "));
const ENDING =
  /^(?:able|ably|less|ness|ment|ship|ward|wise|light|i[sz](?:e|ing|ation)|istic|itude|i?ty)(?:s|d|e[ds]|ly|ing)?$/;
const UNSPACED = /[\u0e00-\u0eff\u2e80-\u30ff\u3400-\u9fff\uff00-\uffef]/;
const OPEN_ADDRESS = /(?:https?:|www\.)\S*[/_=?&#-]$|https?:$|www\.$|\w@$/;

/**
 * Learns from a document how to rejoin its lines. Whether a hyphen at a line's end is part of the word is settled by how
 * the document spells that word elsewhere, with no dictionary.
 */
export function lineEndFor(lines: Line[]): LineEnd {
  const words = new Set<string>();
  const breaks: [string, string][] = [];
  const whole = lines
    .map((line) => line.text)
    .join("\n")
    .toLowerCase();
  // Most words are plain, and a pattern with Unicode properties is slow.
  for (const token of new Set(whole.replaceAll("-\n", "\0").replaceAll("\n", " ").split(" "))) {
    if (/^[a-z]+$/.test(token)) words.add(token);
    else for (const word of token.split(/[^\p{L}\p{N}\0-]+/u)) words.add(word);
  }
  for (const word of words) {
    if (!word.includes("-") && !word.includes("\0")) continue;
    const [before, after] = word.split("\0");
    if (after !== undefined) breaks.push([before ?? "", after]);
    else for (const part of word.split("-")) words.add(part);
  }

  // A word processor that does not hyphenate breaks lines only at hyphens that the writer typed.
  const hyphenates = breaks.some(([before, after]) => words.has(before + after));

  const keepsHyphen = (stem: string, rest: string): boolean => {
    if (/\d$/.test(stem) || /^\d/.test(rest)) return true;
    const [before, after] = [stem.toLowerCase(), rest.toLowerCase()];
    if (words.has(before + after)) return false;
    if (/^\p{Lu}/u.test(rest) !== /\p{Lu}{2}$/u.test(stem)) return true;
    if (words.has(`${before}-${after}`)) return true;
    if (COMPOUNDING.has(before) && after.length > 4 && !ENDING.test(after)) return true;
    const areWords = hyphenates ? words.has(before) && words.has(after) : words.has(before) || words.has(after);
    return areWords && before.length > 3 && after.length > 3 && !ENDING.test(after);
  };

  return (line, next) => {
    const tail = line.slice(-200);
    if (
      OPEN_ADDRESS.test(tail) ||
      (/https?:\S+$/.test(tail) && /^[-/.]\w/.test(next)) ||
      (UNSPACED.test(line.at(-1) ?? "") && UNSPACED.test(next[0] ?? ""))
    )
      return line;
    const [stem, rest] = [tail.endsWith("-") ? BROKEN.exec(tail)?.[1] : undefined, OPENING.exec(next)?.[0]];
    if (!stem || !rest || (/^(?:and|or|und|oder)$/.test(rest) && !words.has(stem.toLowerCase() + rest)))
      return `${line} `;
    // Typesetters break a compound only at its own hyphens, unless the document shows otherwise.
    const isInCompound =
      (tail.endsWith(`-${stem}-`) || next.startsWith(`${rest}-`)) && words.has(stem) && words.has(rest);
    return (isInCompound && !words.has(stem + rest)) || keepsHyphen(stem, rest) ? line : line.slice(0, -1);
  };
}
