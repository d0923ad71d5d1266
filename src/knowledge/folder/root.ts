import { realpathSync, statSync } from "node:fs";
import { UsageError } from "../../core/errors.ts";

/** The real path of a folder that a user named. */
export function rootOf(folder: string): string {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`${folder}: no such folder.`);
  if (!stats.isDirectory()) throw new UsageError(`${folder}: it is a file. Name the folder that holds it.`);
  return realpathSync(folder);
}
