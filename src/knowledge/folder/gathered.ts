// A research folder as a knowledge base: its own files and the sources that were gathered, but not the report, which
// only repeats them.
import { realpathSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import {
  BRIEF_FILE,
  FINDINGS_FILE,
  FINDINGS_FORMAT,
  isReportFile,
  STATE_FOLDER,
  storedFile,
} from "../../core/research-files.ts";
import { readStored } from "../../core/stored.ts";
import { type FolderFile, fileAt } from "./scanner.ts";

const source = z.object({ id: z.string(), origin: z.string(), status: z.string(), title: z.string().optional() });
const FORMAT = { ...FINDINGS_FORMAT, schema: z.object({ sources: z.array(source) }) };

export function withGathered(root: string, own: Map<string, FolderFile>): Map<string, FolderFile> {
  const files = new Map([...own].filter(([id]) => id !== BRIEF_FILE && !isReportFile(id)));
  const { sources = [] } = readStored(path.join(root, STATE_FOLDER, FINDINGS_FILE), FORMAT) ?? {};
  for (const { id, origin, status, title } of sources) {
    // A source that is one of the folder's files is found as that file.
    if (status !== "read" || /[/\\]/.test(id) || own.has(path.posix.normalize(origin))) continue;
    const file = fileAt(root, storedFile(id));
    const place = path.join(root, storedFile(id));
    if (file && realpathSync(place) === place)
      files.set(file.id, { ...file, title, version: `${file.version} ${title}` });
  }
  return files;
}
