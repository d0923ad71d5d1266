import { sha256 } from "../core/text.ts";
import type { Content, Document } from "./document.ts";

/** Makes a Document of content that has just been read. */
export function stamp(content: Content, from: Pick<Document, "origin" | "url" | "validators">): Document {
  return { ...content, ...from, hash: sha256(content.markdown), fetchedAt: new Date().toISOString() };
}
