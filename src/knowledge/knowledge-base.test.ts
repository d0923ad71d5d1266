import fs from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { pdf, SCAN, text } from "../../test/support/pdf.ts";
import { workspace } from "../../test/support/workspace.ts";
import { loadSettings } from "../config/settings.ts";
import { KnowledgeBase } from "./knowledge-base.ts";

async function open(files, folder = ".") {
  const work = workspace(files);
  const base = new KnowledgeBase(path.join(work.cwd, folder), await loadSettings(work));
  onTestFinished(() => base.close());
  const found = async (query, options?) => (await base.search(query, options)).map((hit) => hit.path);
  return { ...work, base, found, at: (file) => path.join(work.cwd, file) };
}

const AWKWARD = {
  "list.md": "Send `tools/list` first.",
  "decoy.md":
    "# List of tools\n\nThe tools list has the max and the results. C is a language. Be, or do not. A window for the refund.",
  "max.md": "Set max\\_results to 5.",
  "camel.md": "Call getUserName once.",
  "cpp.md": "Written in C++ mostly.",
  "sharp.md": "Written in C# mostly.",
  "gene.md": "SHP-2 binds it.",
  "ja.md": "東京都の天気は晴れです。猫が好き。",
  "th.md": "ภาษาไทยเป็นภาษาที่สวยงาม",
  "ko.md": "환불은 영업일 기준입니다",
  "ru.md": "Возврат средств занимает неделю.",
  "de.md": "Die Straße zum Café.",
  "hamlet.md": "To be, or not to be: that is it.",
  "phrase.md": "The **refund**\nwindow is short. Use a && b.",
};

test.each([
  ["tools/list", "list.md"],
  ["max_results", "max.md"],
  ["maxResults", "max.md"],
  ["user name", "camel.md"],
  ["C++", "cpp.md"],
  ["c#", "sharp.md"],
  ["SHP2", "gene.md"],
  ["東京の天気", "ja.md"],
  ["猫", "ja.md"],
  ["ภาษาไทย", "th.md"],
  ["환불", "ko.md"],
  ["ВОЗВРАТ", "ru.md"],
  ["strasse cafe", "de.md"],
  ["to be or not to be", "hamlet.md"],
  ["&&", "phrase.md"],
])("%s finds %s first", async (query, file) => {
  expect((await (await open(AWKWARD)).found(query))[0]).toBe(file);
});

test.each([
  ["Wi-Fi", "WiFi"],
  ["Wi‑Fi", "wifi"],
  ["e-mail", "email"],
  ["E-Mails", "email"],
  ["SHP-2", "SHP2"],
  ["B-12", "B12"],
  ["non-coding", "noncoding"],
  ["organisations", "organize"],
  ["analysed", "analyzing"],
  ["colourful", "color"],
  ["centres", "center"],
  ["licence", "license"],
  ["haemoglobin", "hemoglobin"],
  ["revise", "revision"],
  ["precise", "precision"],
])("%s and %s find each other", async (one, other) => {
  const { found } = await open({ "one.md": `About ${one}.`, "other.md": `About ${other}.`, "decoy.md": "Tea, e.g." });
  for (const query of [one, other]) expect((await found(query)).sort()).toEqual(["one.md", "other.md"]);
  const alone = await open({ "other.md": `About ${other}.`, "decoy.md": "Tea, e.g." });
  expect((await alone.found(one))[0]).toBe("other.md");
});

test("any hyphenated word finds its closed form, and the other way round", async () => {
  const { found } = await open({ "a.md": "The login page.", "b.md": "A data-set of tides." });
  expect([await found("log-in"), await found("dataset")]).toEqual([["a.md"], ["b.md"]]);
});

test("a prefixed word is found by its rest and as a phrase, and short words are not taken for British", async () => {
  const { found } = await open({ "a.md": "A non-coding gene.", "b.md": "A non coding gene.", "c.md": "Flour." });
  for (const query of ["coding", '"non-coding gene"', '"non coding"'])
    expect((await found(query)).sort()).toEqual(["a.md", "b.md"]);
  expect(await found("flor")).toEqual([]);
});

test("lock files and minified code stay out", async () => {
  const { found } = await open({ "package-lock.json": '"kettle"', "app.min.js": "kettle()", "a.md": "kettle" });
  expect(await found("kettle")).toEqual(["a.md"]);
});

test("a PDF with a scanned page is indexed, and the page is listed", async () => {
  const { base, found, at } = await open({});
  fs.writeFileSync(at("mixed.pdf"), pdf([[text("The kettle is on.", 72, 200)], [SCAN]]));
  expect(await base.index()).toMatchObject({
    files: 1,
    failed: [],
    partial: [{ path: "mixed.pdf", reason: expect.stringContaining("page 2") }],
  });
  expect(await found("kettle")).toEqual(["mixed.pdf"]);
});

test("a phrase in quotes must be there, and an unrelated question finds nothing", async () => {
  const { found } = await open(AWKWARD);
  expect(await found("“refund window”")).toEqual(["phrase.md"]);
  expect(await found('"window refund"')).toEqual([]);
  expect(await found("Which zebras migrate across the Serengeti in a short season?")).toEqual([]);
  for (const empty of ["", "  ", "the", "*", '"']) expect(await found(empty)).toEqual([]);
});

test("no query and no path filter is an error", async () => {
  const { base } = await open(AWKWARD);
  const part = fc.oneof(
    fc.constantFrom(
      '"',
      "*",
      "(",
      "[",
      "\\",
      " NEAR ",
      " AND ",
      "^",
      "%",
      "\0",
      "\ud800",
      "c++",
      "../",
      "/",
      "refund ",
    ),
    fc.string({ unit: "binary" }),
  );
  const typed = fc.array(part).map((parts) => parts.join(""));
  const property = fc.property(typed, typed, async (query, filter) => {
    expect((await base.search(query)).length).toBeLessThanOrEqual(5);
    expect((await base.search("refund", { path: filter })).length).toBeLessThanOrEqual(2);
  });
  await fc.assert(property, { seed: 5, numRuns: 400 });
});

test("a path filter is a file, a folder or a pattern", async () => {
  const { found } = await open({ "a/x.md": "kettle", "a/y.txt": "kettle", "ab/x.md": "kettle" });
  const under = async (filter) => (await found("kettle", { path: filter })).sort();
  expect(await under("./a/")).toEqual(["a/x.md", "a/y.txt"]);
  expect(await under("a\\y.txt")).toEqual(["a/y.txt"]);
  expect(await under("*.md")).toEqual(["a/x.md", "ab/x.md"]);
  expect(await under("none")).toEqual([]);
});

test("what is ignored, private or outside stays out, and what cannot be read is listed", async () => {
  const names = [
    "docs/a.md",
    "docs/x.gen.md",
    "docs/keep.gen.md",
    "docs/sub/b.md",
    "docs/sub/c.md",
    "docs/build/d.md",
    "docs/.hidden/e.md",
    "docs/secrets.json",
    "outside.md",
  ];
  const rules = {
    ".git/HEAD": "",
    ".gitignore": "*.gen.md\n/docs/build/",
    "docs/.gitignore": "\ufeff!keep.gen.md\r\n",
    "docs/sub/.gitignore": "/c.md",
  };
  const { base, found, at } = await open(
    { ...Object.fromEntries(names.map((name) => [name, "kettle"])), ...rules, "docs/bad.md": "\0\x01\x02\x03\x04" },
    "docs",
  );
  fs.symlinkSync(at("outside.md"), at("docs/link.md"));
  expect((await found("kettle", { limit: 20 })).sort()).toEqual(["a.md", "keep.gen.md", "sub/b.md"]);
  const { failed, skipped, read } = await base.index();
  expect(failed).toEqual([{ path: "bad.md", reason: expect.stringContaining("binary") }]);
  expect(skipped.map((one) => one.path)).toEqual(["secrets.json", "link.md"]);
  expect(read).toBe(0);
});

test("an id survives edits elsewhere, and takes its path only where it must", async () => {
  const { base, write } = await open({ "a.md": "# Refund window\n\nThirty days." });
  const ids = async () => (await base.search("thirty")).map(({ id }) => id);
  write({ "a.md": "# Plans\n\nThree.\n\n# Refund window\n\nThirty days.", "b.md": "# Other\n\nText." });
  expect(await ids()).toEqual(["refund-window"]);
  expect(await base.read("a.md#refund-window", 1)).toMatchObject([{ id: "plans" }, { id: "refund-window" }]);
  write({ "eu/b.md": "# Refund window\n\nA fortnight." });
  expect(await ids()).toEqual(["a.md#refund-window"]);
  await expect(base.read("refund-window")).rejects.toThrow("a.md#refund-window, eu/b.md#refund-window");
});

test.each([3, 300])("edits, renames and deletions show at once among %i files", async (size) => {
  const filler = Array.from({ length: size }, (_, at) => [`filler/${at}.md`, `Page ${at}.`]);
  const { base, found, write, at } = await open({ ...Object.fromEntries(filler), "d/a.md": "kettle" });
  await base.index();
  const steps = [
    [() => {}, ["d/a.md"]],
    [() => write({ "d/a.md": "teapot" }), []],
    [() => write({ "d/a.md": "kettle", "d/.b.md": "kettle", "d/token.txt": "kettle" }), ["d/a.md"]],
    [() => fs.renameSync(at("d/a.md"), at("d/b.md")), ["d/b.md"]],
    [() => fs.renameSync(at("d"), at("e")), ["e/b.md"]],
    [() => write({ "e/.gitignore": "b.md", "new/deep/c.md": "kettle" }), ["new/deep/c.md"]],
    [() => write({ "e/b.md": "kettle!" }), ["new/deep/c.md"]],
    [() => fs.rmSync(at("new"), { recursive: true }), []],
  ];
  for (const [change, expected] of steps) {
    change();
    expect(await found("kettle")).toEqual(expected);
  }
});

test.each([
  ["is overwritten", (file) => fs.writeFileSync(file, "rubbish".repeat(999))],
  ["is cut short", (file) => fs.truncateSync(file, 40_000)],
  [
    "has a word changed",
    (file) => fs.writeFileSync(file, fs.readFileSync(file, "latin1").replaceAll("kettle", "cattle"), "latin1"),
  ],
  ["is removed with its folder", (file) => fs.rmSync(path.dirname(file), { recursive: true })],
  ["is rubbish and has no seal", (file) => [fs.writeFileSync(file, "rubbish".repeat(999)), fs.rmSync(`${file}-seal`)]],
])("an index that %s while it is open is built again", async (_, damage) => {
  const { base, env } = await open({ "a.md": "A kettle." });
  await base.index();
  await new Promise((resolve) => setTimeout(resolve, 20));
  const folder = path.join(env.NOVA_HOME, "cache", "knowledge");
  damage(path.join(folder, fs.readdirSync(folder).sort()[0]));
  expect(await base.search("kettle")).toMatchObject([{ text: "A kettle." }]);
});
