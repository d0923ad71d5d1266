// Lists a folder's files with a stamp of each, again and again. The calls are synchronous, which is several times
// quicker for thousands of small ones.
import { type Dirent, type FSWatcher, lstatSync, readdirSync, watch } from "node:fs";
import { codeOf, UsageError } from "../../core/errors.ts";
import { isPassedOver, PRIVATE, realPathInside, reasonFor } from "../../sources/local.ts";
import { isKeyFile } from "../../sources/private-files.ts";
import { isReadable } from "../../sources/readers/extensions.ts";
import { IGNORE_FILE, type IgnoreRules, isIgnored, rulesAbove, withRulesOf } from "./ignore-rules.ts";

const MOST_FILES = 200_000;
/** A smaller folder is looked over in full for each search. */
const WATCHED_FROM = 200;
/** Network drives and some mounts send no events, so up to this share of the time goes to looking anyway. */
const SHARE_SPENT_LOOKING = 0.01;

export interface FolderFile {
  /** POSIX, relative to the folder. */
  id: string;
  /** Changes when the file does. */
  version: string;
  changedAt: number;
  title?: string;
}

export interface Skipped {
  path: string;
  reason: string;
}

export interface Scan {
  files: Map<string, FolderFile>;
  skipped: Skipped[];
  /** Links are never followed: what they lead to is either outside the folder or listed under its own name. */
  links: string[];
}

/** Nothing for what is gone, or is no ordinary file. */
export function fileAt(root: string, id: string): FolderFile | undefined {
  const stats = lstatSync(`${root}/${id}`, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  // Small whole numbers are written out far sooner than fractions. These are the low bits of the microseconds.
  const version = `${stats.size} ${(stats.mtimeMs * 1000) | 0} ${(stats.ctimeMs * 1000) | 0}`;
  return { id, version, changedAt: stats.ctimeMs };
}

/** The links of a scan that lead where Nova does not go. */
export async function refusedLinks(root: string, { links }: Scan): Promise<Skipped[]> {
  const refusal = (path: string): Promise<Skipped[]> =>
    realPathInside(root, path).then(
      () => [],
      (error: unknown) => [{ path, reason: reasonFor(error) }],
    );
  return (await Promise.all(links.map(refusal))).flat();
}

export class Scanner {
  readonly #root: string;
  readonly #watchers: FSWatcher[] = [];
  /** The files that were named by events since the last scan. */
  readonly #touched = new Set<string>();
  /** Each watched folder's rules, by its path. */
  readonly #rules = new Map<string, IgnoreRules>();
  #last?: Scan;
  #trustedUntil = 0;

  /** `root` is a real path. */
  constructor(root: string) {
    this.#root = root;
  }

  /** Gives the very same object while nothing is known to have changed. */
  scan(): Scan {
    const last = this.#last;
    this.#last = (last && performance.now() < this.#trustedUntil && this.#amended(last)) || this.#whole();
    this.#touched.clear();
    return this.#last;
  }

  get isWatching(): boolean {
    return this.#watchers.length > 0;
  }

  close(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
    this.#rules.clear();
    this.#trustedUntil = 0;
  }

  /** Nothing if more than ordinary files have changed. */
  #amended(last: Scan): Scan | undefined {
    if (this.#touched.size === 0) return last;
    for (const id of this.#touched) {
      const folder = id.slice(0, id.lastIndexOf("/") + 1);
      const name = id.slice(folder.length);
      const rules = this.#rules.get(folder);
      if (!rules || name === IGNORE_FILE || this.#rules.has(`${id}/`)) return undefined;
      if (isPassedOver(name)) continue;
      try {
        if (lstatSync(`${this.#root}/${id}`, { throwIfNoEntry: false })?.isFile() === false) return undefined;
        const file = isReadable(name) && !isKeyFile(name) && !isIgnored(rules, id) && fileAt(this.#root, id);
        if (file) last.files.set(id, file);
        else last.files.delete(id);
      } catch {
        return undefined;
      }
    }
    return { ...last };
  }

  #whole(): Scan {
    const start = performance.now();
    const scan: Scan = { files: new Map(), skipped: [], links: [] };
    const watches = (this.#last?.files.size ?? 0) >= WATCHED_FROM;
    this.close();
    this.#trustedUntil = watches ? Number.POSITIVE_INFINITY : 0;
    try {
      this.#walk("", rulesAbove(this.#root), scan);
    } catch (error) {
      this.close();
      throw new UsageError(`${this.#root}: ${reasonFor(error)}`);
    }
    const end = performance.now();
    this.#trustedUntil = Math.min(this.#trustedUntil, end + (end - start) / SHARE_SPENT_LOOKING);
    return scan;
  }

  #walk(folder: string, outer: IgnoreRules, scan: Scan): void {
    if (this.#trustedUntil > 0) this.#watch(folder);
    const entries = readdirSync(`${this.#root}/${folder}`, { withFileTypes: true });
    const rules = entries.some(({ name }) => name === IGNORE_FILE) ? withRulesOf(this.#root, folder, outer) : outer;
    this.#rules.set(folder, rules);
    for (const entry of entries) {
      if (isPassedOver(entry.name)) continue;
      try {
        this.#take(folder + entry.name, entry, rules, scan);
      } catch (error) {
        if (error instanceof UsageError) throw error;
        if (codeOf(error) !== "ENOENT") scan.skipped.push({ path: folder + entry.name, reason: reasonFor(error) });
      }
    }
  }

  #take(id: string, entry: Dirent, rules: IgnoreRules, scan: Scan): void {
    const isFolder = entry.isDirectory();
    if (isIgnored(rules, isFolder ? `${id}/` : id)) return;
    if (isFolder) this.#walk(`${id}/`, rules, scan);
    else if (entry.isSymbolicLink()) scan.links.push(id);
    else if (isKeyFile(entry.name)) scan.skipped.push({ path: id, reason: PRIVATE });
    else if (isReadable(entry.name)) {
      const file = fileAt(this.#root, id);
      if (file && scan.files.set(id, file).size > MOST_FILES) {
        throw new UsageError(`it holds over ${MOST_FILES} files. Name a folder within it, or add a ${IGNORE_FILE}.`);
      }
    }
  }

  #watch(folder: string): void {
    const distrust = (): void => {
      this.#trustedUntil = 0;
    };
    try {
      const watcher = watch(`${this.#root}/${folder}`, { persistent: false }, (_, name) => {
        // An event for the watched folder itself comes under its own name.
        if (!name || this.#touched.size > 1000 || (!folder && this.#root.endsWith(name))) distrust();
        else this.#touched.add(folder + name);
      });
      this.#watchers.push(watcher.on("error", distrust));
    } catch (error) {
      // A folder that cannot be read is reported by the walk. Otherwise the system is out of watches.
      if (codeOf(error) !== "EACCES") distrust();
    }
  }
}
