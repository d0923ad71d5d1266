import type { Content } from "../document.ts";
import { clean, fence, firstHeading, isoDateOf, metadata } from "./markup.ts";

const FRONT_MATTER = /^---[ \t]*\n(?=[\w"#])([\s\S]{1,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/;

/** Markdown or plain text, line for line. Front matter becomes metadata. */
export async function readText(source: string): Promise<Content> {
  const text = clean(source);
  const [block = "", yaml] = FRONT_MATTER.exec(text) ?? [];
  const fields = yaml ? await fieldsOf(yaml) : undefined;
  const rest = fields ? text.slice(block.length) : text;
  const body = rest.slice(rest.lastIndexOf("\n", rest.length - rest.trimStart().length) + 1);
  const line = text.slice(0, text.length - body.length).split("\n").length;
  return {
    kind: "text",
    markdown: body.trimEnd(),
    locators: [{ offset: 0, line }],
    ...metadata({
      title: textOf(fields?.title) || firstHeading(body),
      author: textOf(fields?.author ?? fields?.authors),
      date: isoDateOf(textOf(fields?.date)),
    }),
  };
}

/** Source code as one fence. */
export function readCode(source: string, language?: string): Content {
  const code = clean(source).trimEnd();
  const markdown = code && fence(code, language);
  return { kind: "code", markdown, locators: [{ offset: markdown.indexOf("\n") + 1, line: 1 }] };
}

/** What stands between two rules is front matter only if it is a YAML mapping. */
async function fieldsOf(yaml: string): Promise<Record<string, unknown> | undefined> {
  const { parse } = await import("yaml");
  try {
    const value: unknown = parse(yaml, { schema: "failsafe", logLevel: "error", uniqueKeys: false });
    return value && typeof value === "object" && !Array.isArray(value) ? { ...value } : undefined;
  } catch {
    return undefined;
  }
}

/** A string, a `{ name }` or a list of either. */
function textOf(value: unknown): string {
  return [value]
    .flat()
    .map((item) => (item && typeof item === "object" && "name" in item ? item.name : item))
    .filter((item) => typeof item === "string")
    .join(", ");
}
