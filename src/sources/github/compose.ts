import MarkdownIt from "markdown-it";
import type { Content, Locator } from "../document.ts";
import { cleanLine, escapeInline, fence } from "../readers/markup.ts";

/** One stretch of a document that is made of several files or comments. */
export interface Part {
  /** Plain text. */
  heading?: string;
  markdown: string;
  place?: Pick<Locator, "file" | "url">;
  /** The part's own, counted from the start of its Markdown. */
  locators?: Locator[];
}

const blocks = new MarkdownIt({ html: true }).disable(["inline", "text_join"]);

/** Joins parts under headings of the first level, so that a part's own headings stay beneath its name. */
export function compose(parts: Part[]): Pick<Content, "markdown" | "locators"> {
  const locators: Locator[] = [];
  let markdown = "";
  for (const { heading, place, ...part } of parts) {
    if (markdown) markdown += "\n\n";
    locators.push({ offset: markdown.length, ...place });
    if (heading) markdown += `# ${escapeInline(cleanLine(heading))}\n\n`;
    const { text, shift } = contained(part.markdown);
    for (const inner of part.locators ?? []) {
      locators.push({ ...inner, ...place, offset: markdown.length + shift + inner.offset });
    }
    markdown += text;
  }
  return { markdown: markdown.trimEnd(), locators };
}

/** A fence or an HTML comment that is left open would swallow every later part, so such text goes in as code. */
function contained(markdown: string): { text: string; shift: number } {
  const last = blocks.parse(`${markdown}\n\n# end`, {}).at(-1);
  if (last?.type === "heading_close") return { text: markdown, shift: 0 };
  const text = fence(markdown, "markdown");
  return { text, shift: text.indexOf("\n") + 1 };
}
