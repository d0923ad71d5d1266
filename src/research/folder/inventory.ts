// Which sources a folder has now. It follows from the brief and the searches, so a link that is taken out of the brief
// leaves the result, though its text stays stored.
import { posix } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { sha256 } from "../../core/text.ts";
import { textTerms } from "../../knowledge/terms.ts";
import { listFiles } from "../../sources/local.ts";
import { classify, normalise } from "../../sources/reference.ts";
import { OWN_FILE } from "../brief/brief.ts";
import type { Reference } from "../brief/references.ts";
import { notDropped } from "./dropped.ts";
import type { Folder } from "./folder.ts";
import type { Found } from "./searches.ts";
import { type FailedSource, isRead, type ReadSource, type Source, type Wanted, wanted } from "./source.ts";

const GROUPS = { github: "github", youtube: "video", web: "web" } as const;

/** A snippet adds nothing to its page if the page holds this share of its terms. */
const CONTAINED = 0.8;

export function linkedInBrief({ brief, path }: Folder): Wanted[] {
  return brief.references
    .filter(({ kind }) => kind === "url")
    .map(({ target, marked }) => wanted(GROUPS[classify(target)], target, { marked }))
    .filter(notDropped(path));
}

async function filesOf(folder: Folder, { target, marked }: Reference): Promise<(Wanted | FailedSource)[]> {
  const refusal = (origin: string, reason: string): FailedSource => ({
    ...wanted("local", origin, { marked }),
    status: "failed",
    reason,
  });
  try {
    const { files, refused } = await listFiles(folder.path, target);
    const isOneFile = files.length === 1 && refused.length === 0 && !/[/\\]$/.test(target) && /\.\w+$/.test(target);
    return [
      ...files
        .filter((file) => !OWN_FILE.test(file))
        .map((file) => wanted("local", isOneFile ? target : file, { marked, path: file })),
      ...refused.map(({ path, reason }) => refusal(path, reason)),
    ];
  } catch (error) {
    return [refusal(target, messageOf(error))];
  }
}

/** Each file once, even if the brief names both it and its folder. A refused one has failed already. */
export async function filesInBrief(folder: Folder): Promise<(Wanted | FailedSource)[]> {
  const references = folder.brief.references.filter(({ kind }) => kind === "file");
  const files = new Map<string, Wanted | FailedSource>();
  for (const file of (await Promise.all(references.map((reference) => filesOf(folder, reference)))).flat()) {
    const first = files.get(file.id) ?? file;
    files.set(file.id, { ...first, marked: first.marked || file.marked });
  }
  return [...files.values()].filter(notDropped(folder.path));
}

export function pickedPages(folder: Folder): Wanted[] {
  const inBrief = new Set(linkedInBrief(folder).map(({ id }) => id));
  return folder.searches.state.picks
    .map(({ url }) => wanted("found", url))
    .filter(({ id }) => !inBrief.has(id))
    .filter(notDropped(folder.path));
}

function asStored(folder: Folder, source: Wanted | FailedSource): Source {
  if ("status" in source) return source;
  const { document, failure } = folder.store.get(source.id);
  if (document) return { ...source, status: "read", document, stale: failure?.reason };
  return {
    ...source,
    status: "failed",
    reason: failure?.reason ?? "not read yet: the step that reads it has not finished.",
  };
}

export async function briefSources(folder: Folder): Promise<Source[]> {
  return [...(await filesInBrief(folder)), ...linkedInBrief(folder)].map((source) => asStored(folder, source));
}

export function snippetOf({ url, title, snippet, date, author, at }: Found): ReadSource {
  const markdown = `${snippet || title}\n`;
  const document = {
    kind: "page" as const,
    origin: url,
    url,
    title: title || undefined,
    date,
    author,
    markdown,
    locators: [],
  };
  return {
    ...wanted("snippet", url),
    status: "read",
    document: { ...document, hash: sha256(markdown), fetchedAt: at },
  };
}

/** What search found beyond the pages that have been read for the brief. */
export function freshResults(folder: Folder, known: ReadSource[]): Found[] {
  const read = new Set(known.filter(({ group }) => group !== "local").map(({ origin }) => normalise(origin)));
  const counts = notDropped(folder.path);
  return folder.searches.found().filter(({ url }) => !read.has(normalise(url)) && counts(wanted("found", url)));
}

export function keptResults(folder: Folder, known: ReadSource[]): Found[] {
  return freshResults(folder, known).filter(({ url }) => !folder.searches.isDropped(url));
}

function adds(snippet: ReadSource, page: Source | undefined): boolean {
  if (page?.status !== "read") return true;
  const inPage = new Set(textTerms(page.document.markdown));
  const terms = textTerms(snippet.document.markdown);
  return terms.filter((term) => inPage.has(term)).length < CONTAINED * terms.length;
}

/** Marked sources first; then the brief's others, the pages that search found, and snippets. */
export async function allSources(folder: Folder): Promise<Source[]> {
  const fromBrief = await briefSources(folder);
  const pages = pickedPages(folder).map((page) => asStored(folder, page));
  const snippets = keptResults(folder, fromBrief.filter(isRead))
    .filter(({ snippet }) => snippet)
    .map(snippetOf)
    .filter((snippet) =>
      adds(
        snippet,
        pages.find(({ origin }) => origin === snippet.origin),
      ),
    );
  return [...fromBrief, ...pages, ...snippets].sort((a, b) => Number(b.marked) - Number(a.marked));
}

/** Gives the ids of the sources that the brief cites for a point. */
export function citations({ brief }: Folder): (point: string) => string[] {
  const lines = brief.references.flatMap(({ kind, target, beside }) => {
    const { id } = kind === "url" ? wanted("web", target) : wanted("local", posix.normalize(target));
    return beside.map((line) => ({ id, line }));
  });
  return (point) => lines.filter(({ line }) => line.includes(point)).map(({ id }) => id);
}
