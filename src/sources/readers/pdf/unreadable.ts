// Finds the pages that show words which cannot be read from the file.
import { LiteParse } from "@llamaindex/liteparse";
import { NovaError } from "../../../core/errors.ts";
import type { Page } from "./geometry.ts";

/** A scan may bear a stamp or a page number as text, but no more than this on a page. */
const STAMP_CHARACTERS = 100;
/** Pages that differ in more than their numbers, in more ways than this, have captions or titles and no stamps. */
const STAMP_KINDS = 2;
/** A scan that was fitted within a page's margins covers at least this share of it. */
const SCAN_COVERAGE = 0.6;
const MOST_NAMED = 10;

const textOn = (page: Page): string => page.lines.map((line) => line.text).join("");

/** The numbers of the pages that are a picture, with no text but a stamp. */
export async function scansAmong(pages: Page[], bytes: Uint8Array): Promise<number[]> {
  const sparse = pages.filter((page) => textOn(page).length <= STAMP_CHARACTERS);
  const stampOn = (page: Page) => textOn(page).replace(/\d/g, "");
  const areStamped = new Set(sparse.map(stampOn)).size <= STAMP_KINDS;
  const bare = new Map(
    (areStamped ? sparse : sparse.filter((page) => !stampOn(page))).map((page) => [page.number, page]),
  );
  if (bare.size === 0) return [];
  const targetPages = [...bare.keys()].join(",");
  const found = await new LiteParse({ ocrEnabled: false, quiet: true, maxPages: pages.length, targetPages }).isComplex(
    bytes,
  );
  return found.flatMap(({ pageNumber, fullPageImage, largestImageCoverage }) => {
    const page = bare.get(pageNumber);
    return page && (fullPageImage || (largestImageCoverage >= SCAN_COVERAGE && !stampOn(page))) ? pageNumber : [];
  });
}

export function refuseUnreadable(pages: Page[], scans: number[]): void {
  const texts = pages.map(textOn);
  if (!texts.some(Boolean) || scans.length === pages.length) {
    throw new NovaError("no text on any page (a scan?). Run OCR on it first.");
  }
  const sample = texts.map((text) => text.slice(0, 200)).join("");
  if (sample.replace(/[^\ue000-\uf8ff\ufffd]/g, "").length > sample.length / 2) {
    throw new NovaError("its fonts do not say which letters they draw. Run OCR on it first.");
  }
}

export function noteOn(scans: number[]): string {
  const more = scans.length > MOST_NAMED ? ` and ${scans.length - MOST_NAMED} more` : "";
  const pages = `${scans.slice(0, MOST_NAMED).join(", ")}${more}`;
  return scans.length === 1
    ? `page ${pages} is a picture (a scan?) and was not read. Run OCR to read it.`
    : `pages ${pages} are pictures (scans?) and were not read. Run OCR to read them.`;
}
