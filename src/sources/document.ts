/** What a source is. It decides how a place in the source is linked, and where research files it. */
export type Kind = "page" | "pdf" | "document" | "text" | "code" | "repository" | "transcript";

/** Where the Markdown from `offset` up to the next locator came from. */
export interface Locator {
  /** An index into the Markdown string: the start of a block, or where a PDF's paragraph runs on to a new page. */
  offset: number;
  /** A PDF's page or a deck's slide, from 1. */
  page?: number;
  /** The original's line number at `offset`, from 1. Each later line of the Markdown is the original's next line. */
  line?: number;
  /** Seconds into a recording. */
  second?: number;
  /** In a source made of several files: the file's path, and its own address. */
  file?: string;
  url?: string;
}

/** What a reader makes of some bytes. Metadata is plain text on one line, and is absent where it is unknown. */
export interface Content {
  kind: Kind;
  /** With `\n` line ends and no control characters; never blank. */
  markdown: string;
  /** In order of offset. */
  locators: Locator[];
  title?: string;
  author?: string;
  /** ISO 8601, as far as it is known: `2024`, `2024-03` or `2024-03-09`. */
  date?: string;
  /** The address that the source gives as its own. */
  canonical?: string;
  /** The model that wrote this text, where it is no copy of the source but, say, a transcription. */
  writtenBy?: string;
  /** Where a part of the source could not be read: which part, why, and what to do. */
  unread?: string;
}

/** What lets a later read find out cheaply that nothing has changed. */
export interface Validators {
  etag?: string;
  lastModified?: string;
}

export interface Document extends Content {
  /** The address or path as it was asked for. */
  origin: string;
  /** The address that the text came from, after redirects. A local file has none. */
  url?: string;
  /** SHA-256 of the Markdown, in hex. */
  hash: string;
  /** ISO 8601 time. */
  fetchedAt: string;
  validators?: Validators;
}
