// Readable names for the passages of one document. They come from headings, so an edit elsewhere leaves them alone.

import { withoutLinks } from "../core/links.ts";
import { oneLine, slug } from "../core/text.ts";
import type { Passage } from "./passages.ts";

const OWN_ANCHOR = /\s*\{#([^\s{}]+)\}$/;

/** The badges and anchors in a README's headings. `Vec<T>` is no tag, and the last may have been cut short. */
const TAG =
  /(`[^`]*`)|(?<!\\)<\/?(?:a|img|br|span|sup|sub|small|code|em|strong|picture|source)(?:\s[^<>]*(?:>|$)|\/?>)/g;

function wordingOfHeading(heading: string): string {
  return oneLine(withoutLinks(heading).replace(TAG, "$1").replace(OWN_ANCHOR, ""));
}

function nameOf(heading = ""): string {
  return slug(OWN_ANCHOR.exec(heading)?.[1] ?? wordingOfHeading(heading).replace(/['’]/g, ""));
}

/** The headings above a passage, on one line. */
export function trailOf(headings: string[]): string {
  return headings.map(wordingOfHeading).join(" > ");
}

/**
 * A section's first passage is `refund-window` and its next `refund-window.2`. A repeated heading takes its parent's
 * name first, and then a number. Text under no heading is named after the title, or else the file.
 */
export function anchorsOf(passages: Passage[], file: string, title = ""): string[] {
  const titled = slug(title);
  const isHeading = passages.some(({ headings }) => headings.includes(title));
  const unheaded = (!isHeading && titled) || slug(file.replace(/^.*\/|\.[^./]*$/g, "")) || "text";
  const uses = new Map<string, number>();
  let section = "";
  let part = 0;
  return passages.map(({ headings, blocks }) => {
    if (section && blocks[0]?.kind !== "heading") return `${section}.${++part}`;
    const own = nameOf(headings.at(-1)) || unheaded;
    const parent = uses.has(own) && nameOf(headings.at(-2));
    const name = parent ? `${parent}-${own}` : own;
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    section = use > 1 ? `${name}~${use}` : name;
    part = 1;
    return section;
  });
}
