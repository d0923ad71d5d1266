import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { reasonFor } from "../../sources/local.ts";
import { decode } from "../../sources/readers/decode.ts";
import { normalise } from "../../sources/reference.ts";
import { BRIEF_FILE, MINIMAL_BRIEF } from "../names.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { type Reference, referencesIn } from "./references.ts";
import { treeOf } from "./tree.ts";

const MAX_BYTES = 2_000_000;
/** The brief and the result are no sources, though a brief may well mention them. */
export const OWN_FILE = /^(\.\/)?(article_guideline\.md|research(\.\d{4}-[\d-]+)?\.(md|html))$/i;

export interface Brief extends Outline {
  /** Each source once, in the order of the brief. */
  references: Reference[];
}

function distinct(references: Reference[]): Reference[] {
  const seen = new Map<string, Reference>();
  for (const reference of references) {
    const key = reference.kind === "url" ? normalise(reference.target) : path.posix.normalize(reference.target);
    const first = seen.getOrInsert(key, { ...reference, beside: [] });
    first.marked ||= reference.marked;
    first.beside.push(...reference.beside);
  }
  return [...seen.values()].filter(({ target }) => !OWN_FILE.test(target));
}

/** A server's tools each open the folder anew. How a brief reads depends on its text, and on which of its names exist. */
let last: { markdown: string; existing: Map<string, boolean>; brief: Brief } | undefined;

export function parseBrief(markdown: string, folder: string): Brief {
  const exists = (file: string): boolean => existsSync(path.resolve(folder, file.replaceAll("\\", "/")));
  if (last?.markdown === markdown && [...last.existing].every(([file, was]) => exists(file) === was)) return last.brief;

  const existing = new Map<string, boolean>();
  const tree = treeOf(markdown);
  const { references, prose } = referencesIn(tree, (file) => existing.getOrInsertComputed(file, exists));
  last = { markdown, existing, brief: { ...outlineOf(tree, prose), references: distinct(references) } };
  return last.brief;
}

/** The path of a folder's brief. Throws, having changed nothing, unless this is a research folder. */
export function findBrief(folder: string): string {
  if (!existsSync(folder)) throw new UsageError(`${folder}: no such folder.`);
  if (!statSync(folder).isDirectory())
    throw new UsageError(`${folder}: this is a file. Name the folder that holds ${BRIEF_FILE}.`);
  const names = readdirSync(folder);
  const name = names.find((one) => one === BRIEF_FILE) ?? names.find((one) => one.toLowerCase() === BRIEF_FILE);
  if (name) return path.join(folder, name);
  const near = names.find((one) => /guideline|^brief\./i.test(one));
  const advice = near ? `If ${near} is the brief, rename it. Otherwise write one like this:` : "Write one like this:";
  throw new UsageError(`${folder}: there is no ${BRIEF_FILE} here. ${advice}\n\n${MINIMAL_BRIEF}`);
}

export async function readBriefText(folder: string): Promise<string> {
  const file = findBrief(folder);
  try {
    if (statSync(file).size > MAX_BYTES)
      throw new Error(`over the limit of ${MAX_BYTES / 1e6} MB. Move the source material into files of its own.`);
    return await decode({ bytes: readFileSync(file), name: file });
  } catch (error) {
    throw new UsageError(`${file}: ${reasonFor(error)}`);
  }
}
