// The research as one HTML file, which needs no server and no network.
import { createHash } from "node:crypto";
import path from "node:path";
import { escapeUTF8 } from "entities";
import { UsageError } from "../../core/errors.ts";
import { PAGE_FILE } from "../../core/research-files.ts";
import { readIfThere, writeWhole } from "../../core/stored.ts";
import { readBriefText } from "../../research/brief/brief.ts";
import { SourceStore } from "../../research/folder/store.ts";
import { setAside } from "../../research/report/save.ts";
import { asset, contentPolicy, page } from "./assets.ts";
import { type Dossier, dossierOf, type SourceText, textOf } from "./dossier.ts";
import { censorFor, withoutPaths } from "./private.ts";

export interface Exported {
  dossier: Dossier;
  /** Of the sources that are quoted. */
  texts: Record<string, SourceText>;
}

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** The last line holds the hash of all before it, which tells an export from a file that somebody has changed. */
const sealed = (html: string): string => `${html}<!-- nova export, format 1, ${hashOf(html)} -->\n`;
const isSealed = (html: string): boolean => html === sealed(html.replace(/<!-- nova export, .*\n$/, ""));

function dataOf(folder: string, dossier: Dossier): string {
  const store = new SourceStore(folder);
  const quoted = new Set(
    dossier.sections
      .flatMap(({ quotes, summary = [], disagreements = [] }) => [
        ...quotes,
        ...[...summary, ...disagreements].flatMap(({ cites }) => cites),
      ])
      .map(({ source }) => source),
  );
  // An id is made from the source's whole address, so the export has ids of its own.
  const ids = new Map(dossier.sources.map(({ id }, at) => [id, `source-${at + 1}`]));
  const documents = [...quoted].flatMap((id) => {
    const { document } = ids.has(id) ? store.get(id) : {};
    return document ? { id, document } : [];
  });
  const texts = Object.fromEntries(documents.map(({ id, document }) => [ids.get(id), textOf(document)]));
  const addresses = [...dossier.sources.map(({ origin }) => origin), ...documents.map(({ document }) => document.url)];
  const censor = censorFor(folder, addresses);

  return JSON.stringify({ dossier, texts } satisfies Exported, (name, value) => {
    if (typeof value !== "string") return value;
    if (name === "file") return undefined;
    if (name === "id" || name === "source") return ids.get(value);
    return name === "origin" || name === "reason" || name === "error" ? withoutPaths(censor(value)) : censor(value);
  });
}

export async function exportedPage(folder: string): Promise<string> {
  const dossier = dossierOf(folder, await readBriefText(folder));
  if (!dossier) throw new UsageError("There is nothing to export yet. Run the research first.");
  const [script, style] = [asset("export.js").replace(/<(?=\/script|!--)/gi, "\\x3C"), asset("style.css")];
  const policy = contentPolicy(`script-src ${hashOf(script)}`, `style-src ${hashOf(style)}`);
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${escapeUTF8(dossier.title)}</title>
<style>${style}</style>`;
  const data = dataOf(folder, dossier).replaceAll("<", "\\u003c");
  return sealed(page(head, `<script type="application/json" id="data">${data}</script>\n<script>${script}</script>`));
}

/** Writes research.html. One that Nova did not write as it stands is first saved as `backup`. */
export async function writePage(folder: string): Promise<{ file: string; backup?: string }> {
  const html = await exportedPage(folder);
  const file = path.join(folder, PAGE_FILE);
  const present = readIfThere(file);
  const backup = present === undefined || isSealed(present) ? undefined : setAside(file);
  writeWhole(file, html);
  return { file, backup };
}
