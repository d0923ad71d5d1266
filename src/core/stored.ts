// Nova's JSON state files. Each holds a format `version`, and is replaced whole or not at all.
import {
  chmodSync,
  chownSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import type { ZodType } from "zod";
import { codeOf, messageOf, StateError } from "./errors.ts";

class DamagedFileError extends StateError {
  override name = "DamagedFileError";
}

export interface Format<T> {
  version: number;
  schema: ZodType<T>;
  /** What to do about a damaged file, where Nova can write it again. */
  remedy?: string;
}

const WRITE_FAULTS: Record<string, string> = {
  ENOSPC: "the disk is full. Free some space, and try again.",
  EDQUOT: "your disk quota is used up. Free some space, and try again.",
  EFBIG: "it would pass the system's limit on the size of a file.",
  EACCES: "no permission to write there.",
  EPERM: "no permission to write there.",
  EROFS: "the disk is read-only.",
};

export function writeFailure(file: string, cause: unknown): StateError {
  const reason = WRITE_FAULTS[codeOf(cause) ?? ""] ?? `${messageOf(cause).split(",")[0]}.`;
  return new StateError(`${file} cannot be written: ${reason}`, { cause });
}

export function newerVersionError(file: string, found: number, known: number): StateError {
  return new StateError(`${file}: written by a newer Nova (format ${found}; this one reads ${known}). Upgrade Nova.`);
}

/** The file's text, or nothing where there is no such file. */
export function readIfThere(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new StateError(`${file}: cannot be read (${codeOf(error) ?? messageOf(error)}).`);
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
    if (error instanceof StateError) throw error;
    const { remedy = "Restore it, or delete it to go on without what it held." } = format;
    throw new DamagedFileError(`${file}: damaged. ${remedy}`);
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

/**
 * `durable` waits for the disk: for what cannot be fetched or worked out again after a power cut. A `secret` is for the
 * user's eyes alone. A file that is replaced keeps its mode and owner, and a link its target.
 *
 * write-file-atomic and its kin will not do: they call write(2) once, so on a full disk they put half a file in place.
 */
export function writeWhole(file: string, text: string, { durable = false, secret = false } = {}): void {
  let draft: string | undefined;
  try {
    const before = statSync(file, { throwIfNoEntry: false });
    const target = before ? realpathSync(file) : file;
    const folder = path.dirname(target);
    mkdirSync(folder, { recursive: true });
    draft = path.join(folder, `.nova-${Math.random().toString(36).slice(2)}.tmp`);
    writeFileSync(draft, text, { flag: "wx", flush: durable, mode: secret ? 0o600 : before?.mode });
    if (before && !secret && statSync(draft).mode !== before.mode) chmodSync(draft, before.mode);
    if (before && before.uid !== 0 && process.getuid?.() === 0) chownSync(draft, before.uid, before.gid);
    renameSync(draft, target);
  } catch (error) {
    if (draft) rmSync(draft, { force: true });
    throw writeFailure(file, error);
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
