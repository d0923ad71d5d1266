import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { initSync, toMarkdownBytes } from "@firecrawl/anydoc-wasm";
import { codeOf, messageOf, NovaError } from "../../core/errors.ts";
import type { Content } from "../document.ts";
import { clean, firstHeading, metadata } from "./markup.ts";

initSync({
  module: readFileSync(createRequire(import.meta.url).resolve("@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm")),
});

/** Word, PowerPoint, Excel, OpenDocument, RTF and EPUB. */
export function readOffice(bytes: Uint8Array): Content {
  try {
    const markdown = clean(toMarkdownBytes(bytes)).trim();
    return { kind: "document", markdown, locators: [], ...metadata({ title: firstHeading(markdown) }) };
  } catch (error) {
    throw new NovaError(reasonFor(error));
  }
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
