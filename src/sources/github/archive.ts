import { createGunzip } from "node:zlib";
import { entries } from "tar";
import { NovaError } from "../../core/errors.ts";
import { TooLargeError } from "../net/failures.ts";
import { MEGABYTE } from "../readers/input.ts";
import { isWorthReading, type Snapshot } from "./snapshot.ts";

const MAX_UNPACKED_BYTES = 500 * MEGABYTE;
const MAX_KEPT_BYTES = 100 * MEGABYTE;
const MAX_FILES = 100_000;

async function* unzipped(archive: Buffer, signal?: AbortSignal): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of createGunzip({ chunkSize: 256 * 1024 }).end(archive)) {
    signal?.throwIfAborted();
    size += chunk.length;
    if (size > MAX_UNPACKED_BYTES) throw new TooLargeError(MAX_UNPACKED_BYTES);
    yield chunk;
  }
}

/** The files beneath `folder` in a repository's tarball. Nothing touches the disk, and links are passed over. */
export async function unpack(archive: Buffer, folder: string, signal?: AbortSignal): Promise<Snapshot> {
  const snapshot: Snapshot = { files: [] };
  let kept = 0;
  try {
    // The ratio stops the reader from unzipping a second layer, which would escape the count of bytes.
    for await (const entry of entries(unzipped(archive, signal), { strict: true, maxDecompressionRatio: 1 })) {
      snapshot.commit ??= /^[0-9a-f]{40}$/.exec(entry.globalExtended?.comment ?? "")?.[0];
      // Everything lies in one folder that is named for the repository and the commit.
      const path = entry.path.slice(entry.path.indexOf("/") + 1);
      if (entry.type !== "File" || !(folder === "" || `${path}/`.startsWith(`${folder}/`))) continue;
      const file = { path, size: entry.size };
      const isKept = isWorthReading(file, folder);
      if (isKept) kept += entry.size;
      if (kept > MAX_KEPT_BYTES || snapshot.files.length === MAX_FILES) throw new TooLargeError(MAX_UNPACKED_BYTES);
      snapshot.files.push(isKept ? { ...file, bytes: Buffer.from(await entry.arrayBuffer()) } : file);
    }
    return snapshot;
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof TooLargeError) throw error;
    throw new NovaError("GitHub's archive of it is damaged. Try again later.", { cause: error });
  }
}
