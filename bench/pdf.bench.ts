// Nova's PDF reader beside liteparse's own Markdown: facts found, CPU time, and growth with the number of pages.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { LiteParse } from "@llamaindex/liteparse";
import type { Content } from "../src/sources/document.ts";
import { readPdf } from "../src/sources/readers/pdf/read.ts";
import { book } from "../test/support/pdf.ts";
import { median, nova, scratch } from "./command.ts";
import { countFacts, type Facts, missedFacts } from "./pdf-facts.ts";

const RUNS = 21;
const ROOT = path.join(import.meta.dirname, "..");
const folder = path.join(process.argv[2] ?? "", "pdf");
const { _format, ...facts }: Record<string, Facts> = JSON.parse(readFileSync(path.join(folder, "facts.json"), "utf8"));
const PEER_OPTIONS = { ocrEnabled: false, quiet: true, outputFormat: "markdown", maxPages: 10_000 } as const;
const peer = new LiteParse(PEER_OPTIONS);

async function cpuMs(work: () => Promise<unknown>): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The median of each measure, taken in turns. */
async function race(runs: number, ours: () => Promise<number>, theirs: () => Promise<number>) {
  const times: [number, number][] = [];
  for (let run = 0; run < runs; run++) times.push([await ours(), await theirs()]);
  return { ours: median(times.map(([time]) => time)), theirs: median(times.map(([, time]) => time)) };
}

function raceInProcess(bytes: Uint8Array, runs: number) {
  return race(
    runs,
    () => cpuMs(() => readPdf(bytes)),
    () => cpuMs(() => peer.parse(bytes)),
  );
}

function columnsOf({ ours, theirs }: { ours: number; theirs: number }) {
  return { "Nova ms": Math.round(ours), "liteparse ms": Math.round(theirs), ratio: Number((ours / theirs).toFixed(2)) };
}

function pagesOf({ markdown, locators }: Content): Map<number, string> {
  return new Map(
    locators.map(({ page = 0, offset }, index) => [page, markdown.slice(offset, locators[index + 1]?.offset)]),
  );
}

/** Runs a program in a new Node process, and returns what it prints. */
function node(source: string, options: string[] = []): string {
  return execFileSync(process.execPath, [...options, "--input-type=module", "--eval", source], {
    cwd: ROOT,
    encoding: "utf8",
  });
}

const rows: Record<string, object> = {};
const total = { ours: 0, theirs: 0 };
for (const [name, expected] of Object.entries(facts)) {
  const bytes = readFileSync(path.join(folder, name));
  const missed = missedFacts(expected, pagesOf(await readPdf(bytes)));
  const { pages } = await peer.parse(bytes);
  const peerMissed = missedFacts(expected, new Map(pages.map((page) => [page.pageNum, `${page.markdown}\n\n`])));
  for (const fact of missed) console.log(`Nova misses in ${name}: ${fact}`);
  const times = await raceInProcess(bytes, RUNS);
  total.ours += times.ours;
  total.theirs += times.theirs;
  const count = countFacts(expected);
  rows[name] = { facts: count, Nova: count - missed.length, liteparse: count - peerMissed.length, ...columnsOf(times) };
}
console.log("Facts found, and CPU time in one warm process");
console.table({ ...rows, all: columnsOf(total) });

const files = Object.keys(facts).map((name) => path.join(folder, name));
const peerProgram = `
  import { LiteParse } from "@llamaindex/liteparse";
  const parser = new LiteParse(${JSON.stringify(PEER_OPTIONS)});
  for (const file of ${JSON.stringify(files)}) console.log((await parser.parse(file)).text);`;
const cold = await race(
  RUNS,
  async () => (await nova(["read", ...files])).ms,
  async () => {
    const start = performance.now();
    node(peerProgram);
    return performance.now() - start;
  },
);
console.log("Wall time from a cold start: nova read, and a bare script with no worker");
console.table({ all: columnsOf(cold) });

const growth: Record<string, object> = {};
for (const pages of [250, 500, 1000, 2000]) {
  const file = path.join(scratch, "book.pdf");
  writeFileSync(file, book(pages));
  const program = `
    import { readFileSync } from "node:fs";
    import { readPdf } from "./src/sources/readers/pdf/read.ts";
    await readPdf(readFileSync(${JSON.stringify(file)}));
    console.log(process.memoryUsage.rss());`;
  const megabytes = Math.round(Number(node(program)) / 2 ** 20);
  growth[`${pages} pages`] = { ...columnsOf(await raceInProcess(readFileSync(file), 3)), "Nova MB": megabytes };
}
console.log("A generated book: CPU time, and the resident memory of a new process that has read it");
console.table(growth);
