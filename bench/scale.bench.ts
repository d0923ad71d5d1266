// Times each command, tool and library entrance on small input, the usual, and ten times the usual. The inputs are
// generated from NOVA_BENCH_SEED, so any other seed gives ones that nothing was tuned to. NOVA_BENCH_ONLY is a pattern
// that picks cases by name.
import { CASES } from "./scale/cases.ts";
import type { Used } from "./scale/measure.ts";

const only = new RegExp(process.env.NOVA_BENCH_ONLY ?? "");
const cell = (used?: Used): string =>
  used ? `${Math.round(used.cpu).toLocaleString("en-US")} ms, ${Math.round(used.mb)} MB` : "";

console.log("| Entrance | Input | Small | Usual | Ten times | CPU grows |\n| --- | --- | --- | --- | --- | --- |");
for (const { unit, sizes, measure } of CASES.filter(({ name }) => only.test(name))) {
  const results: Record<string, Used>[] = [];
  for (const size of sizes) results.push(await measure(size));
  const input = `${sizes.map((size) => size.toLocaleString("en-US")).join(" / ")} ${unit}`;
  for (const entrance of Object.keys(results[0] ?? {})) {
    const [small, usual, large] = results.map((result) => result[entrance]);
    const growth = usual && large ? `${(large.cpu / usual.cpu).toFixed(1)} times` : "";
    console.log(`| ${[entrance, input, cell(small), cell(usual), cell(large), growth].join(" | ")} |`);
  }
}
