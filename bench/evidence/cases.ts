// Builds research folders' contents from a BEIR set: queries as sections, documents as files.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";

export interface Doc {
  _id: string;
  title: string;
  text: string;
}

export interface Claim {
  text: string;
  /** The ids of its right documents. */
  right: string[];
  withheld: boolean;
}

export interface Case {
  docs: Doc[];
  claims: Claim[];
}

export type Half = "tuning" | "held-out";

const rank = (text: string): number => createHash("sha256").update(text).digest().readUInt32BE();
const shuffled = <T>(items: T[], keyOf: (item: T) => string): T[] =>
  items
    .map((item) => ({ item, order: rank(keyOf(item)) }))
    .sort((a, b) => a.order - b.order)
    .map(({ item }) => item);
const rows = (text: string): string[] => text.split("\n").filter(Boolean);

function load(set: string): { docs: Doc[]; claims: Omit<Claim, "withheld">[] } {
  const docs = rows(gunzipSync(readFileSync(path.join(set, "corpus.jsonl.gz"))).toString()).map((row) =>
    JSON.parse(row),
  );
  const judgments = rows(readFileSync(path.join(set, "qrels.tsv"), "utf8")).map((row) => row.split("\t"));
  const claims = rows(readFileSync(path.join(set, "queries.jsonl"), "utf8"))
    .map((row) => JSON.parse(row))
    .map(({ _id, text }) => ({
      text,
      right: judgments.filter(([query]) => query === _id).map(([, doc]) => doc ?? ""),
    }));
  return { docs, claims };
}

/**
 * The halves are split by document, so a claim and its negation fall together. Each repeat deals all of the half's
 * claims into folders of about 50, withholds the documents of a third, and fills up to `size` with other documents.
 */
export function casesOf(set: string, half: Half, { size = 200, repeats = 6 } = {}): Case[] {
  const { docs, claims } = load(set);
  const mine = claims.filter(({ right }) => rank(right[0] ?? "") % 2 === Number(half === "held-out"));
  const folders = Math.max(1, Math.round(mine.length / Math.min(50, size / 4)));
  return Array.from({ length: repeats * folders }, (_, at) => {
    const repeat = Math.floor(at / folders);
    const dealt = shuffled(mine, ({ right }) => `${repeat} ${right[0]}`).slice(
      Math.round(((at % folders) * mine.length) / folders),
      Math.round((((at % folders) + 1) * mine.length) / folders),
    );
    const absent = new Set(dealt.slice(0, Math.round(dealt.length / 3)).flatMap(({ right }) => right));
    const present = new Set(dealt.flatMap(({ right }) => right).filter((id) => !absent.has(id)));
    const others = shuffled(docs, ({ _id }) => `${at} ${_id}`).filter(
      ({ _id }) => !absent.has(_id) && !present.has(_id),
    );
    return {
      docs: [...docs.filter(({ _id }) => present.has(_id)), ...others].slice(0, size),
      claims: shuffled(dealt, ({ text }) => text).map((claim) => ({
        ...claim,
        withheld: claim.right.every((id) => absent.has(id)),
      })),
    };
  });
}

export const fileOf = (id: string): string => `abstracts/${id.replace(/\W/g, "-")}.md`;

/** A case as a research folder's files. */
export function filesOf({ docs, claims }: Case): Record<string, string> {
  const brief = `# Claims\n\n${claims.map(({ text }) => `## ${text}\n`).join("\n")}\n## Sources\n\n- abstracts/\n`;
  const abstracts = docs.map(({ _id, title, text }) => [fileOf(_id), `# ${title}\n\n${text}\n`]);
  return { "article_guideline.md": brief, ...Object.fromEntries(abstracts) };
}
