// What a model says of some passages is kept only as far as code can hold it to them.
import * as z from "zod";
import { oneLine } from "../core/text.ts";
import { isReadable } from "../sources/readers/extensions.ts";
import { sentencesOf } from "./sentences.ts";
import { wordingOf } from "./wording.ts";

/** One sentence, and the ids of the passages that it rests on. */
export const claimSchema = z.object({ text: z.string(), cites: z.array(z.string()).meta({ maxItems: 4 }) });
export type Claim = z.infer<typeof claimSchema>;

const LONGEST_SENTENCE = 700;
const ADDRESS =
  /:\/\/|\/\/\S|\bwww\.|\b(?:mailto|data|javascript|file|doi|arxiv):\S|\]\s*\(|!\[|<\/?[a-z!]|\S@\S|\b\d+(?:\.\d+){3}\b/i;
const DOTTED_NAME = /[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)*\.\p{L}{2,}\/?/gu;
const QUOTATION =
  /"([^"]*)"|[“„]([^“”]*)[”“]|«([^»]*)»|「([^」]*)」|`([^`]*)`|(?<![\p{L}\p{N}])['‘](\S.*?)['’](?![\p{L}\p{N}])/gu;

const UNITS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const MAGNITUDES = "hundred thousand million billion trillion dozen half twice percent".split(" ");
const NUMBER = new RegExp(
  String.raw`\p{Nd}+(?:[.,]\p{Nd}+)*|%|\b(?:(?:${TENS.join("|")})(?:[- ](?:${UNITS.slice(1, 10).join("|")}))?|${[...UNITS, ...MAGNITUDES].join("|")})\b`,
  "giu",
);

/** In one spelling: `1,000` and `1000` are the same, and so are `twenty-five` and `25`. */
function numbersIn(wording: string): string[] {
  return (wording.toLowerCase().match(NUMBER) ?? []).flatMap((number) => {
    if (number === "%") return "percent";
    if (/^\p{Nd}/u.test(number)) return number.replace(/,(?=\d{3}(?!\d))/g, "");
    if (MAGNITUDES.includes(number)) return number;
    // "One" is more often a pronoun than a count.
    if (number === "one") return [];
    const values = number
      .split(/[- ]/)
      .map((word) => (TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : UNITS.indexOf(word)));
    return String(values.reduce((total, value) => total + value));
  });
}

/** Whether a model's text holds a link, an image, a tag or anything like an address. `Node.js` may stand if `known` has it. */
export function holdsAddress(text: string, known = ""): boolean {
  const plain = text.normalize("NFKC").replace(/[\p{Cf}\\]/gu, "");
  return (
    ADDRESS.test(plain) ||
    (plain.match(DOTTED_NAME) ?? []).some((name) => !(isReadable(name) && !name.endsWith("/") && known.includes(name)))
  );
}

function restsOn(sentence: string, passages: string[]): boolean {
  const wordings = passages.map((passage) => wordingOf(passage).toLowerCase());
  const known = new Set(wordings.flatMap(numbersIn));
  const quotations = [...sentence.matchAll(QUOTATION)].map((match) =>
    wordingOf(match.slice(1).join(""))
      .replace(/[.,;:!?]$/, "")
      .toLowerCase(),
  );
  return (
    // A small model may copy the placeholder that it was shown.
    /[\p{Ll}\p{Lo}]/u.test(sentence) &&
    sentence.length <= LONGEST_SENTENCE &&
    !holdsAddress(sentence, passages.join(" ")) &&
    !/["“”„«»「」]/.test(sentence.replace(QUOTATION, "")) &&
    quotations.every((quotation) => wordings.some((wording) => wording.includes(quotation))) &&
    numbersIn(wordingOf(sentence)).every((number) => known.has(number))
  );
}

/**
 * Splits claims into sentences, and drops each that cites nothing, cites an id not in `passages`, or holds an address,
 * or a number or quotation that the passages it cites do not.
 */
export function checkClaims(
  claims: Claim[],
  passages: ReadonlyMap<string, string>,
): { kept: Claim[]; dropped: number } {
  const sentences = claims.flatMap(({ text, cites }) => {
    // A model may write the ids into the sentence as well.
    const inline: string[] = [];
    const bare = oneLine(text).replace(/ ?[[(]([^[\]()]{1,200})[\])]/g, (all, list: string) => {
      const ids = list.split(/[,;] ?/);
      if (!ids.every((id) => passages.has(id) || /^p\d+$/.test(id))) return all;
      inline.push(...ids);
      return "";
    });
    const ids = [...new Set([...cites, ...inline])];
    return sentencesOf(bare).map(({ start, end }) => ({ text: bare.slice(start, end), cites: ids }));
  });
  const kept = sentences.filter(({ text, cites }) => {
    const cited = cites.flatMap((id) => passages.get(id) ?? []);
    return cited.length > 0 && cited.length === cites.length && restsOn(text, cited);
  });
  return {
    kept: [...new Map(kept.map((claim) => [claim.text, claim])).values()],
    dropped: sentences.length - kept.length,
  };
}
