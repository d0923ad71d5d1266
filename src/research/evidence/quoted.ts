import { sentencesOf } from "../../knowledge/sentences.ts";
import { wordsOf } from "../../knowledge/terms.ts";
import type { Section } from "../brief/outline.ts";
import type { ReadSource } from "../folder/source.ts";
import type { Excerpt } from "./excerpts.ts";

export interface Quote extends Excerpt {
  source: ReadSource;
  section: Section;
  /** The points or questions that it was chosen for. */
  answers: string[];
}

/** Shorter sentences, such as "See below.", recur by chance. */
const DISTINCTIVE = 30;

function wordings({ text, block }: Excerpt): string[] {
  const wording = (part: string): string => wordsOf(part).join(" ").toLowerCase();
  const sentences =
    block.kind === "prose" ? sentencesOf(text).map(({ start, end }) => wording(text.slice(start, end))) : [];
  return [wording(text), ...sentences.filter((sentence) => sentence.length >= DISTINCTIVE)];
}

/** What has been quoted so far, so that nothing is quoted twice: from one source, or from two that copy each other. */
export class Quoted {
  readonly #bySource = new Map<string, Quote[]>();
  readonly #byWording = new Map<string, Quote>();

  /** The quote that has some of these words already. */
  holderOf(source: ReadSource, excerpt: Excerpt): Quote | undefined {
    const overlapping = this.#bySource
      .get(source.id)
      ?.find(({ start, end }) => start < excerpt.end && excerpt.start < end);
    return (
      overlapping ??
      wordings(excerpt)
        .map((wording) => this.#byWording.get(wording))
        .find(Boolean)
    );
  }

  add(quote: Quote): void {
    this.#bySource.getOrInsert(quote.source.id, []).push(quote);
    for (const wording of wordings(quote)) this.#byWording.set(wording, quote);
  }
}
