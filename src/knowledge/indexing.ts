// From a document to what the index stores. It is apart from the index, so that a search need not load the parser.
import { anchorsOf } from "./anchors.ts";
import { IN_HEADING } from "./index/bm25.ts";
import { isSpoilt } from "./index/file.ts";
import { TermLines } from "./index/term-line.ts";
import type { PassageIndex, Prepared } from "./passage-index.ts";
import { passagesOf } from "./passages.ts";
import { textTerms } from "./terms.ts";

export interface Indexable {
  id: string;
  /** Changes whenever the title or the text does. */
  version: string;
  title?: string;
  markdown: string;
}

let lines: TermLines | undefined;

export function prepare({ id, version, title = "", markdown }: Indexable): Prepared {
  lines ??= new TermLines();
  const termLines = lines;
  const passages = passagesOf(markdown);
  const anchors = anchorsOf(passages, id, title);
  return {
    id,
    version,
    title,
    passages: passages.map(({ start, headings, blocks, text }, at) => {
      const head = new Set(textTerms([title, ...headings].join(" ")));
      const { line, words } = termLines.of([...head].map((term) => IN_HEADING + term).join(" "), text);
      return {
        anchor: anchors[at] ?? "",
        start,
        headings: JSON.stringify(headings),
        blocks: JSON.stringify(blocks),
        text,
        line,
        words,
      };
    }),
  };
}

/** Makes the index hold exactly these documents, working only on those that changed. Call it before a search. */
export function syncIndex(index: PassageIndex, documents: Indexable[]): void {
  for (const isLastTry of [false, true]) {
    try {
      index.file.check();
      const { changed, gone } = index.compare(new Map(documents.map((document) => [document.id, document])));
      index.update(changed.map(prepare), gone);
      return;
    } catch (error) {
      if (isLastTry || !isSpoilt(error)) throw index.file.explained(error);
      index.file.discard();
    }
  }
}
