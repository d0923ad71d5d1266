import { NovaError } from "../../core/errors.ts";

/** What one conversion in a worker may use. */
export interface Limits {
  seconds: number;
  /** The worker's resident memory, native code and WebAssembly included. */
  megabytes: number;
}

export const LIMITS: Limits = { seconds: 120, megabytes: 2048 };

/** A conversion ran out of time or memory. The same bytes would again, so callers wait until they change. */
export class ConversionLimitError extends NovaError {
  override name = "ConversionLimitError";
}
