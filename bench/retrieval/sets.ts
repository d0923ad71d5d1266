// A BEIR set as a folder of Markdown files, and nDCG@10 over its judgments.
import { readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";

export interface RetrievalSet {
  /** By file name. */
  files: Record<string, string>;
  queries: { text: string; relevant: Set<string> }[];
}

const rows = (text: string): string[] => text.split("\n").filter(Boolean);

export function loadSet(data: string, name: string): RetrievalSet {
  const read = (file: string): Buffer => readFileSync(path.join(data, "retrieval", name, file));
  const corpus = rows(gunzipSync(read("corpus.jsonl.gz")).toString()).map((row) => JSON.parse(row));
  const fileOf = new Map(corpus.map(({ _id }, at) => [_id, `${at}.md`]));
  const judgments = rows(read("qrels.tsv").toString()).map((row) => row.split("\t"));
  return {
    files: Object.fromEntries(corpus.map(({ _id, title, text }) => [fileOf.get(_id), `# ${title}\n\n${text}\n`])),
    queries: rows(read("queries.jsonl").toString())
      .map((row) => JSON.parse(row))
      .map(({ _id, text }) => ({
        text,
        relevant: new Set(judgments.filter(([query]) => query === _id).map(([, id]) => fileOf.get(id) ?? "")),
      })),
  };
}

/** Several chunks of one file count once, at the first one's place. */
export function ndcg(files: string[], relevant: Set<string>): number {
  const gain = (hits: boolean[]): number =>
    hits.slice(0, 10).reduce((sum, hit, at) => sum + Number(hit) / Math.log2(at + 2), 0);
  return gain([...new Set(files)].map((file) => relevant.has(file))) / gain([...relevant].map(() => true));
}
