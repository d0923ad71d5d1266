// arXiv's query API, and the topics that have been searched for, each kept as a JSON file.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export interface Paper {
  id: string;
  title: string;
  authors: string[];
  published: string;
  summary: string;
  url: string;
}

const API = process.env.ARXIV_API_URL ?? "https://export.arxiv.org/api/query";
const FOLDER = process.env.PAPERS_DIR ?? "papers";
/** arXiv asks for one connection, and one request in three seconds. */
const GAP_MS = 3000;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

let turn: Promise<unknown> = Promise.resolve();

const elements = (xml: string, tag: string): string[] =>
  Array.from(xml.matchAll(new RegExp(`<${tag}(?: [^>]*)?>(.*?)</${tag}>`, "gs")), ([, inner = ""]) => inner);
const plain = (xml = ""): string =>
  xml
    .replace(/&(\w+);|&#(\d+);/g, (all, name, code) => (code ? String.fromCodePoint(code) : (ENTITIES[name] ?? all)))
    .replace(/\s+/g, " ")
    .trim();
const wordsOf = (topic: string): string[] => topic.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const fileOf = (topic: string): string => path.join(FOLDER, `${wordsOf(topic).join("_")}.json`);

function paperFrom(entry: string): Paper {
  const [url = "", title = "", published = "", summary = ""] = ["id", "title", "published", "summary"].map((tag) =>
    plain(elements(entry, tag)[0]),
  );
  // An error comes as a feed of one entry.
  if (url.includes("/api/errors")) throw new Error(`arXiv refused the search: ${summary}`);
  return {
    id: url.replace(/.*\/abs\//, ""),
    title,
    authors: elements(entry, "name").map(plain),
    published: published.slice(0, 10),
    summary,
    url,
  };
}

export async function search(topic: string, most: number, signal: AbortSignal): Promise<Paper[]> {
  const terms = wordsOf(topic).map((word) => `all:${word}`);
  if (terms.length === 0) throw new Error("The topic has no words in it.");
  const query = new URLSearchParams({
    search_query: terms.join(" AND "),
    max_results: String(most),
    sortBy: "relevance",
  });
  const feed = turn.then(async () => {
    const response = await fetch(`${API}?${query}`, { signal });
    if (!response.ok) throw new Error(`arXiv answered HTTP ${response.status}. Try again in a minute.`);
    return response.text();
  });
  turn = feed.catch(() => {}).then(() => sleep(GAP_MS));
  const found = elements(await feed, "entry").map(paperFrom);
  const all = new Map([...papersOn(topic), ...found].map((paper) => [paper.id, paper]));
  mkdirSync(FOLDER, { recursive: true });
  if (found.length > 0) writeFileSync(fileOf(topic), JSON.stringify([...all.values()], null, 2));
  return found;
}

export function topics(): string[] {
  return existsSync(FOLDER)
    ? readdirSync(FOLDER).flatMap((name) => (name.endsWith(".json") ? name.slice(0, -5) : []))
    : [];
}

export function papersOn(topic: string): Paper[] {
  return existsSync(fileOf(topic)) ? JSON.parse(readFileSync(fileOf(topic), "utf8")) : [];
}
