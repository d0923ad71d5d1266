// The files of a research folder. Research writes them, and a knowledge base reads them.
export const BRIEF_FILE = "article_guideline.md";
export const RESULT_FILE = "research.md";
export const PAGE_FILE = "research.html";
export const STATE_FOLDER = ".nova";
/** In the state folder. It lists the sources. */
export const FINDINGS_FILE = "research.json";
export const FINDINGS_FORMAT = { version: 1, remedy: "Run nova research, which writes it again." };

/** Where a source's Markdown is stored, relative to the research folder. */
export function storedFile(id: string): string {
  return `${STATE_FOLDER}/sources/${id}.md`;
}

/** research.md or research.html, or a dated copy of one. */
export function isReportFile(name: string): boolean {
  return /^research(?:\.[\d-]+)?\.(?:md|html)$/.test(name);
}
