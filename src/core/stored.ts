// Nova's JSON state files. Each holds a format `version`, and is replaced whole or not at all.
import { mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { ZodType } from "zod";
import { codeOf, messageOf, NovaError } from "./errors.ts";

class DamagedFileError extends NovaError {
  override name = "DamagedFileError";
}

export interface Format<T> {
  version: number;
  schema: ZodType<T>;
}

export function newerVersionError(file: string, found: number, known: number): NovaError {
  return new NovaError(`${file}: written by a newer Nova (format ${found}; this one reads ${known}). Upgrade Nova.`);
}

/** The file's text, or nothing where there is no such file. */
export function readIfThere(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new NovaError(`${file}: cannot be read (${codeOf(error) ?? messageOf(error)}).`);
  }
}

export function readStored<T>(file: string, format: Format<T>): T | undefined {
  const text = readIfThere(file);
  if (text === undefined) return undefined;
  try {
    const data = JSON.parse(text);
    if (data.version > format.version) throw newerVersionError(file, data.version, format.version);
    return format.schema.parse(data);
  } catch (error) {
    if (error instanceof NovaError) throw error;
    throw new DamagedFileError(`${file}: damaged. Restore it, or delete it to go on without what it held.`);
  }
}

/** As `readStored`, for what can be fetched or worked out again: a damaged file counts as none. */
export function readStoredIfSound<T>(file: string, format: Format<T>): T | undefined {
  try {
    return readStored(file, format);
  } catch (error) {
    if (error instanceof DamagedFileError) return undefined;
    throw error;
  }
}

/** `durable` waits for the disk: for what cannot be fetched or worked out again after a power cut. A `secret` is
 * for the user's eyes alone. */
export function writeWhole(file: string, text: string, { durable = false, secret = false } = {}): void {
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileAtomic.sync(file, text, { fsync: durable, ...(secret && { mode: 0o600 }) });
  } catch (error) {
    throw new NovaError(`${file}: cannot be written (${messageOf(error).split(",")[0]}).`);
  }
}

export function writeStored<T>(
  file: string,
  format: Format<T>,
  data: T,
  options?: Parameters<typeof writeWhole>[2],
): void {
  writeWhole(file, `${JSON.stringify({ version: format.version, ...data }, null, 2)}\n`, options);
}
