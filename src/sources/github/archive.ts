import { createGunzip } from "node:zlib";
import { Parser } from "tar/parse";
import type { ReadEntry } from "tar/read-entry";
import { NovaError } from "../../core/errors.ts";
import { TooLargeError } from "../net/failures.ts";
import { MEGABYTE } from "../readers/input.ts";
import { isWorthReading, type Snapshot } from "./snapshot.ts";

const MAX_UNPACKED_BYTES = 500 * MEGABYTE;
const MAX_KEPT_BYTES = 100 * MEGABYTE;
const MAX_FILES = 100_000;

/** The files beneath `folder` in a repository's tarball. Nothing touches the disk, and links are passed over. */
export async function unpack(archive: Buffer, folder: string, signal?: AbortSignal): Promise<Snapshot> {
  const snapshot: Snapshot = { files: [] };
  let kept = 0;
  let fault: unknown;

  function take(entry: ReadEntry): void {
    snapshot.commit ??= /^[0-9a-f]{40}$/.exec(entry.globalExtended?.comment ?? "")?.[0];
    // Everything lies in one folder that is named for the repository and the commit.
    const path = entry.path.slice(entry.path.indexOf("/") + 1);
    if (entry.type === "File" && (folder === "" || `${path}/`.startsWith(`${folder}/`))) {
      const file: Snapshot["files"][number] = { path, size: entry.size };
      snapshot.files.push(file);
      if (isWorthReading(file, folder)) {
        kept += entry.size;
        const chunks: Buffer[] = [];
        entry.on("end", () => Object.assign(file, { bytes: Buffer.concat(chunks) }));
        entry.on("data", (chunk) => chunks.push(chunk));
      }
    }
    entry.resume();
  }

  // The ratio stops the parser from unzipping a second layer, which would escape the count below.
  const parser = new Parser({ strict: true, maxDecompressionRatio: 1, onReadEntry: take });
  parser.on("error", (error) => (fault ??= error));
  try {
    let unpacked = 0;
    for await (const chunk of createGunzip({ chunkSize: 256 * 1024 }).end(archive)) {
      signal?.throwIfAborted();
      parser.write(chunk);
      if (fault) throw fault;
      unpacked += chunk.length;
      if (unpacked > MAX_UNPACKED_BYTES || kept > MAX_KEPT_BYTES || snapshot.files.length > MAX_FILES) {
        throw new TooLargeError(MAX_UNPACKED_BYTES);
      }
    }
    return snapshot;
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof TooLargeError) throw error;
    throw new NovaError("GitHub's archive of it is damaged. Try again later.", { cause: error });
  }
}
