// Indexing and searching 100,000 chunks, beside MiniSearch and LanceDB. Needs Debian's apt-get and dpkg-deb.
import { appendFileSync, readFileSync } from "node:fs";
import path from "node:path";
import { folderWith, median, NOVA, scratch } from "./command.ts";
import { filesOf, queriesOf, sectionsOf } from "./retrieval/corpus.ts";
import { type Engine, indexWith, measured, queryWith, served, type Used } from "./retrieval/engines.ts";

const WARM_UP = 50;
const sections = sectionsOf(100_000);
const files = filesOf(sections);
const folder = folderWith(files);
const queries = queriesOf(sections, 350);
const first = "How does the scheduler balance load between processors?";

const p95 = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.95)] ?? Number.NaN;
const both = (values: number[]): string => `${median(values).toFixed(1)} / ${p95(values).toFixed(1)}`;
const seconds = ({ ms, cpu }: Used): string => `${(ms / 1000).toFixed(1)} (${(cpu / 1000).toFixed(1)})`;

function cold(repeats: number, run: () => Used): string {
  const runs = Array.from({ length: repeats }, run);
  const of = (key: "ms" | "cpu" | "mb"): string => median(runs.map((one) => one[key])).toFixed(0);
  return `${of("ms")} (${of("cpu")}) | ${of("mb")}`;
}

function inProcess(engine: Engine, label: string, repeats: number): string {
  const index = seconds(indexWith(engine, folder));
  const start = cold(repeats, () => queryWith(engine, folder, [first]));
  const warm = queryWith(engine, folder, queries).results.slice(WARM_UP);
  return `| ${label} | ${index} | ${start} | ${both(warm.map(({ ms }) => ms))} |`;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function overMcp(): Promise<string> {
  const starts: number[] = [];
  const peaks: number[] = [];
  for (let repeat = 0; repeat < 9; repeat++) {
    const start = performance.now();
    const fresh = await served(folder);
    await fresh.search(first);
    starts.push(performance.now() - start);
    peaks.push(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${fresh.pid}/status`, "utf8"))?.[1]) / 1024);
    await fresh.close();
  }
  const server = await served(folder);
  const warm: number[] = [];
  for (const query of queries) warm.push(await timed(() => server.search(query)));
  const edits: number[] = [];
  for (const [at, name] of Object.keys(files)
    .filter((_, place) => place % 125 === 0)
    .entries()) {
    appendFileSync(path.join(folder, name), `## Addendum\n\nThe password of the day is quokka${at}x.\n`);
    const found = async (): Promise<void> => {
      if ((await server.search(`quokka${at}x`))[0] !== name) throw new Error(`The edit to ${name} was not found.`);
    };
    edits.push(await timed(found));
  }
  await server.close();
  const row = `| Nova over MCP | | ${median(starts).toFixed(0)} | ${median(peaks).toFixed(0)} | ${both(warm.slice(WARM_UP))} |`;
  return `${row}\n\nFrom saving one file to its new text as a hit over MCP, p50 / p95: ${both(edits)} ms.`;
}

const megabytes = Object.values(files).join("").length / 1e6;
console.log(`${sections.length} sections in ${Object.keys(files).length} files, ${megabytes.toFixed(0)} MB.\n`);
console.log("| Engine | First index, s (CPU) | Start to first hit, ms (CPU) | Its peak MB | Warm p50 / p95, ms |");
console.log("| --- | --- | --- | --- | --- |");
console.log(inProcess("minisearch", "MiniSearch", 1));
console.log(inProcess("lancedb", "LanceDB", 9));
console.log(inProcess("nova", "Nova in process", 9));
const home = { NOVA_HOME: path.join(scratch, "second-home") };
const indexed = measured([NOVA, "index", folder], home);
console.log(
  `| Nova's command | ${seconds(indexed)} | ${cold(9, () => measured([NOVA, "search", folder, first], home))} | |`,
);
console.log(await overMcp());
console.log(`\nnova index: ${indexed.stdout}`);
