// LibreOffice marks headings in neither RTF nor EPUB in a way that anydoc knows.
import { bufferOf } from "../input.ts";

const HEADING_STYLE = /(\{\\s\d+\\(?![^{};]*\\outlinelevel)[^{};]*?) (heading ([1-9]);\})/gi;
/** anydoc heads a book with its title, and this is LibreOffice's for a document that has none. */
const NO_TITLE = /^# Unknown Title\n+/;
const BOLD_LINE = /^\*\*([^*\n]{0,100}[^*\n.,;:!])\*\*(?=\n\n)/gm;

/** Gives an RTF file's styles "Heading 1" to "Heading 9" their outline levels. */
export function withOutlineLevels(bytes: Uint8Array): Uint8Array {
  const marked = bufferOf(bytes)
    .toString("latin1")
    .replace(HEADING_STYLE, (_, style, name, level) => `${style}\\outlinelevel${level - 1} ${name}`);
  return Buffer.from(marked, "latin1");
}

/** In a book with no heading but its title, each short line in bold is one. Their levels are lost. */
export function withHeadings(markdown: string): string {
  const book = markdown.replace(NO_TITLE, "");
  return /\n#{1,6} /.test(markdown) ? book : book.replace(BOLD_LINE, "## $1");
}
