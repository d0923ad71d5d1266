// Others' text goes into research.md as text: it can open no tag, load no image and close no block of ours.
import MarkdownIt, { type Token } from "markdown-it";
import { oneLine } from "../../core/text.ts";
import { fence } from "../../sources/readers/markup.ts";

const blockParser = new MarkdownIt({ html: false }).disable(["inline", "text_join", "reference"]);
/** Reads as the most trusting viewer would. */
const viewer = new MarkdownIt({ html: true });
viewer.validateLink = () => true;

const SAFE_LINK = /^(https?:|mailto:|[^:]*$|[^:]*[/?#])/i;
const DANGERS = String.raw`<(?=[a-z/!?])|!(?=\[)|(?<=\]):|(?<=\])\((?=\s*<?(?!https?:|mailto:)[^\s/?#)]*[:&\\])`;
const DANGERS_OUTSIDE_CODE = new RegExp(
  String.raw`\\.|(?<!${"`"})(${"`"}+)(?!${"`"}).{1,2000}?(?<!${"`"})\1(?!${"`"})|<https?://[^\s<>]*>|(${DANGERS})`,
  "gi",
);
const EVERY_OPENER = /\\.|([<[])/g;

/** Plain text, such as a title or a reason, on one line. */
export function literal(text: string): string {
  return oneLine(text)
    .replace(/[\\`*[\]<|~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|#(?=#*$)/gu, "\\$&")
    .replace(/^[#>+=-]|(?<=^\d+)[.)](?= )/, "\\$&");
}

/** An address or a relative path, in a form that can stand between a link's parentheses. */
export function destination(address: string): string {
  return address.replace(/[\s<>()\\`|"]/g, (character) =>
    /[()]/.test(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
}

function isHarmless(markdown: string): boolean {
  if (!/<|\][(:]/.test(markdown)) return true;
  const harmful = ({ type, attrs, children }: Token): boolean =>
    /^(html|image)/.test(type) ||
    (type === "link_open" && !SAFE_LINK.test(String(attrs?.[0]?.[1]))) ||
    (children ?? []).some(harmful);
  const env = {};
  return !viewer.parse(markdown, env).some(harmful) && !("references" in env);
}

function escaped(markdown: string, neutralise: (line: string) => string): string {
  const lines = markdown.split("\n");
  const code = new Set<number>();
  let closer = "";
  for (const { type, map, markup, level, content } of blockParser.parse(markdown, {})) {
    const [first = 0, after = 0] = map ?? [];
    if (type === "fence" || type === "code_block") for (let line = first; line < after; line++) code.add(line);
    // A fence inside a list or a quote ends with it. One at the top would swallow the rest of the file.
    if (type === "fence" && level === 0 && after - first < content.replace(/[^\n]$/, "\n").split("\n").length + 1)
      closer = `\n${markup}`;
    if (type !== "heading_open") continue;
    // A source's headings go below ours.
    if (markup.startsWith("#"))
      lines[first] = lines[first]?.replace(/#+/, (marks) => "#".repeat(Math.min(6, marks.length + 3))) ?? "";
    else lines[after - 1] = lines[after - 1]?.replace(/[=-]+\s*$/, "") ?? "";
  }
  return lines.map((line, at) => (code.has(at) ? line : neutralise(line))).join("\n") + closer;
}

/** A source's Markdown. Images become links; code is left exactly as it is. */
export function inert(source: string): string {
  const markdown = source.replace(/^\n+|(?<!\s)\s+$/g, "");
  const gently = escaped(markdown, (line) =>
    line.replace(DANGERS_OUTSIDE_CODE, (all, _, danger?: string, at = 0) => {
      if (danger === "!") return "";
      return danger === undefined || (danger === ":" && !/^[\s>*+\d.)-]*\[[^\]]*\]$/.test(line.slice(0, at)))
        ? all
        : `\\${danger}`;
    }),
  );
  if (isHarmless(gently)) return gently;
  // What looked like a code span was none, so nothing is trusted.
  const strictly = escaped(markdown, (line) =>
    line.replace(EVERY_OPENER, (all, opener) => (opener ? `\\${opener}` : all)),
  );
  return isHarmless(strictly) ? strictly : fence(markdown, "text");
}
