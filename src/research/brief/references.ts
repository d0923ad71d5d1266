// Finds the addresses and files that a brief names, wherever it names them.
import { wordsOf } from "../../knowledge/terms.ts";
import { formatByName } from "../../sources/readers/extensions.ts";
import { unescaped } from "../../sources/reference.ts";
import { labelled, type Role, roleOf } from "./roles.ts";
import type { Node, Span } from "./tree.ts";
import { words } from "./vocabulary.ts";

export interface Reference {
  kind: "url" | "file";
  /** As the brief gives it. */
  target: string;
  /** The brief marks it out, so it ranks first. */
  marked: boolean;
  /** The words of each line that cites it or, where it has a line to itself, of the item above. */
  beside: string[];
}

/** Whether a path, relative to the brief, leads to anything. */
export type Exists = (file: string) => boolean;

const ADDRESS = /^(?:https?|ftp|file):\/\/\S+$/i;
const WWW = /^www\.[\w-]+\.\S+$/i;
const QUOTED = /["“„«]([^"“”«»\n]{1,255})["”“»]|(?<!\p{L})['‘]([^'‘’\n]{1,255})['’](?!\p{L})/gu;
const PRODUCT = /^[A-Z][A-Za-z\d]*\.js$/;
/** A line with only these words around its references, as in "See X for more", makes no point of its own. */
const POINTING = words("see read use from and or also too in at the for more detail details based on");
const REMARK_AFTER_NAME = /(?<=\.\w{1,5}|\/)(?::\s| [–—-] | \().*$/;
const MOST_WORDS_IN_A_NAME = 8;
const PUNCTUATION_AROUND = /^[("'“‘[]+|[.,;:!?)"'”’\]]{1,4}$/g;
const EMPTIED_BRACKETS = /\((?:see|from)?[\s,:]*\)|["“]["”]/gi;
/** What is left of ", see X and Y" at the end of a line. */
const EMPTIED_POINTER = /[,;.:–—-] (?:see|cf\.?|sources?:?)(?: also| and| or|[ ,]){0,20}\.?$/i;
const MARKS_ITSELF = /\b(golden|primary|must[- ]read) (source|reference)\b|\(golden\)|\b(article|lesson) code\b/i;

/** `listed` means that the name is in a list of sources, so that it is meant as a file even if there is none. */
function isFile(name: string, how: "quoted" | "code" | "bare", listed: boolean, exists: Exists): boolean {
  if (!/[\p{L}\p{N}]/u.test(name) || name.length > 255 || /[<>|*?]|:\/\//.test(name)) return false;
  const format = formatByName(name);
  // "/proc" in a sentence is a subject, although this machine may have one.
  if (!listed && !format && name.startsWith("/")) return false;
  const looksLikePath = /\.\w+$|[/\\]/.test(name);
  if ((how !== "bare" || looksLikePath) && exists(name)) return true;
  if (PRODUCT.test(name) || !looksLikePath || (/\s/.test(name) && (how !== "quoted" || !format))) return false;
  if (listed)
    return format !== undefined || /^[.~/]|\/$/.test(name) || (how !== "bare" && /\.[a-z]\w{1,4}$/.test(name));
  // In running text, `package.json` is more likely a subject than a source.
  return how !== "bare" && format !== undefined && (how === "quoted" || format !== "code" || /[/\\]/.test(name));
}

type Found = Omit<Reference, "marked" | "beside"> & { written: string };

function address(written: string): Found | undefined {
  if (WWW.test(written)) return { kind: "url", target: `https://${written}`, written };
  return ADDRESS.test(written) ? { kind: "url", target: written, written } : undefined;
}

/** The longest name with spaces in it that ends at this word, and is that of a file. */
function spacedName(parts: string[], last: number, exists: Exists): string | undefined {
  if (!formatByName(parts[last]?.replace(PUNCTUATION_AROUND, "") ?? "")) return undefined;
  for (let first = Math.max(0, last + 1 - MOST_WORDS_IN_A_NAME); first < last; first++) {
    const name = parts
      .slice(first, last + 1)
      .join(" ")
      .replace(PUNCTUATION_AROUND, "");
    if (exists(name)) return name;
  }
  return undefined;
}

function inText(text: string, listed: boolean, exists: Exists): Found[] {
  const found: Found[] = [];
  const add = (written: string, how: "quoted" | "bare"): boolean => {
    const one =
      address(written) ?? (isFile(written, how, listed, exists) && { kind: "file" as const, target: written, written });
    if (one) found.push(one);
    return Boolean(one);
  };
  // A line may be no more than a name, with spaces in it and perhaps a remark after it.
  const name = text.trim().replace(REMARK_AFTER_NAME, "");
  if ((listed || /\.\w+$/.test(name)) && /[\p{L}\p{N}]/u.test(name) && name.length <= 255 && exists(name))
    return [{ kind: "file", target: name, written: name }];
  const rest = text.replace(QUOTED, (all, double, single) =>
    add((double ?? single).trim().replace(/[.,;]$/, ""), "quoted") ? " " : all,
  );
  const parts = rest.split(/\s+/);
  for (const [at, word] of parts.entries()) {
    if (!/[./\\]./.test(word) && !word.endsWith("/")) continue;
    add(spacedName(parts, at, exists) ?? word.replace(PUNCTUATION_AROUND, ""), "bare");
  }
  return found;
}

function inSpan({ kind, text, href }: Span, listed: boolean, exists: Exists): Found[] {
  if (href !== undefined) {
    const isElsewhere = /^#|^[a-z][a-z\d+-]+:/i.test(href) || !href;
    const link =
      address(href) ??
      (isElsewhere ? undefined : { kind: "file" as const, target: unescaped(href.replace(/[#?].*$/, "")) });
    return link ? [{ ...link, written: text }] : [];
  }
  if (kind !== "code") return inText(text, listed, exists);
  const one =
    address(text) ?? (isFile(text, "code", listed, exists) && { kind: "file" as const, target: text, written: text });
  return one ? [one] : [];
}

/** The references in a tree, and for each node its words without them. */
export function referencesIn(root: Node, exists: Exists): { references: Reference[]; prose: (node: Node) => string } {
  const references: Reference[] = [];
  const proseOf = new Map<Node, string>();

  function visit(node: Node, above: Role, itemAbove = ""): void {
    const own = node.kind === "heading" || node.children.length > 0 ? roleOf(node.text) : "topic";
    const role =
      [own, labelled(node.text).role].find((one) => one === "marked" || (one === "sources" && above !== "marked")) ??
      above;
    const listed = role === "sources" || role === "marked";
    const marked = role === "marked" || MARKS_ITSELF.test(node.text);
    // An address in a code block is an example, unless the block is a list of sources.
    const spans = node.kind === "code" && !listed ? [] : node.spans;
    const beside: string[] = [];
    const pieces = spans.map((span) => {
      const found = inSpan(span, listed, exists);
      for (const { kind, target } of found) references.push({ kind, target, marked, beside });
      const without = found.reduce((text, { written }) => text.replace(written, ""), span.text);
      // A link's words belong to the sentence around it, unless they are only its address.
      return {
        without,
        within: span.kind === "link" && !address(span.text) && !formatByName(span.text) ? span.text : without,
      };
    });
    const outside = pieces.map(({ without }) => without).join("");
    const isOnlyAPointer =
      outside !== spans.map(({ text }) => text).join("") &&
      wordsOf(outside).every((word) => POINTING.has(word.toLowerCase()));
    const prose = (isOnlyAPointer ? "" : pieces.map(({ within }) => within).join(""))
      .replace(EMPTIED_BRACKETS, "")
      .replace(/\s+/g, " ")
      .replace(/ (?=[.,;](\s|$))/g, "")
      .replace(EMPTIED_POINTER, "")
      .trim();
    proseOf.set(node, prose);
    if (!listed && (prose || itemAbove)) beside.push(prose || itemAbove);
    for (const child of node.children) visit(child, role, node.kind === "item" ? prose : "");
  }

  visit(root, "topic");
  return { references, prose: (node) => proseOf.get(node) ?? node.text };
}
