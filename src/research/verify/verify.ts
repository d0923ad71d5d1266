import path from "node:path";
import { oneLine } from "../../core/text.ts";
import { syncIndex } from "../../knowledge/indexing.ts";
import { PassageIndex } from "../../knowledge/passage-index.ts";
import { queryTerms } from "../../knowledge/terms.ts";
import { wordingOf } from "../../knowledge/wording.ts";
import { normalise, unescaped } from "../../sources/reference.ts";
import { storedFile } from "../folder/source.ts";
import { claimsIn, type Link, type Quotation } from "./draft.ts";
import { finderOf, nearestIn } from "./match.ts";
import type { StoredSource } from "./stored.ts";

export interface QuoteCheck {
  line: number;
  text: string;
  /** `misattributed` is exact, but from another source than the one it cites. */
  status: "exact" | "altered" | "not-found" | "misattributed";
  /** The origin of the source that it stands in, or nearly does. */
  source?: string;
  original?: string;
  difference?: string;
}

export interface LinkCheck {
  line: number;
  href: string;
  /** `snippet` is a page of which only a search snippet was read. */
  status: "read" | "snippet" | "failed" | "not-a-source";
  reason?: string;
}

export interface Verification {
  quotes: QuoteCheck[];
  links: LinkCheck[];
  faults: number;
}

const isFault = ({ status }: QuoteCheck | LinkCheck): boolean => !["exact", "read", "snippet"].includes(status);

const isAddress = (href: string): boolean => /^https?:/i.test(href);

/** Writers drop a final slash or `www.`, and mix up http and https, without meaning another page. */
function identity(href: string, base: string): string {
  if (isAddress(href)) return normalise(href).replace(/^https?:\/\/(www\.)?|\/$/g, "");
  return path
    .resolve(base, unescaped(href.replace(/[#?].*/, "")).replaceAll("\\", "/"))
    .normalize()
    .toLowerCase();
}

/** A page's own word on its canonical address is left out: it could name any page. */
function addressesOf({ id, origin, document }: StoredSource): string[] {
  const own = isAddress(origin) ? origin : origin.split("/").map(encodeURIComponent).join("/");
  return [own, storedFile(id), document?.url, ...(document?.locators ?? []).map(({ url }) => url)].filter(
    (address) => address !== undefined,
  );
}

class Checker {
  readonly #read: Required<Pick<StoredSource, "id" | "origin" | "document">>[];
  readonly #byAddress = new Map<string, StoredSource[]>();
  readonly #bases: string[];
  readonly #wordings = new Map<string, string>();
  #titles?: Set<string>;
  #index?: PassageIndex;

  constructor(sources: StoredSource[], folder: string, documentFolder: string) {
    this.#read = sources.flatMap(({ id, origin, document }) => (document ? { id, origin, document } : []));
    // A draft that lies elsewhere may still have the links that it was given in research.md.
    this.#bases = [documentFolder, folder];
    for (const source of sources) {
      for (const key of new Set(addressesOf(source).map((address) => identity(address, folder)))) {
        this.#byAddress.getOrInsert(key, []).push(source);
      }
    }
  }

  link({ line, href }: Link): LinkCheck {
    const sources = this.#at(href);
    if (sources.some(({ document, snippet }) => document && !snippet)) return { line, href, status: "read" };
    if (sources.some(({ document }) => document)) return { line, href, status: "snippet" };
    return sources[0]
      ? { line, href, status: "failed", reason: sources[0].reason }
      : { line, href, status: "not-a-source" };
  }

  /** A link inside a quote is no citation if it was copied with the words. */
  isCopied({ href, isQuoted }: Link): boolean {
    return (
      isQuoted &&
      this.#read.some(
        ({ document }) => document.markdown.includes(href) || document.markdown.includes(href.replace(/[()]/g, "\\$&")),
      )
    );
  }

  isTitle({ text }: Quotation): boolean {
    const plain = (title: string): string => wordingOf(title).toLowerCase().replace(/[.,]$/, "");
    this.#titles ??= new Set(this.#read.flatMap(({ document: { title } }) => (title ? plain(title) : [])));
    return this.#titles.has(plain(text));
  }

  quote({ line, text, isCode, cites }: Quotation): QuoteCheck {
    const wording = wordingOf(text);
    const cited = new Set(this.#at(cites ?? "#").flatMap(({ id, document }) => (document ? id : [])));
    const standsIn = finderOf(wording);
    const holder = this.#read
      .toSorted((a, b) => Number(cited.has(b.id)) - Number(cited.has(a.id)))
      .find(({ id, document }) =>
        isCode ? codeStandsIn(text, document.markdown) : standsIn(this.#wordingOf(id, document.markdown)),
      );
    if (holder)
      return {
        line,
        text,
        status: cited.size > 0 && !cited.has(holder.id) ? "misattributed" : "exact",
        source: holder.origin,
      };

    const [nearest] = this.#search(wording)
      .flatMap(({ origin, passage }) => {
        const near = nearestIn(isCode ? oneLine(text) : wording, isCode ? oneLine(passage) : wordingOf(passage));
        return near ? { ...near, origin } : [];
      })
      .sort((a, b) => b.likeness - a.likeness);
    if (!nearest) return { line, text, status: "not-found" };
    return {
      line,
      text,
      status: "altered",
      source: nearest.origin,
      original: nearest.original,
      difference: nearest.difference,
    };
  }

  close(): void {
    this.#index?.close();
  }

  #at(href: string): StoredSource[] {
    return this.#bases.map((base) => this.#byAddress.get(identity(href, base))).find(Boolean) ?? [];
  }

  #wordingOf(id: string, markdown: string): string {
    return this.#wordings.getOrInsertComputed(id, () => wordingOf(markdown));
  }

  /** The likeliest passages, each with enough around it to hold a quotation that runs over its ends. */
  #search(wording: string): { origin: string; passage: string }[] {
    if (!this.#index) {
      this.#index = new PassageIndex(":memory:");
      syncIndex(
        this.#index,
        this.#read.map(({ id, document }) => ({ id, version: "", markdown: document.markdown })),
      );
    }
    return this.#index.search(queryTerms(wording), 8).flatMap(({ document: id, start, end }) => {
      const source = this.#read.find((one) => one.id === id);
      return source
        ? {
            origin: source.origin,
            passage: source.document.markdown.slice(Math.max(0, start - wording.length), end + wording.length),
          }
        : [];
    });
  }
}

function codeStandsIn(code: string, markdown: string): boolean {
  return oneLine(markdown).includes(oneLine(code));
}

/** Checks a document's quotations and links, offline. `folder` is the research folder, and `file` the document's path. */
export function verify(markdown: string, file: string, folder: string, sources: StoredSource[]): Verification {
  const checker = new Checker(sources, folder, path.dirname(file));
  try {
    const claims = claimsIn(markdown);
    const quotes = claims.quotations.flatMap((quotation) => {
      const check = checker.quote(quotation);
      return isFault(check) && checker.isTitle(quotation) ? [] : check;
    });
    const links = claims.links
      .filter((link) => !/^#|^(mailto|tel):/i.test(link.href) && !checker.isCopied(link))
      .map((link) => checker.link(link));
    return { quotes, links, faults: [...quotes, ...links].filter(isFault).length };
  } finally {
    checker.close();
  }
}
