// Main-content extraction beside defuddle and Readability: accuracy, structure and CPU time.
import { readWithCommand } from "./pages/command.ts";
import { READERS } from "./pages/readers.ts";
import { expectedOf, keptOf, STRUCTURES } from "./pages/score-structure.ts";
import { scorePage, stripMarkdown, summarize } from "./pages/score-text.mjs";
import { loadSet, type Page } from "./pages/sets.ts";

interface Result {
  outputs: string[];
  cpuMs: number;
}

const data = process.argv[2] ?? "";
// defuddle logs each page that it has trouble with.
console.error = console.warn = () => {};

async function readInProcess(read: (typeof READERS)[string], pages: Page[]): Promise<Result> {
  const outputs: string[] = [];
  const start = process.cpuUsage();
  for (const page of pages) {
    try {
      outputs.push(await read(page));
    } catch {
      outputs.push(""); // A page that fails scores nothing.
    }
  }
  const { user, system } = process.cpuUsage(start);
  return { outputs, cpuMs: (user + system) / 1000 };
}

/** A figure for all the pages, and in brackets for the held-out ones. */
function withHeldOut<Row extends { page: Page }>(rows: Row[], figure: (rows: Row[]) => string): string {
  return `${figure(rows)} (${figure(rows.filter(({ page }) => page.heldOut))})`;
}

function accuracy(pages: Page[], { outputs, cpuMs }: Result, metric: "shingle" | "word"): Record<string, string> {
  const rows = pages.map((page, index) => ({ page, ...scorePage(stripMarkdown(outputs[index]), page.text) }));
  const f1 = (type?: string) =>
    withHeldOut(
      rows.filter(({ page }) => !type || page.type === type),
      (some) => summarize(some)[metric].f1.toFixed(3),
    );
  const types = [...new Set(pages.flatMap(({ type }) => type ?? []))].sort();
  return {
    [`${metric} F1`]: f1(),
    ...Object.fromEntries(types.map((type) => [type, f1(type)])),
    "CPU ms a page": (cpuMs / pages.length).toFixed(1),
  };
}

function structure(pages: Page[], { outputs }: Result): Record<string, string> {
  const rows = pages.flatMap((page, index) =>
    page.type === "documentation" ? { page, kept: keptOf(expectedOf(page), outputs[index] ?? "") } : [],
  );
  const share = (items: boolean[]) =>
    `${((100 * items.filter(Boolean).length) / items.length).toFixed(1)}% of ${items.length}`;
  return Object.fromEntries(
    STRUCTURES.map((kind) => [kind, withHeldOut(rows, (some) => share(some.flatMap(({ kept }) => kept[kind])))]),
  );
}

for (const [set, metric] of [
  ["aeb", "shingle"],
  ["wcxb", "word"],
] as const) {
  const pages = loadSet(data, set);
  // The first pages would otherwise be charged for compiling the reader. The command's figure includes that.
  for (const read of Object.values(READERS)) await readInProcess(read, pages.slice(0, 30));
  const results = new Map([["nova read", readWithCommand(pages)]]);
  for (const [name, read] of Object.entries(READERS)) results.set(name, await readInProcess(read, pages));
  const table = (figures: (result: Result) => Record<string, string>) => {
    const rows: Record<string, Record<string, string>> = {};
    for (const [reader, result] of results) {
      for (const [label, figure] of Object.entries(figures(result))) rows[label] = { ...rows[label], [reader]: figure };
    }
    console.table(rows);
  };
  console.log(`${set}: ${pages.length} pages (${pages.filter(({ heldOut }) => heldOut).length} held out)`);
  table((result) => accuracy(pages, result, metric));
  if (set === "wcxb") table((result) => structure(pages, result));
}
