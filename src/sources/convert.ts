import { NovaError } from "../core/errors.ts";
import type { Content } from "./document.ts";
import { type Format, formatOf } from "./readers/format.ts";
import { type Input, MAX_BYTES, MEGABYTE } from "./readers/input.ts";
import { readAs } from "./readers/read-as.ts";

export { ConversionLimitError } from "./workers/limits.ts";

/** Up to these sizes a format converts sooner than a worker would start. Binary formats always go to a worker. */
const IN_PROCESS_BYTES: Partial<Record<Format, number>> = {
  markdown: 16 * MEGABYTE,
  text: 16 * MEGABYTE,
  code: 16 * MEGABYTE,
  notebook: 4 * MEGABYTE,
  html: 3 * MEGABYTE,
  subtitles: MEGABYTE,
  csv: MEGABYTE / 4,
};

/**
 * Turns the bytes of any format that Nova reads into Markdown. The message of a `NovaError` from here gives only the
 * reason and what to do: the caller adds the source's name.
 */
export async function convert(input: Input, signal?: AbortSignal): Promise<Content> {
  signal?.throwIfAborted();
  const size = input.bytes.length;
  if (size === 0) throw new NovaError("it is empty.");
  if (size > MAX_BYTES) throw new NovaError(`it is over the limit of ${MAX_BYTES / MEGABYTE} MB. Split it first.`);

  const format = formatOf(input);
  if (size <= (IN_PROCESS_BYTES[format] ?? 0)) return readAs(format, input);
  const { workers } = await import("./workers/pool.ts");
  const { bytes, name, url, contentType } = input;
  return workers.run({ format, input: { bytes, name, url, contentType } }, signal);
}
