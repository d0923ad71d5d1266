import { sha256, slug } from "../../core/text.ts";
import type { Document } from "../../sources/document.ts";
import { normalise } from "../../sources/reference.ts";

export { storedFile } from "../../core/research-files.ts";

/** How a source came in. `found` is a page that search found, read in full; `snippet` is what search showed of one. */
export type Group = "local" | "web" | "github" | "video" | "found" | "snippet";

export interface Wanted {
  id: string;
  /** The reference as the brief or the search gave it. */
  origin: string;
  group: Group;
  marked: boolean;
  /** A local file's path within the research folder. */
  path?: string;
}

export interface ReadSource extends Wanted {
  status: "read";
  document: Document;
  /** Why the last attempt to fetch it again failed. The text is the earlier one. */
  stale?: string;
}

export interface FailedSource extends Wanted {
  status: "failed";
  reason: string;
}

export type Source = ReadSource | FailedSource;

export const isRead = (source: Source): source is ReadSource => source.status === "read";

/** The id is readable, the same on every run, and unlike any other even where names differ only in punctuation. */
export function wanted(
  group: Group,
  origin: string,
  { marked = false, path = undefined as string | undefined } = {},
): Wanted {
  const identity = group === "local" ? (path ?? origin) : normalise(origin);
  const name = slug(identity.replace(/^https?:\/\/(www\.)?/, ""), 48) || "source";
  const id = `${name}-${sha256(identity).slice(0, 8)}${group === "snippet" ? "-snippet" : ""}`;
  return { id, origin, group, marked, path };
}
