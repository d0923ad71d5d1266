import { LiteParse } from "@llamaindex/liteparse";
import { messageOf, NovaError } from "../../../core/errors.ts";
import type { Content } from "../../document.ts";
import { clean, firstHeading, joinLocated, metadata } from "../markup.ts";

export async function readPdf(bytes: Uint8Array): Promise<Content> {
  const parser = new LiteParse({ ocrEnabled: false, quiet: true, outputFormat: "markdown", imageMode: "off" });
  const { pages } = await parser.parse(bytes).catch((error) => {
    if (/password/i.test(messageOf(error))) throw new NovaError("it is encrypted. Save a copy without the password.");
    throw new NovaError(`it is a damaged PDF (${messageOf(error)}). Download or export it again.`);
  });
  const filled = pages.filter((page) => page.text.trim());
  if (filled.length === 0) throw new NovaError("no text on any page (a scan?). Run OCR on it first.");
  const body = joinLocated(filled.map((page) => [clean(page.markdown).trim(), { page: page.pageNum }]));
  return { kind: "pdf", ...body, ...metadata({ title: firstHeading(body.markdown) }) };
}
