// Holds the order of the folders in src/: each may import only from those before it.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

const ORDER = "core config models sources knowledge runs host agent research inspect serve cli".split(" ");
const RELATIVE_MODULE = /"(\.\.?\/[^"]+\.ts)"/g;

function folderOf(file: string): string {
  return path.normalize(file).split(path.sep)[0] ?? "";
}

function faultsIn(file: string): string[] {
  const rank = ORDER.indexOf(folderOf(file));
  if (rank < 0) return [`src/${file}: its folder has no place in the order`];
  return [...readFileSync(path.join("src", file), "utf8").matchAll(RELATIVE_MODULE)]
    .map(([, imported = ""]) => folderOf(path.join(path.dirname(file), imported)))
    .filter((folder) => ORDER.indexOf(folder) > rank)
    .map((folder) => `src/${file}: imports from ${folder}/, which comes later in the order`);
}

const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter(
  (file) => file.endsWith(".ts") && !file.endsWith(".test.ts") && path.dirname(file) !== ".",
);
const faults = files.flatMap(faultsIn);
console.log(faults.join("\n") || `The imports of ${files.length} files are in order.`);
process.exitCode = faults.length > 0 ? 1 : 0;
