// Each source is a Markdown file with a JSON record beside it, so a kill loses at most the source being written.
import path from "node:path";
import * as z from "zod";
import { readIfThere, readStoredIfSound, writeStored, writeWhole } from "../../core/stored.ts";
import { sha256 } from "../../core/text.ts";
import type { Document } from "../../sources/document.ts";
import { storedFile } from "./source.ts";

export interface Stored {
  document?: Document;
  /** Of the latest attempt. A `final` one is not tried again until the file changes. */
  failure?: { reason: string; final?: boolean };
  /** A local file's size and times when it was read. */
  stamp?: string;
}

const optionalText = z.string().optional();
const optionalNumber = z.number().optional();
const FORMAT = {
  version: 1,
  schema: z.object({
    document: z
      .object({
        kind: z.enum(["page", "pdf", "document", "text", "code", "repository", "transcript"]),
        origin: z.string(),
        url: optionalText,
        title: optionalText,
        author: optionalText,
        date: optionalText,
        canonical: optionalText,
        writtenBy: optionalText,
        unread: optionalText,
        hash: z.string(),
        fetchedAt: z.string(),
        validators: z.object({ etag: optionalText, lastModified: optionalText }).optional(),
        locators: z.array(
          z.object({
            offset: z.number(),
            page: optionalNumber,
            line: optionalNumber,
            second: optionalNumber,
            file: optionalText,
            url: optionalText,
          }),
        ),
      })
      .optional(),
    failure: z.object({ reason: z.string(), final: z.boolean().optional() }).optional(),
    stamp: optionalText,
  }),
};

export class SourceStore {
  readonly #folder: string;
  readonly #known = new Map<string, Stored>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** A source whose record is damaged, or whose text is not the one recorded, counts as never read. */
  get(id: string): Stored {
    return this.#known.getOrInsertComputed(id, () => this.#load(id));
  }

  put(id: string, stored: Stored): void {
    const { document } = stored;
    if (document && document.hash !== this.get(id).document?.hash) writeWhole(this.#textFile(id), document.markdown);
    const described = document && { ...document, markdown: undefined };
    writeStored(this.#recordFile(id), FORMAT, { ...stored, document: described });
    this.#known.set(id, stored);
  }

  #load(id: string): Stored {
    const { document, ...rest } = readStoredIfSound(this.#recordFile(id), FORMAT) ?? {};
    if (!document) return rest;
    const markdown = readIfThere(this.#textFile(id)) ?? "";
    return sha256(markdown) === document.hash ? { ...rest, document: { ...document, markdown } } : {};
  }

  #textFile(id: string): string {
    return path.join(this.#folder, storedFile(id));
  }

  #recordFile(id: string): string {
    return this.#textFile(id).replace(/md$/, "json");
  }
}
