// What a research folder has found, read without changing or locking it.
import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { readStored } from "../../core/stored.ts";
import { parseBrief } from "../../research/brief/brief.ts";
import { FINDINGS, FINDINGS_FILE, type Findings } from "../../research/findings.ts";
import { notDropped } from "../../research/folder/dropped.ts";
import { Searches } from "../../research/folder/searches.ts";
import { STATE_FOLDER } from "../../research/names.ts";
import type { Document } from "../../sources/document.ts";

export interface Dossier extends Findings {
  title: string;
  rounds: { query: string; provider: string; results?: number; error?: string }[][];
}

export type SourceText = Pick<Document, "markdown" | "author" | "date" | "fetchedAt" | "unread" | "writtenBy">;

export function textOf({ markdown, author, date, fetchedAt, unread, writtenBy }: Document): SourceText {
  return { markdown, author, date, fetchedAt, unread, writtenBy };
}

function findingsIn(folder: string): Findings | undefined {
  const findings = readStored(path.join(folder, STATE_FOLDER, FINDINGS_FILE), FINDINGS);
  if (!findings) return undefined;
  // A dropped source is still in the file until that is written again, which may wait for approval, or fail.
  const counts = notDropped(folder);
  const isKept = ({ source }: { source: string }): boolean => counts({ id: source });
  return {
    sources: findings.sources.filter(counts),
    sections: findings.sections.map((section) => ({
      ...section,
      quotes: section.quotes.filter(isKept),
      summary: section.summary?.filter(({ cites }) => cites.every(isKept)),
      disagreements: section.disagreements?.filter(({ cites }) => cites.every(isKept)),
    })),
  };
}

export function sourceIn(folder: string, id = ""): Findings["sources"][number] {
  const source = findingsIn(folder)?.sources.find((one) => one.id === id);
  if (!source) throw new UsageError("That source is no longer part of this research.");
  return source;
}

export function dossierOf(folder: string, brief: string): Dossier | undefined {
  const findings = findingsIn(folder);
  if (!findings) return undefined;
  const searches = new Searches(folder);
  const rounds = searches.state.rounds.map((round) =>
    searches
      .inOrder([round])
      .map(({ query, provider, results, error }) => ({ query, provider, results: results?.length, error })),
  );
  const title = parseBrief(brief, folder).title || path.basename(folder);
  return { ...findings, title, rounds: rounds.filter(({ length }) => length > 0) };
}
