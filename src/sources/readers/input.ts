export const MEGABYTE = 1024 * 1024;

/** The most that `convert` accepts. Callers can check a file's size against it before they read the file. */
export const MAX_BYTES = 200 * MEGABYTE;

export interface Input {
  bytes: Uint8Array;
  /** A file name or a URL's path. It is only a hint: content decides first. */
  name: string;
  /** The address that relative links are resolved against. */
  url?: string;
  /** The HTTP header, with its charset. */
  contentType?: string;
}

/** The same memory as a Buffer, with no copy. */
export function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
