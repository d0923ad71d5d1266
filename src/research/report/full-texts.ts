// The last part of research.md: the sources themselves, trimmed to the passages that matter most.
import { estimateTokenCount } from "tokenx";
import { count, oneLine } from "../../core/text.ts";
import type { StoredPassage } from "../../knowledge/passage-index.ts";
import type { Passage } from "../../knowledge/passages.ts";
import { wordsOf } from "../../knowledge/terms.ts";
import type { Need } from "../evidence/needs.ts";
import type { Quote } from "../evidence/quoted.ts";
import { type Group, type ReadSource, storedFile } from "../folder/source.ts";
import { inert } from "./inert.ts";
import { titleOf } from "./source-list.ts";

/** Downstream writers look for these headings. */
const HEADINGS: Record<Group, string> = {
  snippet: "Research Results",
  found: "Sources Scraped From Research Results",
  github: "Code Sources",
  video: "YouTube Video Transcripts",
  web: "Additional Sources Scraped",
  local: "Local Files",
};
const TOKENS_FOR_A_CUT = 15;

export interface FullText {
  source: ReadSource;
  /** Its number in the source list. */
  number: number;
  passages: StoredPassage[];
}

/** Quoted passages come first; then those that retrieval ranked; then the rest, each source from its top. */
function byRelevance(texts: FullText[], needs: Need[], quotes: Quote[]): Passage[] {
  const fits = new Map<number, number>();
  for (const { passage, fit } of needs.flatMap(({ candidates }) => candidates)) {
    fits.set(passage.row, Math.max(fit, fits.get(passage.row) ?? 0));
  }
  const bySource = Map.groupBy(quotes, ({ source }) => source);
  const ranked = texts.flatMap(({ source, passages }) => {
    const quoted = bySource.get(source) ?? [];
    return passages.map((passage, at) => {
      const isQuoted = quoted.some(({ start }) => start >= passage.start && start < passage.end);
      const worth = (fits.get(passage.row) ?? 0) + 0.3 / (at + 1);
      return { passage, worth: (isQuoted ? 100 : 0) + worth * (source.marked ? 3 : 1) };
    });
  });
  return ranked.sort((a, b) => b.worth - a.worth).map(({ passage }) => passage);
}

function within(budget: number, passages: Passage[]): Set<Passage> {
  const kept = new Set<Passage>();
  let left = budget;
  for (const passage of passages) {
    left -= estimateTokenCount(passage.text) + TOKENS_FOR_A_CUT;
    if (left < 0) break;
    kept.add(passage);
  }
  return kept;
}

/** A run of passages that begins inside a code block or a table is given its opening lines again. */
function shown(run: Passage[]): string {
  const block = run[0]?.blocks[0];
  const opener = block?.opener && block.from === block.start ? `${block.opener}\n` : "";
  return inert(opener + run.map(({ text }) => text).join(""));
}

function details({ source, number, passages }: FullText, kept: Set<Passage>): string {
  const runs: Passage[][] = [];
  passages.forEach((passage, at) => {
    const before = passages[at - 1];
    if (before && kept.has(before) === kept.has(passage)) runs.at(-1)?.push(passage);
    else runs.push([passage]);
  });
  const cut = (run: Passage[]): string =>
    `*[… ${count(
      run.reduce((words, { text }) => words + wordsOf(text).length, 0),
      "word",
    )} cut …]*`;
  const parts = runs.map((run) => (run[0] && kept.has(run[0]) ? shown(run) : cut(run)));
  const isTrimmed = passages.some((passage) => !kept.has(passage));
  const title = oneLine(titleOf(source)).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const summary = `<details>\n<summary>[${number}] ${title}${source.group === "snippet" ? " (search snippet)" : ""}</summary>`;
  return [
    summary,
    `${isTrimmed ? "Trimmed. " : ""}[The whole stored text](${storedFile(source.id)})`,
    ...parts,
    "</details>",
  ].join("\n\n");
}

export function fullTexts(texts: FullText[], needs: Need[], quotes: Quote[], budget: number): string {
  const render = (kept: Set<Passage>): string =>
    Object.entries(HEADINGS)
      .flatMap(([group, heading]) => {
        const blocks = texts.filter(({ source }) => source.group === group).map((text) => details(text, kept));
        return [`## ${heading}`, ...(blocks.length > 0 ? blocks : ["None."])];
      })
      .join("\n\n");
  const frame =
    estimateTokenCount(texts.map((text) => details({ ...text, passages: [] }, new Set())).join("\n\n")) +
    TOKENS_FOR_A_CUT * (texts.length + 6);
  return render(within(budget - frame, byRelevance(texts, needs, quotes)));
}
