// Runs the named benchmarks, or all of them, each in a process of its own: npm run bench -- [DATA] [NAME...]
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";

const SUFFIX = ".bench.ts";
const all = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => path.basename(file, SUFFIX));
const NEED_NO_DATA = ["chat", "http", "scale", "search-speed", "startup", "workers"];
const given = process.argv.slice(2);
const data = given[0] && !all.includes(given[0]) ? given.shift() : undefined;
const possible = data ? all : NEED_NO_DATA;

if ((data && !existsSync(data)) || given.some((name) => !possible.includes(name))) {
  console.error(`usage: npm run bench -- [DATA_FOLDER] [${all.join(" | ")}]...`);
  console.error(`All but ${NEED_NO_DATA.join(", ")} need the folder.`);
  process.exit(2);
}

for (const name of given.length > 0 ? given : possible) {
  console.log(`\n## ${name}\n`);
  const file = path.join(import.meta.dirname, name + SUFFIX);
  const { status } = spawnSync(process.execPath, [file, path.resolve(data ?? ".")], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
