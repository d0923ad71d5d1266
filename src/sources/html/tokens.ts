// Two short cuts through a page's markup, which is most of its bytes.
import { Tokenizer } from "htmlparser2";

// @ts-expect-error The method that it replaces, and the fields that it uses, are private.
export class SkippingTokenizer extends Tokenizer {
  declare buffer: string;
  declare index: number;

  /** As the original does for text that was written in one piece, but with `indexOf` for its loop. */
  override fastForwardTo(code: number): boolean {
    const found = this.buffer.indexOf(String.fromCharCode(code), this.index + 1);
    this.index = found < 0 ? this.buffer.length - 1 : found;
    return found >= 0;
  }
}

/** Tells which of some lower-case names a stretch of a page is, in any case, without copying the stretch. */
export function lookupOf<Name extends string>(
  names: Iterable<Name>,
): (html: string, start: number, end: number) => Name | undefined {
  const keyOf = (text: string, start: number, end: number) => ((end - start) & 31) * 32 + (text.charCodeAt(start) & 31);
  const alike: Name[][] = Array.from({ length: 32 * 32 }, () => []);
  for (const name of names) alike[keyOf(name, 0, name.length)]?.push(name);
  return (html, start, end) => {
    for (const name of alike[keyOf(html, start, end)] ?? []) {
      let at = 0;
      while (at < name.length && (html.charCodeAt(start + at) | 32) === name.charCodeAt(at)) at++;
      if (start + at === end && at === name.length) return name;
    }
    return undefined;
  };
}
