// The research folders under the one that is served, and their briefs.
import { copyFileSync, type Dirent, existsSync, mkdirSync, readdirSync } from "node:fs";
import path from "node:path";
import { writeWhole } from "../../core/stored.ts";
import { sha256 } from "../../core/text.ts";
import { findBrief, readBriefText } from "../../research/brief/brief.ts";
import { BRIEF_FILE, STATE_FOLDER } from "../../research/names.ts";

const DEPTH = 3;
const MOST_FOLDERS = 5000;

export interface BriefText {
  /** With `\n` line ends, as a text area has them. */
  text: string;
  hash: string;
}

export interface Saved extends Pick<BriefText, "hash"> {
  /** If the file had changed under the edit, where that version was copied to, within the folder. */
  copy?: string;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

const isBrief = ({ name }: Dirent): boolean => name.toLowerCase() === BRIEF_FILE;
export const hasBrief = (folder: string): boolean => entriesOf(folder).some(isBrief);

/** Relative to the root, the nearest first. */
export function researchFolders(root: string): string[] {
  const found: string[] = [];
  const folders = ["."];
  for (const folder of folders) {
    const entries = entriesOf(path.join(root, folder));
    if (entries.some(isBrief)) found.push(folder);
    if (folder.split("/").length >= DEPTH) continue;
    for (const entry of entries) {
      const isOwn = entry.isDirectory() && !/^\.|^node_modules$/.test(entry.name);
      if (isOwn && folders.length < MOST_FOLDERS) folders.push(path.posix.join(folder, entry.name));
    }
  }
  return found;
}

export async function briefIn(folder: string): Promise<BriefText | undefined> {
  if (!hasBrief(folder)) return undefined;
  const text = await readBriefText(folder);
  return { text: text.replace(/\r\n?/g, "\n"), hash: sha256(text) };
}

/** `base` is the hash of the brief that the edit began from. */
export async function saveBrief(folder: string, text: string, base?: string): Promise<Saved> {
  const file = hasBrief(folder) ? findBrief(folder) : path.join(folder, BRIEF_FILE);
  const present = existsSync(file) ? await readBriefText(folder) : undefined;
  const edited = present?.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text;
  const hash = sha256(edited);
  if (edited === present) return { hash };
  let copy: string | undefined;
  if (present !== undefined && sha256(present) !== base) {
    copy = `${STATE_FOLDER}/briefs/${new Date().toISOString().replaceAll(":", "-")}.md`;
    mkdirSync(path.dirname(path.join(folder, copy)), { recursive: true });
    copyFileSync(file, path.join(folder, copy));
  }
  writeWhole(file, edited, { durable: true });
  return { hash, copy };
}
