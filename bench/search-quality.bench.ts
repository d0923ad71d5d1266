// nDCG@10 on two public sets, each document a file, and how often a question from the other set gets no hits.
import { deepStrictEqual } from "node:assert";
import path from "node:path";
import { folderWith, nova } from "./command.ts";
import { type Engine, indexWith, queryWith, served } from "./retrieval/engines.ts";
import { loadSet, ndcg } from "./retrieval/sets.ts";

const MODEL = "Xenova/all-MiniLM-L6-v2";
const sets = ["scifact", "docs-qa"].map((name) => loadSet(process.argv[2] ?? "", name));
const folders = sets.map(({ files }) => folderWith(files));
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

async function row(label: string, search: (folder: string, queries: string[]) => Promise<string[][]>): Promise<void> {
  const scores: string[] = [];
  const silences: string[] = [];
  for (const [at, { queries }] of sets.entries()) {
    const foreign = sets[1 - at]?.queries.slice(0, 100) ?? [];
    const found = await search(
      folders[at] ?? "",
      [...queries, ...foreign].map(({ text }) => text),
    );
    scores.push(mean(queries.map(({ relevant }, place) => ndcg(found[place] ?? [], relevant))).toFixed(3));
    silences.push(`${found.slice(queries.length).filter((paths) => paths.length === 0).length}%`);
  }
  console.log(`| ${label} | ${scores.join(" | ")} | ${silences.join(" / ")} |`);
}

const inProcess = (engine: Engine, env?: NodeJS.ProcessEnv) => async (folder: string, queries: string[]) => {
  indexWith(engine, folder, env);
  return queryWith(engine, folder, queries, env).results.map(({ paths }) => paths);
};

console.log("| Engine | scifact | docs-qa | Off-topic questions with no hits |\n| --- | --- | --- | --- |");
await row("MiniSearch", inProcess("minisearch"));
await row("LanceDB", inProcess("lancedb"));
await row("Nova in process", inProcess("nova"));
await row("Nova over MCP", async (folder, queries) => {
  const server = await served(folder);
  const found: string[][] = [];
  for (const query of queries) found.push(await server.search(query));
  await server.close();
  return found;
});
// A process for each query is slow, so the command is only held to the library's hits.
for (const [at, folder] of folders.entries()) {
  const queries = sets[at]?.queries.slice(0, 15).map(({ text }) => text) ?? [];
  for (const [place, { paths }] of queryWith("nova", folder, queries).results.entries()) {
    const { stdout } = await nova(["search", "--json", "--limit", "10", folder, "--", queries[place] ?? ""]);
    deepStrictEqual(
      JSON.parse(stdout).map((hit: { path: string }) => hit.path),
      paths,
    );
  }
}
const { NODE_EXTRA_CA_CERTS } = process.env;
const hybrid = {
  NOVA_EMBEDDING_MODEL: MODEL,
  NODE_PATH: path.join(import.meta.dirname, "node_modules"),
  NODE_EXTRA_CA_CERTS,
};
await row(`Nova, hybrid with ${MODEL}`, inProcess("nova", hybrid));
