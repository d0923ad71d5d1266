// The stretches of a passage that could stand as a quote, and how well each serves a question.
import { LINK, withoutImages } from "../../core/links.ts";
import type { Block } from "../../knowledge/blocks.ts";
import { type Passage, unitsOf } from "../../knowledge/passages.ts";
import type { Question } from "../../knowledge/relevance.ts";
import type { Span } from "../../knowledge/sentences.ts";
import { textTerms, wordsOf } from "../../knowledge/terms.ts";

/** `text` is exactly the source's Markdown from `start` to `end`. */
export interface Excerpt extends Span {
  text: string;
  block: Block;
}

const MOST_SENTENCES = 3;
const MOST_PROSE = 600;
const MOST_ROWS = 8;
const MOST_CODE_LINES = 40;

const LEANS_ON_WHAT_CAME_BEFORE =
  /^(this|that|these|those|it|its|they|their|he|she|such|however|but|so|then|thus|therefore|instead|otherwise|also|and|here|for (example|instance))\b/i;
/** It announces what follows, or asks about it, and says nothing itself. */
const SIGNPOST = /^(let['’]s|let us|read on|keep reading|in this (article|post|guide))\b|[:?][*_]*$/i;
const ENDS_AS_A_STATEMENT = /(?<!\.\.)[.!。！।]["'”’)\]*_」]*(\[\^?\w+\])*$/;

/** Every run of up to `most` units. */
function runs(units: Span[], most: number): Span[] {
  return units.flatMap(({ start }, at) => units.slice(at, at + most).map(({ end }) => ({ start, end })));
}

function spansIn(block: Block, content: string, units: Span[], whole: boolean): Span[] {
  const isOnlyAnImage =
    block.kind === "prose" && content.includes("![") && wordsOf(withoutImages(content)).length === 0;
  if (block.kind === "heading" || block.kind === "markup" || isOnlyAnImage) return [];
  if (whole || (block.kind === "code" && units.length <= MOST_CODE_LINES)) return [block];
  if (block.kind === "table") return units.length <= MOST_ROWS ? [block, ...units] : runs(units, MOST_ROWS / 2);
  if (block.kind === "prose") {
    const firstEnds = new Map(units.map(({ start, end }) => [start, end]));
    return runs(units, MOST_SENTENCES).filter(
      ({ start, end }) => end - start <= MOST_PROSE || firstEnds.get(start) === end,
    );
  }
  // Long code is quoted from the start of one of its paragraphs.
  return units.flatMap((unit, at) => {
    const opens = unit.end > unit.start && (at === 0 || units[at - 1]?.start === unit.start - 1);
    return opens
      ? {
          start: unit.start,
          end: units.slice(at, at + MOST_CODE_LINES).findLast((line) => line.end > line.start)?.end ?? unit.end,
        }
      : [];
  });
}

export function isSignpost({ text, block }: Excerpt): boolean {
  return block.kind === "prose" && SIGNPOST.test(text);
}

/** From 0 to 1: how well it reads with nothing around it. */
function selfContained(excerpt: Excerpt): number {
  const { text, block } = excerpt;
  if (block.kind !== "prose") return 0.8;
  const linked = text.match(LINK)?.join(" ");
  let worth = 1;
  if (text.length < 50) worth *= 0.6;
  if (!ENDS_AS_A_STATEMENT.test(text)) worth *= 0.6;
  if (/^\p{Ll}+\s/u.test(text)) worth *= 0.6;
  if (isSignpost(excerpt)) worth *= 0.7;
  if (LEANS_ON_WHAT_CAME_BEFORE.test(text)) worth *= 0.8;
  if (linked && wordsOf(linked).length > wordsOf(text).length / 2) worth *= 0.3;
  return worth;
}

interface Choice {
  excerpt: Excerpt;
  /** Of each of its units, and of a table's header. */
  terms: string[][];
  /** What it is worth beside others that hold the same terms. */
  form: number;
}

/** Many questions come to one passage, and what follows from its text alone is worked out once. */
const choices = new WeakMap<Passage, Choice[]>();

function choicesIn(passage: Passage, wholeBlocks: boolean): Choice[] {
  const textAt = ({ start, end }: Span): string => passage.text.slice(start - passage.start, end - passage.start);
  return passage.blocks.flatMap((block) => {
    const units = unitsOf(block, textAt(block));
    const terms = units.map((unit) => textTerms(textAt(unit)));
    const header = block.kind === "table" ? [textTerms(block.opener ?? "")] : [];
    return spansIn(block, textAt(block), units, wholeBlocks).map(({ start, end }) => {
      const excerpt = { start, end, block, text: textAt({ start, end }) };
      const isWithin = (_: unknown, at: number): boolean =>
        (units[at] as Span).start >= start && (units[at] as Span).start < end;
      const brevity = block.kind === "prose" ? 1 - 0.3 * Math.min(1, Math.abs(end - start - 200) / MOST_PROSE) : 1;
      return { excerpt, terms: terms.filter(isWithin).concat(header), form: selfContained(excerpt) * brevity };
    });
  });
}

/** Best first. With `wholeBlocks`, as for a transcript, no block is cut. */
export function excerptsOf(passage: Passage, question: Question, { wholeBlocks = false } = {}): Excerpt[] {
  const all = choices.getOrInsertComputed(passage, () => choicesIn(passage, wholeBlocks));
  const heading = textTerms(passage.headings.at(-1) ?? "");
  const opening =
    passage.blocks[0]?.kind === "heading" ? passage.blocks.find(({ kind }) => kind !== "heading") : undefined;

  function worth({ excerpt, terms, form }: Choice): number {
    // The words under a heading answer it without repeating it, the first of them most of all.
    const implied = excerpt.start === opening?.start ? 1 : 0.2;
    let total = 0;
    question.weights.forEach((weight, term) => {
      if (terms.some((unit) => unit.includes(term))) total += weight;
      else if (heading.includes(term)) total += weight * implied;
    });
    return total * form;
  }

  return all
    .map((choice) => ({ excerpt: choice.excerpt, worth: worth(choice) }))
    .filter(({ worth }) => worth > 0)
    .sort((a, b) => b.worth - a.worth)
    .map(({ excerpt }) => excerpt);
}
