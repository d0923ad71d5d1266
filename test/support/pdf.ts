// A tiny PDF writer: enough to place text and rules on US Letter pages.

const FONTS = { regular: "Helvetica", bold: "Helvetica-Bold", code: "Courier" };

export interface Style {
  size?: number;
  font?: keyof typeof FONTS;
  /** Degrees, anticlockwise. */
  angle?: number;
}

const literal = (value: string): string => `(${value.replace(/[\\()]/g, "\\$&").replaceAll("•", "\x95")})`;

/** Latin-1 text whose baseline starts `x` points from the left and `y` from the top. */
export function text(
  value: string,
  x: number,
  y: number,
  { size = 10, font = "regular", angle = 0 }: Style = {},
): string {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => Number(of((angle * Math.PI) / 180).toFixed(4))) as [
    number,
    number,
  ];
  return `BT /${font} ${size} Tf ${cos} ${sin} ${-sin} ${cos} ${x} ${792 - y} Tm ${literal(value)} Tj ET`;
}

/** Lines one under another. */
export function lines(values: string[], x: number, y: number, style: Style = {}): string {
  return values.map((value, index) => text(value, x, y + index * 1.2 * (style.size ?? 10), style)).join("\n");
}

export function rule(x1: number, y1: number, x2: number, y2: number): string {
  return `${x1} ${792 - y1} m ${x2} ${792 - y2} l S`;
}

/** A picture that fills the page, as a scanner makes. */
export const SCAN = "q 612 0 0 792 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID 00ffff00> EI Q";

/** A PDF with a page for each list of drawings. `trailer` adds raw entries to the file's trailer. */
export function pdf(pages: string[][], info: Record<string, string> = {}, trailer = ""): Buffer {
  const fonts = Object.entries(FONTS).map(
    ([name, base]) => `/${name} << /Type /Font /Subtype /Type1 /BaseFont /${base} /Encoding /WinAnsiEncoding >>`,
  );
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${5 + 2 * index} 0 R`).join(" ")}] >>`,
    `<< ${Object.entries(info)
      .map(([name, value]) => `/${name} ${literal(value)}`)
      .join(" ")} >>`,
    `<< /Font << ${fonts.join(" ")} >> >>`,
    ...pages.flatMap((drawings, index) => {
      const stream = drawings.join("\n");
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources 4 0 R /Contents ${6 + 2 * index} 0 R >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 3 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, "latin1");
}

/** A book of full pages, each with a running header, a heading that names its number, and a page number. */
export function book(pageCount: number): Buffer {
  const paragraph = [
    "The keeper of the light climbed the stairs at dusk and trimmed the wick with great care, for the",
    "ships that passed the point by night had no other mark to steer by, and the rocks lay close under",
    "the water on either side of the channel that led them in from the open sea to the quiet harbour and",
    "its quay.",
  ];
  const pageOf = (number: number) => [
    text("A Keeper's Log", 72, 40, { size: 9 }),
    text(`Night ${number}`, 72, 90, { size: 14, font: "bold" }),
    ...Array.from({ length: 10 }, (_, index) => lines(paragraph, 72, 115 + 58 * index)),
    text(String(number), 300, 760),
  ];
  return pdf(Array.from({ length: pageCount }, (_, index) => pageOf(index + 1)));
}
