import { LiteParse } from "@llamaindex/liteparse";
import { messageOf, NovaError } from "../../../core/errors.ts";
import type { Content } from "../../document.ts";
import { metadata } from "../markup.ts";
import { blocksOf } from "./blocks.ts";
import { passagesOf } from "./flow.ts";
import { commonest, type Line, type Page, spansIn } from "./geometry.ts";
import { markHeadings } from "./headings.ts";
import { lineEndFor } from "./hyphens.ts";
import { infoOf } from "./info.ts";
import { restoreNumbers } from "./lost-numbers.ts";
import { dropRunningText } from "./margins.ts";
import { pageOf } from "./page.ts";
import type { Body } from "./paragraphs.ts";
import { inWords, isRightToLeft } from "./right-to-left.ts";
import { noteOn, refuseUnreadable, scansAmong } from "./unreadable.ts";
import { textOf, write } from "./write.ts";

const MAX_PAGES = 10_000;

// liteparse gives positioned text and drawn rules. Its own Markdown invents headings and merges rows, so layout is done here.
const OPTIONS = {
  ocrEnabled: false,
  quiet: true,
  maxPages: MAX_PAGES,
  extractLinks: false,
  extractTextMetadata: true,
  extractVectorGraphics: true,
};
const parser = new LiteParse(OPTIONS);

export async function readPdf(bytes: Uint8Array): Promise<Content> {
  const pages = await pagesOf(bytes);
  const scans = await scansAmong(pages, bytes);
  refuseUnreadable(pages, scans);

  const body = bodyOf(pages.flatMap((page) => page.lines));
  dropRunningText(pages, body.size);
  const blocks = pages.flatMap((page) => blocksOf(page, body));
  const title = markHeadings(blocks, body);
  const lineEnd = lineEndFor(blocks.flatMap((block) => block.lines));
  const info = infoOf(bytes);
  return {
    kind: "pdf",
    ...write(passagesOf(blocks, body), lineEnd),
    ...metadata({ ...info, title: info.title ?? (title && textOf(title, lineEnd)) }),
    ...(scans.length > 0 && { unread: noteOn(scans) }),
  };
}

/** Finding the place of each word is slower, so it starts again with that only on meeting right-to-left text. */
async function pagesOf(bytes: Uint8Array, byWord = false): Promise<Page[]> {
  const pages: Page[] = [];
  const source = byWord ? new LiteParse({ ...OPTIONS, emitWordBoxes: true }) : parser;
  try {
    for await (const { result, totalPages } of source.parseBatches(bytes, { batchSize: 100 })) {
      if (totalPages > MAX_PAGES)
        throw new NovaError(`it has ${totalPages} pages, over the limit of ${MAX_PAGES}. Split it first.`);
      if (!byWord && result.pages.some((page) => page.textItems.some(isRightToLeft))) return pagesOf(bytes, true);
      await restoreNumbers(result.pages, bytes);
      pages.push(
        ...result.pages.map((page) => pageOf(byWord ? { ...page, textItems: inWords(page.textItems) } : page)),
      );
    }
  } catch (error) {
    if (error instanceof NovaError) throw error;
    if (/password|security/i.test(messageOf(error)))
      throw new NovaError("it is encrypted. Save a copy without the password.");
    throw new NovaError(`it is a damaged PDF (${messageOf(error)}). Download or export it again.`);
  }
  return pages;
}

function bodyOf(lines: Line[]): Body {
  const spans = spansIn(lines);
  const prose = spans.filter((span) => !span.isMonospace);
  const isMonospace = prose.length < 0.05 * spans.length;
  const size =
    commonest(
      isMonospace ? spans : prose,
      (span) => span.size,
      (span) => span.text.length,
    ) ?? 10;
  // Lines of two columns interleave, so each step is measured to the next line that starts at the same place.
  const steps = lines.flatMap((line, index) => {
    const below = lines.slice(index + 1, index + 4).find((next) => Math.abs(next.left - line.left) < 1);
    const isText =
      below &&
      line.size === size &&
      below.size === size &&
      /^\p{Ll}|^\p{Lo}/u.test(below.text) &&
      below.bottom > line.bottom;
    return isText ? [Math.round(((below.bottom - line.bottom) / size) * 20) / 20] : [];
  });
  return { size, isMonospace, leading: Math.min(commonest(steps, (step) => step) ?? 1.2, 2.5) };
}
