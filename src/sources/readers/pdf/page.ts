import type { ParsedPage, TextItem } from "@llamaindex/liteparse";
import { cleanLine } from "../markup.ts";
import { type Box, boxAround, commonest, type Page, type Span } from "./geometry.ts";
import { linesOf } from "./lines.ts";

// The weight that a PDF gives for a font is often wrong, and its name seldom is.
const BOLD = /bold|black|heavy|demi|-medi(?!um)|(?:cm|sf|ec)(?:ss|s)?[bs]x|cmb\d|[a-z]TB$|[-.]B$|-Bd/i;
const MONOSPACE = /mono(?!type)|courier|consol|menlo|monaco|typewriter|code|MonL|(?:cm|sf|ec|tx)(?:sl|i)?tt/i;
/** The narrowest typewriter faces advance half an em. A font is known only by a span's first letter, so this checks the rest. */
const MONOSPACE_ADVANCE = 0.48;
/** More rules than this on a page are a drawing. */
const MOST_RULES = 5000;

const NEEDS_MENDING = /[^ -~]| {2}/;
const ACCENTS: Record<string, string> = {
  "¨": "\u0308",
  "´": "\u0301",
  ˆ: "\u0302",
  "˜": "\u0303",
  ˇ: "\u030c",
  "¸": "\u0327",
};

/** What layout needs of a parsed page, turned so that most of its text is upright. */
export function pageOf({ pageNum, width, height, textItems, vectorGraphics }: ParsedPage): Page {
  const angle = commonest(textItems, angleOf, (item) => item.text.length) ?? 0;
  const turn = (box: Box, by: number): Box => {
    if (by === 90) return { left: box.top, right: box.bottom, top: width - box.right, bottom: width - box.left };
    if (by === 180)
      return { left: width - box.right, right: width - box.left, top: height - box.bottom, bottom: height - box.top };
    if (by === 270) return { left: height - box.bottom, right: height - box.top, top: box.left, bottom: box.right };
    return box;
  };
  const spansOf = (items: TextItem[], by: number) =>
    items.map((item) => spanOf(item, turn(boxOf(item), by))).filter(({ text }) => text);

  const upright = textItems.filter((item) => angleOf(item) === angle);
  // Sideways text in a margin is a stamp, and slanting text a watermark.
  const body = boxAround(upright.map(boxOf));
  const inBody = textItems.filter(
    (item) => angleOf(item) !== angle && item.x + item.width > body.left && item.x < body.right,
  );
  const drawn = vectorGraphics?.lines ?? [];
  return {
    number: pageNum,
    height: angle % 180 === 90 ? width : height,
    lines: linesOf(spansOf(upright, angle)),
    sideways: [0, 90, 180, 270].flatMap((by) =>
      linesOf(
        spansOf(
          inBody.filter((item) => angleOf(item) === by),
          by,
        ),
      ),
    ),
    rules: (drawn.length > MOST_RULES ? [] : drawn).map(({ x1, x2, y1, y2 }) =>
      turn({ left: Math.min(x1, x2), right: Math.max(x1, x2), top: Math.min(y1, y2), bottom: Math.max(y1, y2) }, angle),
    ),
  };
}

/** A right angle where the text is near one, as on a scan that lay askew. */
function angleOf({ rotation = 0 }: TextItem): number {
  const nearest = Math.round(rotation / 90) * 90;
  return Math.abs(rotation - nearest) < 10 ? nearest % 360 : rotation;
}

function boxOf({ x, y, width, height }: TextItem): Box {
  return { left: x, right: x + width, top: y, bottom: y + height };
}

function spanOf(item: TextItem, { left, right, top, bottom }: Box): Span {
  const text = NEEDS_MENDING.test(item.text) ? mend(item.text) : item.text.trim();
  const height = bottom - top;
  const stated = item.fontHeight || height;
  // The stated size is the first letter's, which may be a footnote's raised mark.
  const opensRaised = height > 1.45 * stated && text.length > 3 && /^(?:[^\p{L}]|\p{Ll}\p{Lu})/u.test(text);
  const size = Math.round((opensRaised ? Math.min(height, stated * 1.45) : stated) * 10) / 10 || 1;
  const font = item.fontName ?? "";
  return {
    left,
    right,
    top: Math.max(top, bottom - size),
    bottom,
    text: opensRaised ? text.replace(/^\d+(?=\p{L})/u, "$& ") : text,
    size,
    isBold: BOLD.test(font),
    isMonospace: MONOSPACE.test(font) && (right - left) / text.replace(/ /g, "").length > MONOSPACE_ADVANCE * size,
  };
}

/** Spells out ligatures, and puts accents that were drawn apart on their letters. */
function mend(text: string): string {
  return cleanLine(
    text
      .replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC"))
      .replace(/([¨´ˆ˜ˇ¸])([aeiouıyncszr])/gi, (apart, accent: string, letter: string) => {
        const composed = `${letter.replace("ı", "i")}${ACCENTS[accent]}`.normalize();
        return composed.length === 1 && !/^´s/.test(apart) ? composed : apart;
      })
      .replace(/ ?[¨´ˇ˘¸](?= |$)/g, "")
      .replace(/^[\ue000-\uf8ff](?= |$)/, "•")
      .replace(/\u00ad$/, "-")
      .replace(/[\u00ad\ufffe\uffff]/g, ""),
  );
}
