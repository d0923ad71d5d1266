// PDFs store Hebrew and Arabic in the order drawn, which differs from one producer to the next. So such text is taken word
// by word, and put in order by where each word stands.
import type { TextItem } from "@llamaindex/liteparse";
import { runsOf, type Span } from "./geometry.ts";

const LETTER = /[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** Hebrew's final forms, and two Arabic letters that also only close a word. */
const FINAL = "[ךםןףץةى]";
const OPENS_WITH_FINAL = new RegExp(`(?<!\\p{L})${FINAL}\\p{L}|\\p{L}{3}لا(?!\\p{L})`, "gu");
const CLOSES_WITH_FINAL = new RegExp(`\\p{L}${FINAL}(?!\\p{L})|(?<!\\p{L})ال\\p{L}{3}`, "gu");

export function isRightToLeft({ text }: { text: string }): boolean {
  return LETTER.test(text) && text.split(LETTER).length > text.split(/[a-z]/i).length;
}

/** A page's items, with those that run right to left split into words, each spelt forwards. */
export function inWords(items: TextItem[]): TextItem[] {
  const text = items
    .map((item) => item.text)
    .join(" ")
    .normalize("NFKC");
  const isMirrored = text.split(OPENS_WITH_FINAL).length > text.split(CLOSES_WITH_FINAL).length;
  const forwards = (word: string) =>
    isMirrored && LETTER.test(word)
      ? word
          .match(/[\da-z]+|./giu)
          ?.reverse()
          .join("")
      : word;
  return items.flatMap((item) => {
    if (!LETTER.test(item.text)) return [item];
    const words = item.words?.length ? item.words : [item];
    return words.map(({ text, x, width }) => ({ ...item, x, width, text: (forwards(text) ?? "").normalize("NFKC") }));
  });
}

/** The order in which spans, given left to right, are read. Latin words inside a right-to-left line keep theirs. */
export function inReadingOrder(spans: Span[]): Span[] {
  if (!spans.some(isRightToLeft) || !isRightToLeft({ text: spans.map((span) => span.text).join("") })) return spans;
  return runsOf(spans, (span, last) => !isRightToLeft(span) && !isRightToLeft(last))
    .reverse()
    .flat();
}
