import { type Format, formatByName } from "./extensions.ts";
import { bufferOf, type Input } from "./input.ts";

export type { Format };

const HEAD_BYTES = 2048;

/** ZIP (Office Open XML, OpenDocument, EPUB), the compound file of older Office, and RTF. */
const OFFICE_SIGNATURES = ["PK\x03\x04", "\xd0\xcf\x11\xe0", "{\\rtf"];

const FORMATS_BY_MEDIA_TYPE = new Map<string, Format>([
  ["text/html", "html"],
  ["application/xhtml+xml", "html"],
  ["text/markdown", "markdown"],
  ["text/x-markdown", "markdown"],
  ["text/csv", "csv"],
  ["text/tab-separated-values", "csv"],
  ["application/x-ipynb+json", "notebook"],
]);

export function mediaTypeOf({ contentType = "" }: Input): string {
  return contentType.replace(/;.*/s, "").trim().toLowerCase();
}

/** Chooses a reader: by signature, then by what the server and the name say, then by how the text opens. */
export function formatOf(input: Input): Format {
  const head = bufferOf(input.bytes).toString("latin1", 0, HEAD_BYTES);
  const named = formatByName(input.name);
  const mediaType = mediaTypeOf(input);

  if (OFFICE_SIGNATURES.some((signature) => head.startsWith(signature))) return "office";
  // Dropping the byte order mark and the zero bytes lets ASCII signatures show in UTF-16 too.
  const opening = head.replaceAll("\0", "").replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*/, "");
  // PDF viewers allow other bytes before the signature, but so would a note that merely mentions it.
  const claimsPdf = named === "pdf" || mediaType === "application/pdf";
  if (claimsPdf ? head.includes("%PDF-") : /^%PDF-\d/.test(opening)) return "pdf";
  if (/^(?:WEBVTT\b|\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->)/.test(opening)) return "subtitles";
  if (/^\{\s*"(?:cells"\s*:\s*\[\s*\{[\s\S]*"cell_type"|nbformat")/.test(opening)) return "notebook";

  const served = FORMATS_BY_MEDIA_TYPE.get(mediaType);
  if (served) return served;
  // A template or a component may open as a page does, and is still code.
  if (named !== "code" && /^(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)[\s>]/i.test(opening)) return "html";
  if (named && named !== "pdf" && named !== "office") return named;
  return /[/+](?:json|xml|javascript|yaml)$/.test(mediaType) ? "code" : "text";
}
