import { DomUtils, parseDocument } from "htmlparser2";
import { NovaError } from "../../core/errors.ts";
import type { Content } from "../document.ts";

/** The page holds no text until its scripts have run, so a rendering service may still read it. */
export class NeedsJavaScriptError extends NovaError {
  override name = "NeedsJavaScriptError";
}

/** A web page's headings and paragraphs as Markdown. An error's message is only the reason. */
export function readHtml(html: string, _url?: string): Content {
  const page = parseDocument(html);
  const textOf = (node: Parameters<typeof DomUtils.textContent>[0]) =>
    DomUtils.textContent(node).replace(/\s+/g, " ").trim();
  const markdown = DomUtils.findAll(({ name }) => /^(p|h[1-6])$/.test(name), page)
    .map((block) => (block.name === "p" ? "" : `${"#".repeat(Number(block.name[1]))} `) + textOf(block))
    .join("\n\n");
  if (!markdown.trim()) {
    if (/<script/i.test(html)) throw new NeedsJavaScriptError("the page is empty until JavaScript runs");
    throw new NovaError("the page has no text");
  }
  const title = textOf(DomUtils.getElementsByTagName("title", page, true, 1));
  return { kind: "page", markdown, locators: [], ...(title && { title }) };
}
