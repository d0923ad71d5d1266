import { bufferOf } from "../input.ts";

const WINDOW = 8192;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "", f: "", "\n": "" };
/** What programs put there when the writer did not. */
const PLACEHOLDER =
  /^(?:untitled|unknown|anonymous|admin(?:istrator)?|user|owner|microsoft )|\.(?:docx?|pdf|dvi|tex|indd|odt|pptx?|xlsx?|rtf|qxd)$/i;

/** The title, author and date in a PDF's information dictionary, which liteparse does not give. It is read only where it is stored plainly. */
export function infoOf(bytes: Uint8Array): { title?: string; author?: string; date?: string } {
  const file = bufferOf(bytes);
  const at = file.lastIndexOf("/Info ");
  const trailer = file.toString("latin1", Math.max(0, at - 500), at + 500);
  const reference = /\/Info (\d+ \d+) R/.exec(trailer)?.[1];
  if (!reference || trailer.includes("/Encrypt")) return {};

  let start = file.lastIndexOf(`${reference} obj`);
  while (start > 0 && !/[\n\r]/.test(file.toString("latin1", start - 1, start)))
    start = file.lastIndexOf(`${reference} obj`, start - 1);
  const dictionary = start < 0 ? "" : (file.toString("latin1", start, start + WINDOW).split("endobj")[0] ?? "");
  const field = (name: string) => {
    const [, literal, hex] =
      new RegExp(`/${name}\\s*(?:\\(((?:\\\\.|\\([^()]*\\)|[^\\\\()])*)\\)|<([\\da-f\\s]*)>)`, "is").exec(dictionary) ??
      [];
    const value = textOf(
      hex ? Buffer.from(hex.replace(/\s/g, ""), "hex") : Buffer.from(unescaped(literal ?? ""), "latin1"),
    ).trim();
    return value && !PLACEHOLDER.test(value) ? value : undefined;
  };
  const date = /^(?:D:)?([12]\d{3})([01]\d)([0-3]\d)/.exec(field("CreationDate") ?? "");
  return { title: field("Title"), author: field("Author"), date: date?.slice(1).join("-") };
}

function unescaped(literal: string): string {
  return literal.replace(/\\(?:([0-7]{1,3})|(.))/gs, (_, octal: string | undefined, letter: string) =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
  );
}

function textOf(bytes: Buffer): string {
  if (bytes[0] === 0xfe) return new TextDecoder("utf-16be").decode(bytes);
  return bytes.toString(bytes[0] === 0xef ? "utf8" : "latin1");
}
