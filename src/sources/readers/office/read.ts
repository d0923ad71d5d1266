import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { formatFromBytes, initSync, toMarkdownBytes } from "@firecrawl/anydoc-wasm";
import { codeOf, messageOf, NovaError } from "../../../core/errors.ts";
import type { Content } from "../../document.ts";
import { clean, firstHeading, joinLocated, metadata } from "../markup.ts";
import { withHeadings, withOutlineLevels } from "./headings.ts";
import { propertiesOf } from "./properties.ts";
import { withDividers } from "./slides.ts";

const UNHEADED_TABLE = /^\|(?: {2}\|)+\n(\|(?: --- \|)+\n)((?:\| [^|\n]* \|(?: {2}\|)+\n){0,10})(\|.*\n)/gm;

initSync({
  module: readFileSync(createRequire(import.meta.url).resolve("@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm")),
});

/** Word, PowerPoint, Excel, OpenDocument, RTF and EPUB. */
export function readOffice(bytes: Uint8Array): Content {
  const isZip = bytes[0] === "P".charCodeAt(0);
  const properties = isZip ? propertiesOf(bytes) : {};
  const format = formatFromBytes(bytes);
  const body =
    format === "pptx" || format === "odp" ? slidesOf(bytes, format) : { markdown: textOf(bytes, format), locators: [] };
  // A title in the properties often comes from a template, so the one that readers see goes first.
  const heading = firstHeading(body.markdown);
  const isHeadingFirst = format !== "epub" && body.markdown.startsWith("#") && format !== "xlsx" && format !== "ods";
  return {
    kind: "document",
    ...body,
    ...metadata({ ...properties, title: isHeadingFirst ? heading : properties.title }),
  };
}

function textOf(bytes: Uint8Array, format?: string): string {
  if (format === "rtf") return markdownOf(withOutlineLevels(bytes));
  return format === "epub" ? withHeadings(markdownOf(bytes)) : markdownOf(bytes);
}

function slidesOf(bytes: Uint8Array, format: "pptx" | "odp"): Pick<Content, "markdown" | "locators"> {
  const divider = `slide${randomUUID().replaceAll("-", "")}`;
  const slides = markdownOf(withDividers(bytes, format, divider)).split(divider);
  if (slides.length === 1) return { markdown: slides.join(""), locators: [] };
  return joinLocated(slides.map((slide, page) => [slide.trim(), { page }]));
}

function markdownOf(bytes: Uint8Array): string {
  try {
    return withHeaders(`${clean(toMarkdownBytes(bytes))}\n`).trim();
  } catch (error) {
    throw codeOf(error) ? new NovaError(reasonFor(error)) : error;
  }
}

/** anydoc gives a blank header to a table that marks none. The first full row is its header, and any above are its title. */
function withHeaders(markdown: string): string {
  return markdown.replace(UNHEADED_TABLE, (_, rule: string, titles: string, header: string) => {
    const paragraphs = titles
      .split("\n")
      .map((row) => row.replace(/^\| | (?:\| {2})*\|$/g, ""))
      .filter(Boolean);
    return [...paragraphs, `${header}${rule}`].join("\n\n");
  });
}

function reasonFor(error: unknown): string {
  switch (codeOf(error)) {
    case "encrypted":
      return "it is encrypted. Save a copy without the password.";
    case "unsupported":
      return "it is an archive, or in no format that Nova reads. Unpack it, or save it as PDF or DOCX.";
    case "resourceLimit":
      return `it is past a limit (${messageOf(error)}). Split it first.`;
    default:
      return `it is damaged (${messageOf(error)}). Open it and save it again.`;
  }
}
