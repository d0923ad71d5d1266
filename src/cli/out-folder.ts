import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { codeOf, messageOf, UsageError } from "../core/errors.ts";
import { writeFailure } from "../core/stored.ts";
import { isAddress } from "../sources/read.ts";
import { parseUrl, unescaped, watchUrl } from "../sources/reference.ts";

/** File systems allow 255 bytes, and a number and an extension may follow. */
const MAX_NAME_BYTES = 230;

/** Where `nova read --out` writes. It never replaces a file: a name that is taken gets a number. */
export class OutFolder {
  /** The last number given out for each name, in lower case, since some file systems ignore case. */
  readonly #numbers = new Map<string, number>();
  readonly #taken = new Set<string>();
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
    try {
      mkdirSync(folder, { recursive: true });
    } catch (error) {
      throw new UsageError(`--out ${folder}: cannot be made a folder (${messageOf(error).split(",")[0]}).`);
    }
  }

  /** Takes a name now, so that numbers follow the order of the sources. The function saves, and returns the path. */
  reserve(source: string): (markdown: string) => string {
    const name = nameOf(source);
    let file = this.#next(name);
    return (markdown) => {
      while (!written(file, `${markdown}\n`)) file = this.#next(name);
      return file;
    };
  }

  #next(name: string): string {
    const key = name.normalize().toLowerCase();
    const number = (this.#numbers.get(key) ?? 0) + 1;
    this.#numbers.set(key, number);
    const suffix = number > 1 ? `-${number}` : "";
    if (this.#taken.has(key + suffix)) return this.#next(name);
    this.#taken.add(key + suffix);
    return path.join(this.#folder, `${name}${suffix}.md`);
  }
}

/** False if the file holds something else. The same text is left as it is, so a repeated command adds no copies. */
function written(file: string, text: string): boolean {
  try {
    writeFileSync(file, text, { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return readFileSync(file, "utf8") === text;
    // Half a file would keep the name from the whole one.
    rmSync(file, { force: true });
    throw writeFailure(file, error);
  }
}

function nameOf(source: string): string {
  const url = isAddress(source) ? parseUrl(source) : undefined;
  const name = url ? nameInAddress(url) : path.parse(source).name;
  const fitting = Buffer.from(name).toString("utf8", 0, MAX_NAME_BYTES);
  return fitting.replace(/\uFFFD+$/, "") || "source";
}

function nameInAddress(url: URL): string {
  const last = watchUrl(url)?.split("=")[1] ?? url.pathname.split("/").findLast(Boolean);
  // An extension begins with a letter: `2401.17464` has none.
  const name = last ? unescaped(last).replace(/\.[a-z][a-z0-9]{0,7}$/i, "") : url.hostname;
  return name
    .replace(/[\p{C}\\/:*?"<>|]+/gu, "-")
    .replace(/^[-.\s]+/, "")
    .replace(/^(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, "$&_");
}
