import { isAscii, isUtf8 } from "node:buffer";
import { NovaError } from "../../core/errors.ts";
import { bufferOf, type Input } from "./input.ts";

const BYTE_ORDER_MARK_BYTES = 3;
const META_CHARSET_BYTES = 16_384;
const BINARY_SAMPLE = 8192;
const REPLACEMENT = 0xfffd;

/** As a file is that was cut short, or had a few bytes pasted in. Other encodings seldom form UTF-8 by chance. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const text = new TextDecoder().decode(bytes);
  let lead = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 127) lead += code === REPLACEMENT ? -1 : 1;
  }
  return lead >= 0;
}

/** The text of a file or a reply. Only a web page may declare its encoding in its own markup. */
export async function decode({ bytes, contentType }: Input, { isHtml = false } = {}): Promise<string> {
  const charset = /charset\s*=\s*"?([\w:.-]+)/i.exec(contentType ?? "")?.[1];
  // Valid UTF-8 beyond ASCII is no accident, whereas labels often outlive the encoding that they name.
  const isPlainlyUtf8 = isUtf8(bytes) && !(isAscii(bytes) && (charset || isHtml));
  const text = isPlainlyUtf8
    ? new TextDecoder().decode(bytes)
    : (await import("encoding-sniffer")).decodeBuffer(bufferOf(bytes), {
        transportLayerEncodingLabel: charset,
        maxBytes: isHtml ? META_CHARSET_BYTES : BYTE_ORDER_MARK_BYTES,
        defaultEncoding: !isAscii(bytes) && isMostlyUtf8(bytes) ? "utf-8" : "windows-1252",
      });

  const sample = text.slice(0, BINARY_SAMPLE);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what tells binary data from text
  const controls = sample.match(/[\x00-\x07\x0e-\x19\x1c-\x1f]/g)?.length ?? 0;
  if (controls > 1 + sample.length / 100) {
    throw new NovaError("it is binary, in no format that Nova reads. Save it as PDF, DOCX or UTF-8 text.");
  }
  return text;
}
