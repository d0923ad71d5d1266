import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { docx, paragraph } from "../../test/support/office.ts";
import { book } from "../../test/support/pdf.ts";
import { NovaError } from "../core/errors.ts";
import { convert } from "./convert.ts";
import { isReadable } from "./readers/extensions.ts";

const read = (name, content, contentType = undefined) => convert({ name, bytes: Buffer.from(content), contentType });
const markdownOf = async (...input) => (await read(...input)).markdown;
const latin1 = (text) => Buffer.from(text, "latin1");

describe("choosing a reader", () => {
  test.each([
    ["/a.PDF", undefined],
    ["/pdf/2401.17464v3", undefined],
    ["/download", "application/octet-stream"],
    ["/view.html", "text/html"],
  ])("a PDF at %s, served as %s, gives every page", async (name, contentType) => {
    const { kind, locators } = await read(name, book(3), contentType);
    expect([kind, locators.map(({ page }) => page)]).toEqual(["pdf", [1, 2, 3]]);
  });

  test("content outranks the name", async () => {
    expect(await markdownOf("notes.txt", docx(paragraph("Spring tides.")))).toBe("Spring tides.");
    expect((await read("paper.pdf", "<!doctype html><p>The paper has moved to the archive.</p>")).kind).toBe("page");
    expect((await read("notes.md", "Files open with %PDF-1.7.")).kind).toBe("text");
    expect(await markdownOf("/api/items", '{"a":1}', "application/json")).toBe('```json\n{"a":1}\n```');
  });

  test.each([
    ["", /is empty/],
    [" \r\n", /has no text/],
    [latin1("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01"), /is binary/],
  ])("what cannot be read gets a reason (%#)", async (content, reason) => {
    await expect(read("file.txt", content)).rejects.toThrow(reason);
  });

  test("names that Nova reads", () => {
    expect(["a/B.PDF", "src\\x.py", "Makefile", "README", "t.vtt"].filter(isReadable)).toHaveLength(5);
    expect(["a.png", "Node", ".env", "a.constructor", "a.zip"].filter(isReadable)).toEqual([]);
  });

  test("any bytes give clean text or a plain refusal", async () => {
    const names = fc.constantFrom("a.md", "a.py", "a.csv", "a.vtt", "a.ipynb", "a");
    const pieces = fc.constantFrom(
      "---",
      "\r\n",
      "\n",
      '"',
      ",",
      "0:01.000 --> 0:02.000",
      "\x1b[1m",
      "```",
      "a: b",
      "é",
      "{",
      "\f",
    );
    const contents = fc.oneof(
      fc.uint8Array(),
      fc.array(pieces, { size: "medium" }).map((parts) => parts.join("")),
    );
    const property = fc.property(names, contents, async (name, content) => {
      const result = await read(name, content).catch((error) => error);
      if (result instanceof NovaError) return;
      expect(result.markdown).toMatch(/\S/);
      expect(result.markdown).not.toMatch(/[^\P{Cc}\n\t]/u);
      for (const { offset } of result.locators) expect(offset).toBeLessThan(result.markdown.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe("encodings", () => {
  const page = (head, body) => latin1(`<html><head>${head}</head><body><p>${body}</p></body></html>`);

  test.each([
    ["Shift_JIS", "\x93\xfa\x96\x7b\x8c\xea", "日本語"],
    ["windows-1252", "\x93caf\xe9\x94 \x80", "“café” €"],
  ])("%s, declared in the header or only in the page", async (label, bytes, expected) => {
    expect(await markdownOf("/", page("", bytes), `text/html; charset=${label}`)).toBe(expected);
    expect(await markdownOf("/", page(`<meta charset="${label}">`, bytes), "text/html")).toBe(expected);
  });

  test("a stray byte in UTF-8 spoils only itself", async () => {
    const bytes = Buffer.concat([Buffer.from("Größe 日本 it"), latin1("\x92s")]);
    expect(await markdownOf("a.txt", bytes)).toBe("Größe 日本 it\ufffds");
    expect(await markdownOf("a.html", bytes)).toBe("Größe 日本 it\ufffds");
    expect(await markdownOf("a.txt", latin1("café, thé, CAFÉ\x94"))).toBe("café, thé, CAFÉ”");
  });

  test("a page saved as UTF-8 keeps its characters under a stale label", async () => {
    expect(await markdownOf("a.html", '<meta charset="iso-8859-1"><p>café</p>')).toBe("café");
  });

  test.each([
    ["UTF-8 with a mark", Buffer.from("\ufeffcafé\r\nnoir\r\n")],
    ["UTF-16LE", Buffer.from("\ufeffcafé\r\nnoir", "utf16le")],
    ["UTF-16BE", Buffer.from("\ufeffcafé\r\nnoir", "utf16le").swap16()],
    ["windows-1252", latin1("café\rnoir")],
  ])("text saved as %s", async (_, bytes) => {
    expect(await markdownOf("a.txt", bytes)).toBe("café\nnoir");
  });
});

describe("text and code", () => {
  test("front matter becomes metadata, and lines keep their numbers", async () => {
    const source =
      "---\ntitle: 'On: tides'\nauthors: [Ada, {name: Mary}]\ndate: 2024-03-09T10:00\n---\n\n# Heading\n\n  kept  \nas is\n";
    expect(await read("a.md", source)).toEqual({
      kind: "text",
      markdown: "# Heading\n\n  kept  \nas is",
      locators: [{ offset: 0, line: 7 }],
      title: "On: tides",
      author: "Ada, Mary",
      date: "2024-03-09",
    });
  });

  test("prose between two rules is kept", async () => {
    expect(await markdownOf("a.md", "---\nJust a note\n---\nMore")).toBe("---\nJust a note\n---\nMore");
  });

  test("the title is the first heading outside code, as plain text", async () => {
    expect((await read("a.md", "```sh\n# comment\n```\n\n# The **[tide](x)** table")).title).toBe("The tide table");
    expect((await read("a.rst", "Tides\n=====\n\nText")).title).toBe("Tides");
  });

  test("code is one fence that its own fences cannot close", async () => {
    expect(await read("a.py", '\n"""\n```\n"""\n')).toEqual({
      kind: "code",
      markdown: '````python\n\n"""\n```\n"""\n````',
      locators: [{ offset: 11, line: 1 }],
    });
  });
});

describe("CSV", () => {
  const TABLE = "| Port | Height |\n| --- | --- |\n| Dover, east | 6,8 |\n| Hull | 007 |";

  test.each([
    'Port,Height\n"Dover, east","6,8"\nHull,007\n',
    "Port;Height\r\nDover, east;6,8\r\n;\r\nHull;007",
    "Port\tHeight\t\nDover, east\t6,8\t\nHull\t007\t\n",
    'sep=;\nPort;Height\n"Dover,\neast";6,8\nHull;007',
  ])("every dialect gives one table (%#)", async (source) => {
    expect(await markdownOf("a.csv", source)).toBe(TABLE);
  });

  test("a title above the header is no row, and cells stay text", async () => {
    expect(await markdownOf("a.csv", "Tides,\na,b\nx|y,<b>")).toBe(
      "Tides\n\n| a | b |\n| --- | --- |\n| x\\|y | \\<b> |",
    );
  });

  test("a quote that never closes is named", async () => {
    await expect(read("a.csv", 'a,b\n1,"2\n3,4')).rejects.toThrow(/not valid CSV.*line 3/);
  });
});

describe("subtitles", () => {
  test("paragraphs of about half a minute end with a sentence", async () => {
    const cue = (number, time, text) => `${number}\r\n${time},000 --> ${time},900\r\n${text}\r\n\r\n`;
    const source =
      cue(1, "00:00:01", "<i>The tide turns.</i>") +
      cue(2, "00:00:20", "Ships wait &amp; pilots") +
      cue(3, "00:00:33", "come aboard. Then we count") +
      cue(4, "00:00:36", "12") +
      cue(5, "01:02:03", "Dawn.");
    const { kind, markdown, locators } = await read("a.srt", source);
    expect(kind).toBe("transcript");
    expect(markdown).toBe(
      "[0:01] The tide turns. Ships wait & pilots come aboard.\n\n[0:33] Then we count 12\n\n[1:02:03] Dawn.",
    );
    expect(locators.map(({ offset, second }) => [markdown[offset], second])).toEqual([
      ["[", 1],
      ["[", 33],
      ["[", 3723],
    ]);
  });

  test("rolling automatic captions say each line once", async () => {
    const source = [
      "WEBVTT\nKind: captions",
      "00:00.000 --> 00:02.000 align:start\n \nthe<00:00:00.500><c> tide</c>",
      "00:02.000 --> 00:02.010\nthe tide\n ",
      "00:02.010 --> 00:04.000\nthe tide\nturns<00:00:03.000><c> now</c>",
    ];
    expect(await markdownOf("captions", source.join("\n\n"))).toBe("[0:00] the tide turns now");
  });

  test("speakers are named, and notes and cue names left out", async () => {
    const source =
      "WEBVTT\n\nopening\n00:01.000 --> 00:02.000\n<v Ada>Yes.\n\nNOTE check\nthis\n\n00:02.000 --> 00:03.000\n<v Mary>Yes.";
    expect(await markdownOf("a.vtt", source)).toBe("[0:01] Ada: Yes. Mary: Yes.");
  });

  test("a file with no captions fails", async () => {
    await expect(read("a.vtt", "WEBVTT\n\n")).rejects.toThrow(/no captions/);
  });
});

describe("notebooks", () => {
  test("prose and code are kept, outputs trimmed and pictures left out", async () => {
    const picture = "iVBOR0".repeat(100);
    const outputs = [
      { output_type: "stream", text: ["10%\r100%\n", "row\n".repeat(500)] },
      { output_type: "display_data", data: { "image/png": picture, "text/plain": ["<Figure size 640x480>"] } },
    ];
    const cells = [
      { cell_type: "markdown", source: ["# Tides\n", `![chart](data:image/png;base64,${picture})`] },
      { cell_type: "code", source: "plot(tides)", outputs },
      {
        cell_type: "code",
        source: "1/0",
        outputs: [{ ename: "Error", evalue: "\x1b[31mby zero\x1b[0m", traceback: ["x"] }],
      },
    ];
    const { kind, title, markdown } = await read(
      "a.ipynb",
      JSON.stringify({ cells, metadata: { language_info: { name: "R" } } }),
    );
    expect([kind, title]).toEqual(["code", "Tides"]);
    expect(markdown.split("\n\n")).toEqual([
      "# Tides\nchart",
      "```r\nplot(tides)\n```",
      `\`\`\`output\n100%\n${"row\n".repeat(29)}[1884 more characters]\n\`\`\``,
      "```r\n1/0\n```",
      "```output\nError: by zero\n```",
    ]);
  });

  test("broken JSON is named", async () => {
    await expect(read("a.ipynb", '{"cells": [')).rejects.toThrow(/JSON is broken/);
  });
});
