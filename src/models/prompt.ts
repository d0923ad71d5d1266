// Pieces for writing prompts.
import { estimateTokenCount } from "tokenx";
import { oneLine } from "../core/text.ts";

/** Others' text as data between tags. It cannot close its tag, or open another like it. */
export function delimited(tag: string, attributes: Record<string, string>, text: string): string {
  const written = Object.entries(attributes).map(
    ([name, value]) => ` ${name}="${oneLine(value).replace(/["<>]/g, "'")}"`,
  );
  return `<${tag}${written.join("")}>\n${text.replace(new RegExp(`<(?=\\s*/?\\s*${tag})`, "gi"), "&lt;")}\n</${tag}>`;
}

/** The first of the items whose texts fit in so many tokens; one at the least. */
export function fitting<T>(items: T[], tokens: number, textOf: (item: T) => string): T[] {
  let left = tokens;
  const over = items.findIndex((item) => {
    left -= estimateTokenCount(textOf(item)) + 1;
    return left < 0;
  });
  return over < 0 ? items : items.slice(0, Math.max(1, over));
}
