import { readFileSync, statSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { codeOf, messageOf, NovaError } from "../core/errors.ts";
import type { Content, Document } from "./document.ts";
import { isPrivatePath } from "./private-files.ts";
import { isGenerated, isReadable } from "./readers/extensions.ts";
import { MAX_BYTES, MEGABYTE } from "./readers/input.ts";
import { stamp } from "./stamp.ts";

const INSTALLED_FOLDERS = new Set(["node_modules", "__pycache__"]);
export const PRIVATE = "dotfiles and key files are never read. If it holds no secret, copy it under another name.";

const SYSTEM_REASONS: Record<string, string> = {
  ENOENT: "no such file or folder. Check the name.",
  ENOTDIR: "no such file or folder. Check the name.",
  EACCES: "no permission to read it.",
  EPERM: "no permission to read it.",
  ELOOP: "its links lead in a circle.",
  ENAMETOOLONG: "the name is too long for a file.",
};

export interface Listing {
  /** POSIX paths relative to the root, sorted. */
  files: string[];
  /** What a folder holds that may not, or cannot, be read. Hidden files and unreadable formats are not listed. */
  refused: { path: string; reason: string }[];
}

/** The files that a reference means: itself, or the readable ones beneath it. Never reaches outside `root`. */
export async function listFiles(root: string, reference: string): Promise<Listing> {
  try {
    const realRoot = await fs.realpath(root);
    const relative = await spelledOnDisk(realRoot, namesIn(reference));
    const real = await realPathInside(realRoot, relative);
    if (!(await fs.stat(real)).isDirectory()) return { files: [relative], refused: [] };

    const listing: Listing = { files: [], refused: [] };
    await walk(realRoot, relative, new Set([real]), listing);
    listing.files.sort();
    return listing;
  } catch (error) {
    throw new NovaError(reasonFor(error), { cause: error });
  }
}

/** Reads the file at `file`, wherever it lies: a caller that must stay in a folder gets the path from `listFiles`. */
export async function readFile(file: string, origin: string, signal?: AbortSignal): Promise<Document> {
  return stamp(await readContent(file, signal), { origin });
}

export async function readContent(file: string, signal?: AbortSignal): Promise<Content> {
  const [bytes, { convert }] = await Promise.all([bytesOf(file, signal), import("./convert.ts")]);
  return convert({ bytes, name: path.basename(file) }, signal);
}

/** Whether a walk leaves a name out without a word. `~$` marks the lock file that Office keeps beside a document. */
export function isPassedOver(name: string): boolean {
  return name.startsWith(".") || name.startsWith("~$") || INSTALLED_FOLDERS.has(name) || isGenerated(name);
}

async function bytesOf(file: string, signal?: AbortSignal): Promise<Uint8Array> {
  try {
    const stats = statSync(file);
    if (stats.isDirectory()) throw new NovaError("it is a folder. Name the files in it.");
    // Opening a pipe or a device could wait for ever.
    if (!stats.isFile()) throw new NovaError("it is no ordinary file. Save its content to one.");
    if (stats.size > MAX_BYTES)
      throw new NovaError(`it is over the limit of ${MAX_BYTES / MEGABYTE} MB. Split it first.`);
    // A small file is read sooner than it could be handed to another thread.
    return stats.size < MEGABYTE ? readFileSync(file) : await fs.readFile(file, { signal });
  } catch (error) {
    signal?.throwIfAborted();
    throw new NovaError(reasonFor(error), { cause: error });
  }
}

export function reasonFor(error: unknown): string {
  return SYSTEM_REASONS[codeOf(error) ?? ""] ?? messageOf(error);
}

function namesIn(reference: string): string[] {
  if (/^(?:[\\/]|~[\\/]|[a-z]:[\\/]|file:)/i.test(reference)) {
    throw new NovaError("an absolute path is refused. Copy the file into the folder, and name it from there.");
  }
  const names = path.posix.normalize(reference.replaceAll("\\", "/")).split("/");
  if (names[0] === "..") throw new NovaError("it lies outside the folder. Copy it into the folder.");
  if (isPrivatePath(names.join("/"))) throw new NovaError(PRIVATE);
  return names.filter((name) => name !== "" && name !== ".");
}

/** A brief written on one system must work on another, so letter case and Unicode form matter only to break a tie. */
async function spelledOnDisk(root: string, names: string[]): Promise<string> {
  let found = "";
  for (const name of names) {
    const entries = await fs.readdir(path.join(root, found));
    const alike = entries.filter((entry) => entry.normalize().toLowerCase() === name.normalize().toLowerCase());
    const same = alike.find((entry) => entry === name) ?? alike.find((entry) => entry.normalize() === name.normalize());
    if (!same && alike.length > 1) throw new NovaError(`it could mean ${alike.join(" or ")}. Spell it exactly.`);
    found = path.posix.join(found, same ?? alike[0] ?? name);
    await realPathInside(root, found);
  }
  return found;
}

export async function realPathInside(root: string, relative: string): Promise<string> {
  const real = await fs.realpath(path.join(root, relative));
  const target = path.relative(root, real);
  if (target.split(path.sep)[0] === ".." || path.isAbsolute(target)) {
    throw new NovaError("it is a link that leads outside the folder. Copy the file into the folder.");
  }
  if (isPrivatePath(target)) throw new NovaError(PRIVATE);
  return real;
}

/** `seen` holds the real paths already taken, so that links neither repeat a file nor lead in circles. */
async function walk(root: string, folder: string, seen: Set<string>, listing: Listing): Promise<void> {
  const realFolder = await fs.realpath(path.join(root, folder));
  const entries = await fs.readdir(realFolder, { withFileTypes: true });
  entries.sort((a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()) || (a.name < b.name ? -1 : 1));

  for (const entry of entries) {
    if (isPassedOver(entry.name)) continue;
    const relative = path.posix.join(folder, entry.name);
    try {
      const isLink = entry.isSymbolicLink();
      const real = isLink ? await realPathInside(root, relative) : path.join(realFolder, entry.name);
      if (seen.has(real)) continue;
      seen.add(real);
      const type = isLink ? await fs.stat(real) : entry;
      if (type.isDirectory()) await walk(root, relative, seen, listing);
      else if (isPrivatePath(entry.name)) throw new NovaError(PRIVATE);
      else if (type.isFile() && isReadable(entry.name)) listing.files.push(relative);
    } catch (error) {
      listing.refused.push({ path: relative, reason: reasonFor(error) });
    }
  }
}
