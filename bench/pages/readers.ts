import { Readability } from "@mozilla/readability";
import { Defuddle } from "defuddle/node";
import { parseHTML } from "linkedom";
import TurndownService from "turndown";
import { gfm } from "turndown-plugin-gfm";
import { readHtml } from "../../src/sources/html/read.ts";
import type { Page } from "./sets.ts";

const turndown = new TurndownService({ headingStyle: "atx", codeBlockStyle: "fenced" }).use(gfm);

/** Each goes from a string of HTML to Markdown, parsing included. */
export const READERS: Record<string, (page: Page) => string | Promise<string>> = {
  Nova: ({ html, url }) => readHtml(html, url).markdown,
  defuddle: async ({ html, url }) => {
    // Without `useAsync: false` it would call some sites' APIs.
    const result = await Defuddle(parseHTML(html).document, url, { markdown: true, useAsync: false });
    return result.content;
  },
  Readability: ({ html }) => turndown.turndown(new Readability(parseHTML(html).document).parse()?.content ?? ""),
};
