// Meaning that a page gives by where it puts text, which Markdown has to spell out.
import { printable } from "../parse.ts";
import { type Element, find, type Node, rawText, setOf, textOf } from "../tree.ts";

const SCRIPT_DIGITS = { plain: "0123456789+-−", sup: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻", sub: "₀₁₂₃₄₅₆₇₈₉₊₋₋" };
const LABELS = setOf("span a button label time small");

/** Keeps 10⁶ from becoming 106. Undefined for what reads well as plain text, such as the end of "2nd". */
export function scriptText(element: Element, tag: "sup" | "sub"): string | undefined {
  if (element.size > 20 || find(element, (inner) => inner.tag === "math" || inner.tag === "a")) return undefined;
  const text = printable(textOf(element));
  if (!/^[-−+(]?[\p{L}\d]/u.test(text) || /^(?:st|nd|rd|th|TM|e|er)$/.test(text)) return undefined;
  const digits = [...text].map((character) => SCRIPT_DIGITS[tag][SCRIPT_DIGITS.plain.indexOf(character)]);
  const spelled = (tag === "sup" ? "^" : "_") + (/^[\p{L}\d]+$/u.test(text) ? text : `(${text})`);
  return (digits.every(Boolean) ? digits.join("") : spelled) + (/\s$/.test(rawText(element)) ? " " : "");
}

/** Labels that touch in the markup, as in `<span>Red</span><span>Large</span>`, are parted by the page's styles. */
export function areSetApart(left: Node | undefined, right: Node): boolean {
  if (typeof left !== "object" || typeof right !== "object" || left.size < 2 || right.size < 2) return false;
  if (!LABELS.has(left.tag) || !LABELS.has(right.tag)) return false;
  return /^[\p{Ll}\d][\p{Lu}$€£]$/u.test(rawText(left).slice(-1) + rawText(right).slice(0, 1));
}
