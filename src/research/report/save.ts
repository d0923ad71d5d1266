import { constants, copyFileSync, existsSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { readIfThere, readStoredIfSound, writeFailure, writeStored, writeWhole } from "../../core/stored.ts";
import { sha256 } from "../../core/text.ts";
import type { Folder } from "../folder/folder.ts";
import { RESULT_FILE } from "../names.ts";

const FORMAT = { version: 1, schema: z.object({ hashes: z.array(z.string()) }) };

/** Copies a file to a dated name beside it. */
export function setAside(file: string): string {
  const date = new Date().toISOString().slice(0, 10);
  for (let copy = 1; ; copy++) {
    const backup = file.replace(/\w+$/, `${date}${copy > 1 ? `-${copy}` : ""}.$&`);
    if (existsSync(backup)) continue;
    try {
      copyFileSync(file, backup, constants.COPYFILE_EXCL);
      return backup;
    } catch (error) {
      throw writeFailure(backup, error);
    }
  }
}

/** Writes research.md. One that Nova did not write as it stands is first saved as `backup`. */
export function saveReport(folder: Folder, markdown: string): { file: string; backup?: string } {
  const file = path.join(folder.path, RESULT_FILE);
  const record = folder.stateFile("written.json");
  const present = readIfThere(file);
  const isOurs =
    present !== undefined &&
    (present === markdown || readStoredIfSound(record, FORMAT)?.hashes.includes(sha256(present)));
  const backup = present === undefined || isOurs ? undefined : setAside(file);
  // Both hashes are recorded first, so that after a kill either file is known as Nova's.
  writeStored(record, FORMAT, { hashes: [...new Set([markdown, ...(isOurs ? [present] : [])])].map(sha256) });
  if (present !== markdown) writeWhole(file, markdown, { durable: true });
  return { file, backup };
}
