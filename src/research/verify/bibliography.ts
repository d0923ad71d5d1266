// The source list for reference managers.
import { oneLine, slug } from "../../core/text.ts";
import { arxivPaper, parseUrl } from "../../sources/reference.ts";
import type { StoredSource } from "./stored.ts";

type Name = { family: string; given: string } | { literal: string };
interface CslDate {
  "date-parts": number[][];
}

export interface CslItem {
  id: string;
  type: "article" | "webpage" | "software" | "motion_picture" | "document";
  title: string;
  author?: Name[];
  issued?: CslDate;
  accessed: CslDate;
  URL?: string;
  archive?: string;
  number?: string;
  note?: string;
}

const ORGANISATION =
  /^the\b|\b(inc|ltd|llc|team|project|group|staff|labs?|news|press|university|institute|foundation|contributors|research|ai)\b/i;

/** A name is split only where it looks like a person's. */
function nameOf(written: string): Name {
  const [, family, given] = /^([^,]+), ([^,]+)$/.exec(written) ?? [];
  if (ORGANISATION.test(written)) return { literal: written };
  if (family && given) return { family, given };
  const [, first, last] = /^((?:\p{Lu}\S* ){1,2})((?:(?:van|von|de|der|da|di) )*\p{Lu}\S+)$/u.exec(written) ?? [];
  return first && last ? { family: last, given: first.trim() } : { literal: written };
}

/** A comma parts two people where each side is a whole name, and otherwise a family name from a given one. */
function namesIn(authors: string): Name[] {
  return authors.split(/; ?/).flatMap((part) => {
    const pieces = part.split(/,? (?:and|&) |, /);
    const names = pieces.map(nameOf);
    const isList =
      names.every((name) => "family" in name) || (pieces.length > 2 && names.some((name) => "family" in name));
    return isList ? names : nameOf(part);
  });
}

const dateOf = (iso: string): CslDate => ({ "date-parts": [iso.slice(0, 10).split("-").map(Number)] });

export function cslItems(sources: StoredSource[]): CslItem[] {
  const uses = new Map<string, number>();
  return sources.flatMap(({ origin, document, snippet }) => {
    if (!document) return [];
    const { kind, title = origin, date, fetchedAt } = document;
    const url = /^https?:/i.test(origin) ? parseUrl(origin) : undefined;
    const paper = url && arxivPaper(url);
    const author = document.author ? namesIn(document.author) : undefined;
    const [first] = author ?? [];
    const words = [
      first && ("family" in first ? first.family : first.literal),
      date?.slice(0, 4),
      /\p{L}{4,}/u.exec(title)?.[0],
    ];
    const key = slug(words.join(" ").normalize("NFD")).replace(/[^a-z\d]/g, "") || "source";
    uses.set(key, (uses.get(key) ?? 0) + 1);
    const byKind = {
      repository: "software",
      code: "software",
      transcript: "motion_picture",
      page: url && "webpage",
    } as const;
    return {
      id: uses.get(key) === 1 ? key : `${key}-${uses.get(key)}`,
      type: paper ? "article" : (byKind[kind as keyof typeof byKind] ?? "document"),
      title,
      author,
      issued: date ? dateOf(date) : undefined,
      accessed: dateOf(fetchedAt),
      URL: url?.href,
      ...(paper && { archive: "arXiv", number: paper.id }),
      note: snippet ? "Only a search snippet was read" : url ? undefined : `Local file ${origin}`,
    };
  });
}

const TEX: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "{": "\\textbraceleft{}",
  "}": "\\textbraceright{}",
};

/** BibTeX counts braces even where they are escaped, so they are spelled out. */
const tex = (text: string): string =>
  oneLine(text).replace(/[\\~^{}&%$#_]/g, (character) => TEX[character] ?? `\\${character}`);

export function bibtex(items: CslItem[]): string {
  const entries = items.map(({ id, title, author, issued, accessed, URL, archive, number, note }) => {
    const names = author?.map((name) =>
      "literal" in name ? `{${tex(name.literal)}}` : `${tex(name.family)}, ${tex(name.given)}`,
    );
    const fields = {
      title: `{${tex(title)}}`,
      author: names?.join(" and "),
      year: issued?.["date-parts"][0]?.[0],
      month: issued?.["date-parts"][0]?.[1],
      url: URL?.replace(/[{}\\]/g, encodeURIComponent),
      urldate: URL && accessed["date-parts"][0]?.map((part) => String(part).padStart(2, "0")).join("-"),
      eprint: number,
      archiveprefix: archive,
      note: note && tex(note),
    };
    const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `  ${name} = {${value}},` : []));
    return [`@misc{${id},`, ...lines, "}"].join("\n");
  });
  return entries.join("\n\n");
}
