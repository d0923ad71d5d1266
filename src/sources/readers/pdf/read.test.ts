import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { book, lines, pdf, rule, SCAN, text } from "../../../../test/support/pdf.ts";
import { readPdf } from "./read.ts";

const markdownOf = async (...pages) => (await readPdf(pdf(pages))).markdown;
const PROSE = [
  "Tides are the rise and fall of the sea under the pull of the moon and the sun, and they",
  "are highest when the two stand in line.",
];
const LEFT = [
  "Harbour pilots learn the channel by heart",
  "and keep a log of every sounding they take",
  "between the outer buoy and the inner quay,",
  "so that no ship in their care is ever steered",
];
const RIGHT = [
  "onto a bank that has shifted since the last",
  "survey was made by the harbour office and",
  "printed in the chart that every master holds",
  "on the bridge.",
];
const cells = (rows, xs, y, step) =>
  rows.flatMap((row, at) => row.map((cell, column) => text(cell, xs[column], y + at * step)));

describe("reading order", () => {
  test("columns are read in turn under their title, and a sentence runs on past a footnote", async () => {
    const page = [
      lines(RIGHT, 290, 130),
      text("1 Soundings are in metres.", 72, 200, { size: 8 }),
      lines(LEFT, 72, 130),
      text("Notes for the Pilots of the Outer Harbour", 100, 90, { size: 18 }),
    ];
    expect(await markdownOf(page)).toBe(
      `# Notes for the Pilots of the Outer Harbour\n\n${[...LEFT, ...RIGHT].join(" ")}\n\n1 Soundings are in metres.`,
    );
  });

  test("a paragraph that crosses pages is one line, and each part has its page", async () => {
    const { markdown, locators } = await readPdf(
      pdf([[lines(LEFT, 72, 600)], [lines(RIGHT, 72, 200)], [], [lines(PROSE, 72, 200)]]),
    );
    expect(markdown).toBe(`${[...LEFT, ...RIGHT].join(" ")}\n\n${PROSE.join(" ")}`);
    expect(locators).toEqual([
      { offset: 0, page: 1 },
      { offset: markdown.indexOf("onto a bank"), page: 2 },
      { offset: markdown.indexOf("Tides"), page: 4 },
    ]);
  });

  test("a page printed sideways is turned upright", async () => {
    const page = PROSE.map((line, index) => text(line, 100 + 12 * index, 700, { angle: 90 }));
    expect(await markdownOf(page)).toBe(PROSE.join(" "));
  });

  test("running headers, page numbers, margin stamps and watermarks are dropped", async () => {
    const { markdown } = await readPdf(book(6));
    expect(markdown).not.toMatch(/Keeper's Log|^\d+$/m);
    expect(markdown.match(/^#+ Night \d$/gm)).toHaveLength(6);
    const stamps = [text("preprint 12", 30, 400, { angle: 90 }), text("DRAFT", 200, 400, { angle: 45, size: 60 })];
    expect(await markdownOf([lines(PROSE, 72, 200), ...stamps])).toBe(PROSE.join(" "));
  });

  test("every page past the thousandth is read", async () => {
    const { markdown, locators } = await readPdf(
      pdf(Array.from({ length: 1003 }, (_, index) => [text(`Entry ${index + 1}.`, 72, 400)])),
    );
    expect(locators).toHaveLength(1003);
    expect(markdown.slice(locators.at(-1).offset)).toBe("Entry 1003.");
  });
});

describe("structure", () => {
  test("broken words are rejoined, and compounds keep their hyphen", async () => {
    const broken = [
      "The survey of the deep-water berth took the har-",
      "bour office a month, and the chart of the deep-",
      "water berth was then redrawn for use by non-",
      "European masters who call at the outer harbour.",
    ];
    expect(await markdownOf([lines(broken, 72, 200)])).toBe(
      "The survey of the deep-water berth took the harbour office a month, and the chart of the deep-water berth was then redrawn for use by non-European masters who call at the outer harbour.",
    );
  });

  test("headings have levels, and authors are no heading", async () => {
    const page = [
      text("On Tides", 250, 80, { size: 20, font: "bold" }),
      text("Ada Byron, Mary Somerville", 220, 110, { size: 12, font: "bold" }),
      text("1 Causes", 72, 150, { size: 12, font: "bold" }),
      lines(PROSE, 72, 170),
      text("1.1 The moon", 72, 215, { font: "bold" }),
      lines(PROSE, 72, 235),
    ];
    const { markdown, title } = await readPdf(pdf([page]));
    expect(markdown.match(/^#.*/gm)).toEqual(["# On Tides", "## 1 Causes", "### 1.1 The moon"]);
    expect(title).toBe("On Tides");
  });

  test("lists and code keep their shape, and markup in the text stays text", async () => {
    const page = [
      lines(PROSE, 72, 170),
      lines(["• Check the <img src=x> tag", "• Read [this](there)"], 72, 210),
      text("if tide > 3:", 72, 250, { font: "code" }),
      text("sail()", 96, 262, { font: "code" }),
    ];
    expect((await markdownOf(page)).split("\n\n").slice(1)).toEqual([
      "- Check the \\<img src=x> tag",
      "- Read [this\\](there)",
      "```\nif tide > 3:\n    sail()\n```",
    ]);
  });

  test("a table with no rules keeps its header and its empty cells", async () => {
    const rows = [
      ["Port", "High", "Low"],
      ["Dover", "6.8", "0.8"],
      ["Leith", "", "0.7"],
      ["Hull", "7.5", "0.6"],
    ];
    expect(await markdownOf(cells(rows, [72, 200, 300], 200, 13))).toBe(
      "| Port | High | Low |\n| --- | --- | --- |\n| Dover | 6.8 | 0.8 |\n| Leith |  | 0.7 |\n| Hull | 7.5 | 0.6 |",
    );
  });

  test("short numbers in the middle of a page stay in their table", async () => {
    const ports = ["Dover", "Leith", "Hull"];
    const page = [
      ...cells([["Port", "Berths"]], [72, 306], 187, 0),
      ...ports.flatMap((port, at) => [text(port, 72, 200 + 13 * at), text(`1${at}`, 306, 199.7 + 13 * at)]),
    ];
    expect(await markdownOf(page)).toBe(
      "| Port | Berths |\n| --- | --- |\n| Dover | 10 |\n| Leith | 11 |\n| Hull | 12 |",
    );
  });

  test("a ruled table's wrapped cells are one row", async () => {
    const page = [
      ...[190, 206, 234, 250].map((y) => rule(70, y, 400, y)),
      ...[70, 160, 400].map((x) => rule(x, 190, x, 250)),
      ...cells([["Port", "Notes"]], [74, 164], 202, 0),
      ...cells(
        [
          ["Kingston upon", "Dries at low water, so enter"],
          ["Hull", "on the flood"],
        ],
        [74, 164],
        218,
        12,
      ),
      ...cells([["Leith", "Locked"]], [74, 164], 246, 0),
    ];
    expect(await markdownOf(page)).toBe(
      "| Port | Notes |\n| --- | --- |\n| Kingston upon Hull | Dries at low water, so enter on the flood |\n| Leith | Locked |",
    );
  });

  test("the file's own properties are used, but not a program's placeholder", async () => {
    const read = (Title) =>
      readPdf(pdf([[lines(PROSE, 72, 200)]], { Title, Author: "Zoë (ed.)", CreationDate: "D:20240309120000Z" }));
    expect(await read("Tides")).toMatchObject({ title: "Tides", author: "Zoë (ed.)", date: "2024-03-09" });
    expect((await read("Microsoft Word - draft.docx")).title).toBeUndefined();
  });

  test("wherever words stand on a page, each comes out once", async () => {
    const place = fc.record({
      column: fc.nat(7),
      row: fc.nat(30),
      size: fc.integer({ min: 7, max: 13 }),
      font: fc.constantFrom("regular", "bold", "code"),
    });
    const places = fc.uniqueArray(place, {
      selector: ({ column, row }) => `${column} ${row}`,
      minLength: 1,
      maxLength: 120,
      size: "max",
    });
    const property = fc.property(places, async (words) => {
      const page = words.map(({ column, row, ...style }, index) =>
        text(`w${index}x`, 72 + 58 * column, 150 + 15 * row, style),
      );
      expect((await markdownOf(page)).match(/w\d+x/g).sort()).toEqual(words.map((_, index) => `w${index}x`).sort());
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

test("the texts of narrow ruled cells stay apart", async () => {
  const across = [190, 204, 218, 232].map((y) => rule(70, y, 130, y));
  const down = [70, 98, 130].map((x) => rule(x, 190, x, 232));
  const cells = [
    ["Plan", "Price"],
    ["Team", "49"],
    ["Solo", "9"],
  ].flatMap(([plan, price], row) => [text(plan, 72, 200 + 14 * row), text(price, 100, 200 + 14 * row)]);
  expect(await markdownOf([...across, ...down, ...cells])).toBe(
    "| Plan | Price |\n| --- | --- |\n| Team | 49 |\n| Solo | 9 |",
  );
});

describe("refusals", () => {
  test("a scan, even one with a stamp on each page", async () => {
    await expect(markdownOf([SCAN], [SCAN])).rejects.toThrow(/a scan\?.*OCR/);
    const stamped = [SCAN, text("Scanned with a phone", 72, 400)];
    await expect(markdownOf(stamped, stamped)).rejects.toThrow(/a scan\?/);
  });

  test("scanned pages among others are named, and blank ones are not", async () => {
    const written = [lines(PROSE, 72, 200)];
    const fitted = SCAN.replace("612 0 0 792 0 0", "540 0 0 720 36 36");
    const { markdown, unread } = await readPdf(pdf([written, [SCAN], [], [fitted], written]));
    expect(markdown).toContain("Tides");
    expect(unread).toMatch(/^pages 2, 4 are .*OCR/);
    expect((await readPdf(pdf([written, []]))).unread).toBeUndefined();
  });

  test("an encrypted file", async () => {
    const key = `<${"ab".repeat(32)}>`;
    const trailer = `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`;
    await expect(readPdf(pdf([[lines(PROSE, 72, 200)]], {}, trailer))).rejects.toThrow(/encrypted/);
  });

  test("a damaged file", async () => {
    await expect(readPdf(Buffer.from("%PDF-1.7\nand no more"))).rejects.toThrow(/damaged PDF/);
  });

  test("too many pages", async () => {
    await expect(readPdf(pdf(Array(10_001).fill([])))).rejects.toThrow(/10001 pages, over the limit/);
  });
});
