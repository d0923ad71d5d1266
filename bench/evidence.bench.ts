// Through `nova research`: is a claim's first quote from the right abstract, and is a claim without one called a gap?
import path from "node:path";
import type { Findings } from "../src/research/findings.ts";
import { folderWith, nova } from "./command.ts";
import { casesOf, fileOf, filesOf, type Half } from "./evidence/cases.ts";

const set = path.join(process.argv[2] ?? "", "retrieval", "scifact");
const share = (passed: boolean[]): string =>
  `${((100 * passed.filter(Boolean).length) / passed.length).toFixed(1)}% of ${passed.length}`;

async function measure(half: Half, size: number, repeats: number): Promise<string> {
  const right: boolean[] = [];
  const gaps: boolean[] = [];
  for (const one of casesOf(set, half, { size, repeats })) {
    const { sources, sections }: Findings = JSON.parse(
      (await nova(["research", folderWith(filesOf(one)), "--json"])).stdout,
    );
    if (sections.length !== one.claims.length) throw new Error("A claim was not taken for a section.");
    one.claims.forEach((claim, at) => {
      const [first] = sections[at]?.quotes ?? [];
      const origin = sources.find(({ id }) => id === first?.source)?.origin;
      if (claim.withheld) gaps.push(!first && Boolean(sections[at]?.gaps.length));
      else right.push(claim.right.some((id) => fileOf(id) === origin));
    });
  }
  return `| ${half} | ${size} | ${share(right)} | ${share(gaps)} |`;
}

console.log("| Claims | Abstracts | First quote is right | Withheld is a gap |\n| --- | --- | --- | --- |");
console.log(await measure("held-out", 200, 10));
console.log(await measure("tuning", 200, 10));
console.log(await measure("held-out", 20, 2));
