import { isAscii, isUtf8 } from "node:buffer";
import { NovaError } from "../../core/errors.ts";
import { bufferOf, type Input } from "./input.ts";

const BYTE_ORDER_MARK_BYTES = 3;
const META_CHARSET_BYTES = 16_384;
const BINARY_SAMPLE = 8192;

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
      });

  const sample = text.slice(0, BINARY_SAMPLE);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what tells binary data from text
  const controls = sample.match(/[\x00-\x07\x0e-\x19\x1c-\x1f]/g)?.length ?? 0;
  if (controls > 1 + sample.length / 100) {
    throw new NovaError("it is binary, in no format that Nova reads. Save it as PDF, DOCX or UTF-8 text.");
  }
  return text;
}
