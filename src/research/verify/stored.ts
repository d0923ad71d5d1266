// The sources that a folder's research.md was written from, read without changing or locking the folder.
import { existsSync } from "node:fs";
import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { readStored } from "../../core/stored.ts";
import type { Document } from "../../sources/document.ts";
import { FINDINGS, FINDINGS_FILE, type Findings } from "../findings.ts";
import { SourceStore } from "../folder/store.ts";
import { STATE_FOLDER } from "../names.ts";

/** It has no `document` if it failed, or if its stored text has been changed since. */
export type StoredSource = Findings["sources"][number] & { document?: Document };

const findingsIn = (folder: string): string => path.join(folder, STATE_FOLDER, FINDINGS_FILE);

/** The research folder that `start` is, or lies in. */
export function enclosingFolder(start: string): string | undefined {
  if (existsSync(findingsIn(start))) return start;
  return path.dirname(start) === start ? undefined : enclosingFolder(path.dirname(start));
}

export function storedSources(folder: string): StoredSource[] {
  const findings = readStored(findingsIn(folder), FINDINGS);
  if (!findings)
    throw new UsageError(
      `${folder}: no research has been written here. Name the research folder with --sources, or run nova research first.`,
    );
  const store = new SourceStore(folder);
  return findings.sources.map((source) => {
    if (source.status === "failed") return source;
    const { document } = store.get(source.id);
    return document
      ? { ...source, document }
      : { ...source, reason: "its stored text has been changed or removed. Run nova research again." };
  });
}
