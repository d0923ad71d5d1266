import { jsonSchemaOf } from "../core/schema.ts";
import type { Declaration } from "../core/tool.ts";
import { syncIndex } from "../knowledge/indexing.ts";
import { PassageIndex } from "../knowledge/passage-index.ts";
import { queryTerms } from "../knowledge/terms.ts";

/** Tools are named with a few verbs and nouns, which come first here. People have many more for the same things. */
const SYNONYMS = [
  "create add: new make open start raise file insert register setup",
  "get list read retrieve: show which what who view see display check give fetch",
  "search find query: look lookup locate filter",
  "update patch edit: change modify set rename mark adjust",
  "delete remove: drop erase discard forget destroy clear",
  "post send message: tell notify reply answer say write",
  "run execute: launch invoke trigger",
  "navigate: go visit browse",
  "issue: bug ticket",
  "repository: repo",
  "pull request: pr",
  "user: account person people member",
  "record: row entry",
  "field property: column attribute",
  "directory: folder",
  "web: internet online google",
  "image screenshot: picture photo",
].map((line) => line.split(": ").map(queryTermsWithStopWords) as [string[], string[]]);
const SYNONYM_WEIGHT = 0.4;
const MEANING_WEIGHT = 0.7;

function queryTermsWithStopWords(text: string): string[] {
  return text.split(/[^\p{L}\p{N}]+/u).map((word) => queryTerms(word)[0] ?? word.toLowerCase());
}

function weightsFor(query: string): Map<string, number> {
  const words = queryTermsWithStopWords(query);
  const implied = SYNONYMS.filter((group) => group.flat().some((term) => words.includes(term))).flatMap(
    ([usual]) => usual,
  );
  return new Map([
    ...implied.map((term) => [term, SYNONYM_WEIGHT] as const),
    ...queryTerms(query).map((term) => [term, 1] as const),
  ]);
}

function textOf({ description, input }: Declaration): string {
  const parameters = Object.entries(jsonSchemaOf(input).properties ?? {}).map(([name, schema]) => {
    const choices = Array.isArray(schema?.enum) ? schema.enum.join(" ") : "";
    return `${name} ${choices} ${schema?.description ?? ""}`;
  });
  return [description, ...parameters].join(" ").replace(/\s+/g, " ").slice(0, 2000);
}

/** One BM25 score for each tool, in order. */
function wordScores(tools: Declaration[], query: string): number[] {
  const index = new PassageIndex(":memory:");
  try {
    const documents = tools.map((tool) => ({
      id: tool.name,
      version: "",
      title: tool.name,
      markdown: textOf(tool) || tool.name,
    }));
    syncIndex(index, documents);
    const ranked = index.read(() =>
      index.bm25
        .rank(weightsFor(query), tools.length)
        .map(({ row, score }) => [index.passage(row).document, score] as const),
    );
    const best = new Map(ranked.toReversed());
    return tools.map(({ name }) => best.get(name) ?? 0);
  } finally {
    index.close();
  }
}

/** From 0 for the least to 1 for the most. */
function scaled(scores: number[], least: number): number[] {
  const range = Math.max(...scores) - least || 1;
  return scores.map((score) => (score - least) / range);
}

/**
 * The tools that best fit a few words, best first. Any that the words name come before the rest. `closeness` is that of
 * each tool in meaning.
 */
export function findTools(tools: Declaration[], query: string, limit: number, closeness: number[] = []): Declaration[] {
  const words = query.split(/[\s,]+/);
  const named = tools.filter(
    ({ name, remote }) =>
      words.includes(name) || [query.trim(), ...words.filter((word) => /[_-]/.test(word))].includes(remote?.tool ?? ""),
  );
  const byWords = scaled(wordScores(tools, query), 0);
  const byMeaning = scaled(closeness, Math.min(...closeness));
  const ranked = tools
    .map((tool, at) => ({
      tool,
      score: (1 - MEANING_WEIGHT) * (byWords[at] ?? 0) + MEANING_WEIGHT * (byMeaning[at] ?? 0),
    }))
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score);
  return [...new Set([...named, ...ranked.map(({ tool }) => tool)])].slice(0, limit);
}
