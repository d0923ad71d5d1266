// Rewrites each formula, however it was rendered, as a `math` element whose text is TeX.
import { childElements, type Element, find, findAll, hasClass, rawText, rewrite, textOf, walk } from "./tree.ts";

/** Renderers that wrap the formula's source together with a drawing of it. */
const RENDERED = /(?:^|\s)(?:katex(?:-display)?|mwe-math-element)(?:\s|$)/;
/** MathJax 2 draws beside the script that holds the source. */
const DRAWING = /(?:^|\s)MathJax(?:_Preview|_Display|_SVG|_SVG_Display|_CHTML)?(?:\s|$)|MJXc-display/;
/** Every class above holds one of these, and few others do. */
const MATHS_NAME = /katex|mwe-|MathJax|MJX/;
const DELIMITED = /\\\((.{1,1000}?)\\\)|\\\[(.{1,2000}?)\\\]|\$\$(.{1,2000}?)\$\$/gs;

const formulas = new WeakSet<Element>();

export function rewriteMaths(page: Element): void {
  const drawings: Element[] = [];
  let hasSources = false;
  walk(page, (element) => {
    const { tag, attributes } = element;
    if (tag === "pre" || tag === "code" || tag === "svg" || (tag === "math" && formulas.has(element))) return false;
    if (tag === "script" && attributes.type?.startsWith("math/tex")) {
      hasSources = true;
      return setFormula(element, rawText(element), attributes.type.includes("display"));
    }
    if (tag === "math" && attributes.hidden !== undefined) return false;
    const isNamed = hasClass(element, MATHS_NAME);
    if (tag === "math" || tag === "mjx-container" || (isNamed && hasClass(element, RENDERED)))
      return rewriteRendered(element);
    if (tag === "img" && attributes.alt && hasClass(element, /\b(?:latex|math|tex)\b/)) {
      return setFormula(element, attributes.alt, false);
    }
    if (tag === "table" && hasClass(element, /ltx_equation|ltx_eqn_table/)) return rewriteEquations(element);
    if (isNamed && hasClass(element, DRAWING)) drawings.push(element);
    else if (tag !== "script" && tag !== "style") splitDelimited(element);
    return true;
  });
  for (const drawing of drawings) {
    if (hasSources) rewrite(drawing, "span", {}, []);
    else rewriteRendered(drawing);
  }
}

/** Returns false, as a walk has nothing more to see inside. */
function setFormula(element: Element, tex: string, isBlock: boolean): false {
  const bare = tex.replace(/(?<!\\)%[^\n]*\n?/g, (comment) => (comment.endsWith("\n") ? "" : comment)).trim();
  const source = /^\{\\(?:display|text)style (.*)\}$/s.exec(bare)?.[1] ?? bare.replace(/^\\displaystyle\b/, "");
  rewrite(element, "math", { display: isBlock ? "block" : "inline" }, [source]);
  formulas.add(element);
  return false;
}

function rewriteRendered(element: Element): false {
  const maths = element.tag === "math" ? element : find(element, ({ tag }) => tag === "math");
  const isBlock = maths?.attributes.display === "block" || hasClass(element, /katex-display/);
  const source = element.attributes["data-latex"] ?? find(element, ({ tag }) => tag === "img")?.attributes.alt;
  return setFormula(element, maths ? texOf(maths) : (source ?? textOf(element)), isBlock);
}

/** LaTeXML lays out numbered and aligned equations as a table, with a formula in each cell. */
function rewriteEquations(table: Element): boolean {
  const rows = findAll(table, ({ tag }) => tag === "tr");
  for (const row of rows) {
    const parts = findAll(row, ({ tag }) => tag === "math").map((maths) => texOf(maths).replace(/^\\displaystyle/, ""));
    if (parts.length === 0) continue;
    const label = find(row, (inner) => hasClass(inner, /ltx_tag/));
    setFormula(row, parts.join(" ") + (label ? ` \\tag{${textOf(label).replace(/^\(|\)$/g, "")}}` : ""), true);
  }
  rewrite(table, "div", {}, rows);
  return false;
}

const hasTex = (child: unknown) => typeof child === "string" && child.length > 4 && /\\[([]|\$\$/.test(child);

/** Finds the TeX in text that a script would have rendered. */
function splitDelimited(element: Element): void {
  if (!element.children.some(hasTex)) return;
  const isMarked = hasClass(element, /math/);
  element.children = element.children.flatMap((child) => {
    if (typeof child !== "string") return child;
    const parts: Element["children"] = [];
    let position = 0;
    for (const { 0: whole, 1: inline, 2: bracketed, 3: dollars, index } of child.matchAll(DELIMITED)) {
      const tex = inline ?? bracketed ?? dollars ?? "";
      if (!isMarked && !/[\\^_=]|^\w$/.test(tex)) continue;
      const formula = { ...element, parent: element };
      setFormula(formula, tex, inline === undefined);
      parts.push(child.slice(position, index), formula);
      position = index + whole.length;
    }
    return [...parts, child.slice(position)];
  });
}

function texOf(maths: Element): string {
  const annotation = find(
    maths,
    ({ tag, attributes }) => tag === "annotation" && /tex/i.test(attributes.encoding ?? ""),
  );
  return maths.attributes.alttext || (annotation ? rawText(annotation) : fromMathMl(maths));
}

/** TeX for presentation MathML that carries no source. Symbols stay as their Unicode characters. */
function fromMathMl(element: Element): string {
  const parts = childElements(element).map(fromMathMl);
  const [first = "", second = "", third = ""] = parts;
  const base = first.length > 1 ? `{${first}}` : first;
  switch (element.tag) {
    case "annotation":
    case "annotation-xml":
    case "mphantom":
      return "";
    case "mtext":
      return `\\text{${textOf(element)}}`;
    case "mfrac":
      return `\\frac{${first}}{${second}}`;
    case "msqrt":
      return `\\sqrt{${parts.join("")}}`;
    case "mroot":
      return `\\sqrt[${second}]{${first}}`;
    case "msup":
      return `${base}^{${second}}`;
    case "msub":
    case "munder":
      return `${base}_{${second}}`;
    case "mover":
      return `\\overset{${second}}{${first}}`;
    case "msubsup":
    case "munderover":
      return `${base}_{${second}}^{${third}}`;
    case "mfenced":
      return (element.attributes.open ?? "(") + parts.join(",") + (element.attributes.close ?? ")");
    case "mtable":
      return `\\begin{matrix}${parts.join(" \\\\ ")}\\end{matrix}`;
    case "mtr":
      return parts.join(" & ");
    case "mi":
    case "mn":
    case "mo":
      return textOf(element)
        .replace(/[{}%#&$]/g, "\\$&")
        .replace(/[\u2061-\u2064]/g, "");
    default:
      return parts.length > 0 ? parts.join("") : textOf(element);
  }
}
