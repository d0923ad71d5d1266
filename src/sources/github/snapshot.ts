import { isPrivatePath } from "../private-files.ts";
import { type Format, formatByName, isGenerated } from "../readers/extensions.ts";
import { MEGABYTE } from "../readers/input.ts";

/** A folder of a repository at one commit. */
export interface Snapshot {
  commit?: string;
  /** Paths are from the repository's root. Only files that were worth fetching have their bytes. */
  files: { path: string; size: number; bytes?: Buffer }[];
}

export type File = Snapshot["files"][number];
export type Relevance = (text: string) => number;

/** A notebook is mostly pictures, which its reader drops. Formats that are not here are only listed. */
const MAX_BYTES: Partial<Record<Format, number>> = {
  markdown: MEGABYTE / 2,
  text: MEGABYTE / 2,
  code: MEGABYTE / 4,
  notebook: 8 * MEGABYTE,
};

const NOT_ITS_OWN = /(?:^|\/)(?:node_modules|vendor|third_party|dist|__pycache__|__snapshots__)\//;
const SECONDARY = /(?:^|[/._-])(?:tests?|spec|fixtures?|testdata|changelog|licen[cs]e|code_of_conduct)(?:[/._-]|$)/i;

/** Git keeps only a pointer to a file that is in Large File Storage. */
export function isPointer(bytes: Buffer): boolean {
  return bytes.toString("latin1", 0, 64).startsWith("version https://git-lfs.github.com/spec/");
}

/** The part of a path that lies below the folder that the link named. */
export function within(folder: string, path: string): string {
  return folder ? path.slice(folder.length + 1) : path;
}

export function isWorthReading({ path, size }: File, folder: string): boolean {
  const format = formatByName(path);
  const fits = size > 0 && size <= ((format && MAX_BYTES[format]) ?? 0);
  return fits && !isPrivatePath(path) && !isGenerated(path) && !NOT_ITS_OWN.test(within(folder, path));
}

/** Best first: the folder's README, then by relevance, then the project's own work before its tests, shallow first. */
export function ranked<T extends { path: string; text?: string }>(
  files: T[],
  folder: string,
  relevance?: Relevance,
): T[] {
  const scored = files.map((file) => {
    const path = within(folder, file.path);
    const depth = path.split("/").length + (SECONDARY.test(path) ? 100 : 0);
    const score = relevance?.(`${file.path}\n${file.text ?? ""}`) || 0;
    return { file, readme: Number(/^readme(?:\.\w+)?$/i.test(path)), score, depth };
  });
  scored.sort(
    (a, b) => b.readme - a.readme || b.score - a.score || a.depth - b.depth || (a.file.path < b.file.path ? -1 : 1),
  );
  return scored.map(({ file }) => file);
}
