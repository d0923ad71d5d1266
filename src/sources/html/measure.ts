// Counts each element's text, which is all that the later passes know of its worth.
import { BLOCKS, type Element, HEADINGS } from "./tree.ts";

/** A line's first characters earn nothing, so that labels and menus are not prose however many there are. */
const LABEL_LENGTH = 25;
/** Chinese, Japanese and Korean say in one character what other scripts say in about three. */
const DENSE_SCRIPT = /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;

interface Line {
  size: number;
  linked: number;
}

/** Sets `size`, `linked` and `prose` on an element and all inside it. Run it again after removing anything. */
export function measure(element: Element, inLink = false, outerLine: Line = { size: 0, linked: 0 }): void {
  const isBlock = BLOCKS.has(element.tag) && element.tag !== "td" && element.tag !== "th";
  const line = isBlock ? { size: 0, linked: 0 } : outerLine;
  const isLink = inLink || (element.tag === "a" && element.attributes.href !== undefined);
  element.size = element.linked = element.prose = 0;
  for (const child of element.children) {
    if (typeof child === "string") {
      const size = sizeOf(child);
      element.size += size;
      line.size += size;
      if (isLink) element.linked += size;
      if (isLink) line.linked += size;
    } else {
      measure(child, isLink, line);
      element.size += child.size;
      element.linked += child.linked;
      element.prose += child.prose;
    }
  }
  if (isBlock && !HEADINGS.has(element.tag) && line.linked < line.size * 0.7) {
    element.prose += Math.max(0, line.size - line.linked - LABEL_LENGTH);
  }
}

function sizeOf(text: string): number {
  const { length } = text.trim();
  return length > 0 && DENSE_SCRIPT.test(text) ? length * 2 : length;
}

export const linkShare = ({ size, linked }: Element): number => (size === 0 ? 0 : linked / size);
