import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { docx, epub, odp, odt, paragraph, pptx, wordTable, xlsx, zip } from "../../../../test/support/office.ts";
import { readOffice } from "./read.ts";

const ROWS = [
  ["Port", "High"],
  ["Dover", "6.8"],
];

test("a Word file gives its text, its tables and its properties", () => {
  const content = readOffice(
    docx(paragraph("Spring tides.") + wordTable(ROWS), { title: "Tides &amp; ports", author: "Ada" }),
  );
  expect(content).toMatchObject({ kind: "document", title: "Tides & ports", author: "Ada" });
  expect(content.markdown).toMatch(/^Spring tides\.\n[\s\S]*\| Dover \| 6\.8 \|$/);
});

test.each([
  ["PPTX", pptx],
  ["ODP", odp],
])("%s slides are numbered, blank ones counted", (_, deck) => {
  expect(readOffice(deck(["First", "", "Third"]))).toMatchObject({
    markdown: "First\n\nThird",
    locators: [
      { offset: 0, page: 1 },
      { offset: 7, page: 3 },
    ],
  });
});

test("a workbook is a table", () => {
  expect(readOffice(xlsx(ROWS)).markdown).toContain("| Dover | 6.8 |");
});

test("a title above a sheet's table is no header", () => {
  expect(readOffice(xlsx([["Tides"], [], ...ROWS])).markdown).toBe(
    "Tides\n\n| Port | High |\n| --- | --- |\n| Dover | 6.8 |",
  );
});

test("an OpenDocument text takes its title from its opening heading", () => {
  expect(readOffice(odt("Tides", "They turn."))).toMatchObject({ markdown: "# Tides\n\nThey turn.", title: "Tides" });
});

test("a book's chapters come in order", () => {
  const about = { title: "The Sea", author: "Ada", date: "1843-08" };
  const content = readOffice(epub(["<h1>Ebb</h1><p>Out.</p>", "<h1>Flood</h1><p>In.</p>"], about));
  expect(content).toMatchObject(about);
  expect(content.markdown).toContain("# Ebb\n\nOut.\n\n# Flood\n\nIn.");
});

/** Rewrites the size that the archive's directory declares for the document's body. */
function declaring(archive, size) {
  const bytes = Buffer.from(archive);
  bytes.writeUInt32LE(size, bytes.lastIndexOf("word/document.xml") - 46 + 24);
  return bytes;
}

test("an archive that declares too much is refused before it is unpacked", () => {
  // Deflate shrinks a thousandfold at most, so a believable claim needs this much behind it.
  const bomb = declaring(docx(paragraph(randomBytes(700_000).toString("hex"))), 600e6);
  expect(() => readOffice(bomb)).toThrow(/unpacks to over 512 MB/);
});

test("deep nesting is refused", () => {
  const nested = `${"<w:tbl><w:tr><w:tc>".repeat(5000)}${paragraph("x")}${"</w:tc></w:tr></w:tbl>".repeat(5000)}`;
  expect(() => readOffice(docx(nested))).toThrow(/past a limit/);
});

test("a plain archive and a cut file each get their reason", () => {
  expect(() => readOffice(zip({ "a.txt": "a" }))).toThrow(/it is an archive/);
  expect(() => readOffice(docx(paragraph("x")).subarray(0, 300))).toThrow(/damaged/);
});

test("headings are found in RTF and EPUB as LibreOffice writes them", () => {
  const styles = String.raw`{\stylesheet{\s0 Normal;}{\s2\sbasedon0\fs36\b Heading 2;}}`;
  const rtf = String.raw`{\rtf1\ansi${styles}\pard\s2\fs36\b Ebb\par\pard\plain\s0 Out.\par}`;
  expect(readOffice(Buffer.from(rtf)).markdown).toBe("## Ebb\n\nOut.");
  const chapter = "<p><b>Ebb</b></p><p><b>Mind the mud.</b></p><p>Out.</p>";
  const book = readOffice(epub([chapter], { title: "Unknown Title", author: "Unknown Author" }));
  expect(book).toEqual({ kind: "document", markdown: "## Ebb\n\n**Mind the mud.**\n\nOut.", locators: [] });
});
