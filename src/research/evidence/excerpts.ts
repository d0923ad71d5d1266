// The stretches of a passage that could stand as a quote, and how well each serves a question.
import type { Block } from "../../knowledge/blocks.ts";
import { type Passage, unitsOf } from "../../knowledge/passages.ts";
import { type Question, weightIn } from "../../knowledge/relevance.ts";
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
const IMAGE = /!\[[^\]]*\]\([^)]*\)/g;
const ENDS_AS_A_STATEMENT = /(?<!\.\.)[.!。！।]["'”’)\]*_」]*(\[\^?\w+\])*$/;

/** Every run of up to `most` units. */
function runs(units: Span[], most: number): Span[] {
  return units.flatMap(({ start }, at) => units.slice(at, at + most).map(({ end }) => ({ start, end })));
}

function spansIn(block: Block, content: string, whole: boolean): Span[] {
  const isOnlyAnImage = block.kind === "prose" && wordsOf(content.replace(IMAGE, "")).length === 0;
  if (block.kind === "heading" || block.kind === "markup" || isOnlyAnImage) return [];
  const units = unitsOf(block, content);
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
  const linked = (text.match(/\[[^[\]]*\]\(\S*\)/g) ?? []).join(" ");
  const words = wordsOf(text).length;
  let worth = 1;
  if (text.length < 50) worth *= 0.6;
  if (!ENDS_AS_A_STATEMENT.test(text)) worth *= 0.6;
  if (/^\p{Ll}+\s/u.test(text)) worth *= 0.6;
  if (isSignpost(excerpt)) worth *= 0.7;
  if (LEANS_ON_WHAT_CAME_BEFORE.test(text)) worth *= 0.8;
  if (wordsOf(linked).length > words / 2) worth *= 0.3;
  return worth;
}

/** Best first. With `wholeBlocks`, as for a transcript, no block is cut. */
export function excerptsOf(passage: Passage, question: Question, { wholeBlocks = false } = {}): Excerpt[] {
  const textAt = ({ start, end }: Span): string => passage.text.slice(start - passage.start, end - passage.start);
  const heading = new Set(textTerms(passage.headings.at(-1) ?? ""));
  const opening =
    passage.blocks[0]?.kind === "heading" ? passage.blocks.find(({ kind }) => kind !== "heading") : undefined;

  function worth(excerpt: Excerpt): number {
    const terms = new Set(
      textTerms(excerpt.block.kind === "table" ? `${excerpt.block.opener} ${excerpt.text}` : excerpt.text),
    );
    // The words under a heading answer it without repeating it, the first of them most of all.
    const implied =
      weightIn(question, (term) => heading.has(term) && !terms.has(term)) *
      (excerpt.start === opening?.start ? 1 : 0.2);
    const brevity =
      excerpt.block.kind === "prose" ? 1 - 0.3 * Math.min(1, Math.abs(excerpt.text.length - 200) / MOST_PROSE) : 1;
    return (weightIn(question, (term) => terms.has(term)) + implied) * selfContained(excerpt) * brevity;
  }

  return passage.blocks
    .flatMap((block) =>
      spansIn(block, textAt(block), wholeBlocks).map(({ start, end }) => ({
        start,
        end,
        block,
        text: textAt({ start, end }),
      })),
    )
    .map((excerpt) => ({ excerpt, worth: worth(excerpt) }))
    .filter(({ worth }) => worth > 0)
    .sort((a, b) => b.worth - a.worth)
    .map(({ excerpt }) => excerpt);
}
