// Text reduced to what must match for a quotation to be exact. Typography and markup do not count; words do.
import { withoutLinks } from "../core/links.ts";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " " };

export function wordingOf(markdown: string): string {
  return withoutLinks(markdown)
    .replace(/<(https?:[^\s<>]+)>/g, "$1")
    .replace(/^[ \t>]*(?:[-+*][ \t]+|#{1,6}[ \t]+|\[\d+:\d\d(?::\d\d)?\] |[-|: ]{3,}$)?/gm, "")
    .replace(/\[\^\w+\]|[*_`\\\u00ad\u200b]/g, "")
    .replace(/&(amp|lt|gt|quot|nbsp);/g, (_, name: string) => ENTITIES[name] ?? "")
    .normalize("NFKC")
    .replace(/["“”„‟«»‘’‚‛‹›′]/g, "'")
    .replace(/ ?(?:[–—―]|-{2,3}) ?| - |[‐‑‒−]/g, "-")
    .replace(/[\s|]+/g, " ")
    .trim();
}
