// One engine doing one job in a process of its own: engine.mjs ENGINE index|query FOLDER STORE [QUERIES_FILE]
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

const [name, job, folder, store, queriesFile] = process.argv.slice(2);
const LIMIT = 10;

/** The peers have no chunker, so they are given the files cut at their headings. */
function sections() {
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".md"));
  return files
    .flatMap((file) => {
      const markdown = readFileSync(path.join(folder, file), "utf8");
      return (markdown.startsWith("## ") ? markdown.split(/^(?=## )/m) : [markdown]).map((text) => ({
        path: file,
        text,
      }));
    })
    .map((section, id) => ({ id, ...section }));
}

const ENGINES = {
  async nova() {
    const base = (await import("../../dist/index.js")).knowledge(folder);
    return { index: () => base.index(), open: () => (query) => base.search(query, { limit: LIMIT }) };
  },

  async minisearch() {
    const [{ default: MiniSearch }, { stemmer }] = await Promise.all([import("minisearch"), import("stemmer")]);
    const stop = new Set(readFileSync(path.join(import.meta.dirname, "stop-words.txt"), "utf8").split(/\s+/));
    const processTerm = (term) => (stop.has(term.toLowerCase()) ? null : stemmer(term));
    const options = { fields: ["text"], storeFields: ["path", "text"], processTerm };
    return {
      index() {
        const index = new MiniSearch(options);
        index.addAll(sections());
        writeFileSync(store, JSON.stringify(index));
      },
      open() {
        const index = MiniSearch.loadJSON(readFileSync(store, "utf8"), options);
        return (query) => index.search(query).slice(0, LIMIT);
      },
    };
  },

  async lancedb() {
    const { connect, Index } = await import("@lancedb/lancedb");
    const database = await connect(store);
    return {
      async index() {
        const table = await database.createTable("chunks", sections());
        await table.createIndex("text", { config: Index.fts({ stem: true, removeStopWords: true }) });
      },
      async open() {
        const table = await database.openTable("chunks");
        return (query) => table.query().fullTextSearch(query.replaceAll('"', " ")).limit(LIMIT).toArray();
      },
    };
  },
};

const engine = await ENGINES[name]();
const results = [];
if (job === "index") await engine.index();
else {
  const search = await engine.open();
  for (const query of JSON.parse(readFileSync(queriesFile, "utf8"))) {
    const start = performance.now();
    const hits = await search(query);
    results.push({ ms: performance.now() - start, paths: hits.map((hit) => hit.path) });
  }
}
console.log(JSON.stringify(results));
