// Where the folders' indexes are kept. Beside each lies a note of its folder, so that it can go when the folder has.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { readIfThere, writeWhole } from "../../core/stored.ts";
import { sha256, slug } from "../../core/text.ts";

const NOTE = "-folder";
/** A folder whose parent is missing too may be on a drive that is not plugged in. */
const UNPLUGGED_MS = 30 * 24 * 3_600_000;

/** `root` is a real path. */
export function indexFileFor(cache: string, root: string): string {
  return path.join(cache, "knowledge", `${slug(path.basename(root), 30)}-${sha256(root).slice(0, 16)}.db`);
}

function isOrphan(file: string): boolean {
  const root = readIfThere(file + NOTE);
  if (!root || existsSync(root)) return false;
  const writtenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return existsSync(path.dirname(root)) || Date.now() - writtenAt > UNPLUGGED_MS;
}

/** Removes the indexes, of those beside this one, whose folders are gone. */
export function removeOrphans(file: string): void {
  const shelf = path.dirname(file);
  for (const name of readdirSync(shelf).filter((one) => one.endsWith(NOTE))) {
    const other = path.join(shelf, name.slice(0, -NOTE.length));
    try {
      if (isOrphan(other)) for (const end of ["", "-seal", "-journal", NOTE]) rmSync(other + end, { force: true });
    } catch {
      // Windows refuses while another process has it open. It goes another time.
    }
  }
}

/** Makes room for a folder's index, unless it has one. */
export function shelve(file: string, root: string): void {
  if (existsSync(file + NOTE)) return;
  // An index holds the documents' text, which other users may have no right to read.
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeWhole(file + NOTE, root);
  removeOrphans(file);
}
