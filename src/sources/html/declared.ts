// Reads what a page declares about itself to machines.

import { decodeHTML } from "entities/decode";
import { oneLine } from "../../core/text.ts";
import { printable } from "./parse.ts";
import { closest, type Element, rawText, setOf } from "./tree.ts";

type Json = Record<string, unknown>;
export type PageType = "article" | "product" | undefined;

/** What the head, the meta tags and JSON-LD declare. */
export interface Declared {
  /** The values of each meta tag, by its name in lower case. */
  meta: Map<string, string[]>;
  /** JSON-LD's description of the page or of its main work, and all its things by their ids. */
  work: Json;
  things: Map<unknown, Json>;
  title?: string;
  canonical?: string;
  base?: string;
  hasScripts: boolean;
}

export const MAX_FIELD = 2000;
const DECLARING = setOf("title base link script meta");
const WORK_TYPES = [/Article|Posting|Report|Recipe|Question|Review$/, /Product|HowTo|Course|Book/, /Page$/];

export const plain = (text: unknown): string =>
  typeof text === "string" ? oneLine(printable(decodeHTML(text.slice(0, MAX_FIELD)))) : "";
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value ? [value] : []);
export const isJson = (value: unknown): value is Json => typeof value === "object" && value !== null;

export function readDeclared(elements: Element[]): Declared {
  const declared: Declared = { meta: new Map(), work: {}, things: new Map(), hasScripts: false };
  const things: Json[] = [];
  for (const element of elements.filter(({ tag }) => DECLARING.has(tag))) {
    const { tag, attributes } = element;
    if (closest(element, (outer) => outer.tag === "svg")) continue;
    if (tag === "title") declared.title ??= plain(rawText(element));
    else if (tag === "base") declared.base ??= attributes.href;
    else if (tag === "link" && attributes.rel?.toLowerCase() === "canonical") declared.canonical ??= attributes.href;
    else if (tag === "script" && attributes.type?.includes("ld+json"))
      for (const thing of parseJsonLd(element)) things.push(thing);
    else if (tag === "script") declared.hasScripts = true;
    else if (tag === "meta" && attributes.content?.trim()) {
      const name = (attributes.property ?? attributes.name ?? "").toLowerCase().replace(/^dcterms\./, "dc.");
      declared.meta.getOrInsert(name, []).push(plain(attributes.content));
    }
  }
  for (const thing of things) if (thing["@id"] && thing.name) declared.things.set(thing["@id"], thing);
  for (const type of WORK_TYPES.toReversed()) {
    const works = things.filter((thing) => listOf(thing["@type"]).some((name) => type.test(plain(name))));
    // Among several works, as in a list of posts, only one that the title names is the page's own.
    const named = works.find((work) =>
      comparable(declared.title ?? "").includes(comparable(plain(work.headline ?? work.name)) || "?"),
    );
    declared.work = { ...declared.work, ...(named ?? (works.length <= 2 ? works[0] : undefined)) };
  }
  return declared;
}

/** Only the things at the top are returned: those nested in them are their authors, citations and comments. */
function parseJsonLd(script: Element): Json[] {
  try {
    const top = listOf(JSON.parse(rawText(script).replace(/[\n\r\t]/g, " "))).filter(isJson);
    const things = top.flatMap((thing) => listOf(thing["@graph"] ?? thing)).filter(isJson);
    return things.flatMap((thing) => [thing, thing.mainEntity].filter(isJson));
  } catch {
    return []; // Broken JSON-LD is common, and the page is still worth reading.
  }
}

/** Letters and digits only, for telling whether two spellings are the same title. */
export const comparable = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

export const schemaTypes = ({ work }: Declared): string => listOf(work["@type"]).map(plain).join(" ");

export function typeOf(declared: Declared): PageType {
  const { meta } = declared;
  const types = schemaTypes(declared);
  const social = meta.get("og:type")?.[0] ?? "";
  if (/Article|BlogPosting/.test(types) || meta.has("citation_title")) return "article";
  if (/Product/.test(types) || social === "product") return "product";
  return social === "article" && !/Collection/.test(types) ? "article" : undefined;
}
