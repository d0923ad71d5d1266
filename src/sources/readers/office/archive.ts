import { unzipSync } from "fflate";
import { messageOf, NovaError } from "../../../core/errors.ts";
import { MEGABYTE } from "../input.ts";

const MAX_UNPACKED_BYTES = 512 * MEGABYTE;
const MAX_PARTS = 50_000;

export type Parts = Record<string, Uint8Array>;

/** The parts of a ZIP archive whose names match. An archive past the limits is refused before anything is unpacked. */
export function partsOf(bytes: Uint8Array, wanted: RegExp): Parts {
  let unpacked = 0;
  let count = 0;
  const measure = ({ originalSize }: { originalSize: number }) => {
    unpacked += originalSize;
    if (unpacked > MAX_UNPACKED_BYTES)
      throw new NovaError(`it unpacks to over ${MAX_UNPACKED_BYTES / MEGABYTE} MB. Split it first.`);
    if (++count > MAX_PARTS) throw new NovaError(`it has over ${MAX_PARTS} parts. Split it first.`);
    return false;
  };
  try {
    unzipSync(bytes, { filter: measure });
    return unzipSync(bytes, { filter: ({ name }) => wanted.test(name) });
  } catch (error) {
    if (error instanceof NovaError) throw error;
    throw new NovaError(`it is damaged (${messageOf(error)}). Download or save it again.`);
  }
}
