// From a document to what the index stores. It is apart from the index, so that a search need not load the parser.
import { anchorsOf } from "./anchors.ts";
import { isSpoilt } from "./index/file.ts";
import type { PassageIndex, Prepared } from "./passage-index.ts";
import { passagesOf } from "./passages.ts";

export interface Indexable {
  id: string;
  /** Changes whenever the title or the text does. */
  version: string;
  title?: string;
  markdown: string;
}

export function prepare({ id, version, title = "", markdown }: Indexable): Prepared {
  const passages = passagesOf(markdown);
  return { id, version, title, passages, anchors: anchorsOf(passages, id, title) };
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
