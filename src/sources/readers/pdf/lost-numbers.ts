// liteparse takes a number of one or two digits near the middle of a page's width for a line number, and leaves it out of
// the page's items, though not out of its plain text. In a table that loses a cell. Parsing the page again, turned on its
// side, finds where the number stands.
import { LiteParse, type ParsedPage, type TextItem } from "@llamaindex/liteparse";

const SHORT_NUMBER = /(?<!\S)\d\d?(?!\S)/g;
/** Neither alone on its line, as a page number is, nor before a word, as a footnote's mark is. */
const CELL = /(?=\d)(?<=\S +)\d\d?(?= {2}| \d|$)/gm;
/** How far from the middle, in points, liteparse looks. */
const REACH = 25;

/** Puts the lost numbers back among the pages' items. */
export async function restoreNumbers(pages: ParsedPage[], bytes: Uint8Array): Promise<void> {
  const wanting = pages.filter(lacksCell);
  if (wanting.length === 0) return;
  const turned = await new LiteParse({
    ocrEnabled: false,
    quiet: true,
    extractLinks: false,
    targetPages: wanting.map((page) => page.pageNum).join(","),
    pageOrientationCorrections: wanting.map((page) => ({ page: page.pageNum, angle: 90 })),
  }).parse(bytes);

  for (const [index, page] of wanting.entries()) {
    const found = (turned.pages[index]?.textItems ?? [])
      .filter(({ text }) => /^\d\d?$/.test(text.trim()))
      .map(({ text, x, y, width, height }) => ({
        text,
        x: page.width - y - height,
        y: x,
        width: height,
        height: width,
      }))
      .filter((item) => Math.abs(item.x + item.width / 2 - page.width / 2) < REACH)
      .filter((item) => !page.textItems.some((known) => covers(known, item)));
    page.textItems.push(...found);
  }
}

function lacksCell({ text, textItems }: ParsedPage): boolean {
  const cells = text.match(CELL);
  if (!cells) return false;
  const surplus = new Map<string, number>();
  const count = (source: string, by: number) => {
    for (const number of source.match(SHORT_NUMBER) ?? []) surplus.set(number, (surplus.get(number) ?? 0) + by);
  };
  count(text, 1);
  for (const item of textItems) count(item.text, -1);
  return cells.some((cell) => (surplus.get(cell) ?? 0) > 0);
}

function covers(known: TextItem, { x, y, width, height }: TextItem): boolean {
  const [centre, middle] = [x + width / 2, y + height / 2];
  return centre > known.x && centre < known.x + known.width && middle > known.y && middle < known.y + known.height;
}
