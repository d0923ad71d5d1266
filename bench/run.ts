// Runs the named benchmarks, or all of them, each in a process of its own: npm run bench -- DATA [NAME...]
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";

const SUFFIX = ".bench.ts";
const all = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => path.basename(file, SUFFIX));
const [data, ...names] = process.argv.slice(2);

if (!data || !existsSync(data) || names.some((name) => !all.includes(name))) {
  console.error(`usage: npm run bench -- DATA_FOLDER [${all.join(" | ")}]...`);
  process.exit(2);
}

for (const name of names.length > 0 ? names : all) {
  console.log(`\n## ${name}\n`);
  const file = path.join(import.meta.dirname, name + SUFFIX);
  const { status } = spawnSync(process.execPath, [file, path.resolve(data)], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
