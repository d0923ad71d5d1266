import { jsonSchemaOf } from "../core/schema.ts";
import type { Declaration } from "../core/tool.ts";
import { syncIndex } from "../knowledge/indexing.ts";
import { PassageIndex } from "../knowledge/passage-index.ts";
import { queryTerms } from "../knowledge/terms.ts";

function textOf({ description, input }: Declaration): string {
  const properties = Object.entries(jsonSchemaOf(input).properties ?? {});
  return [description, ...properties.map(([name, schema]) => `${name} ${schema?.description ?? ""}`)]
    .join(" ")
    .replace(/\s+/g, " ")
    .slice(0, 2000);
}

/** The tools that best fit a few words, best first. */
export function findTools(tools: Declaration[], query: string, limit: number): Declaration[] {
  const index = new PassageIndex(":memory:");
  try {
    syncIndex(
      index,
      tools.map((tool) => ({ id: tool.name, version: "", title: tool.name, markdown: textOf(tool) || tool.name })),
    );
    const named = tools.filter(({ name, remote }) => [name, remote?.tool].includes(query.trim()));
    const found = index
      .search(queryTerms(query), limit)
      .flatMap(({ document }) => tools.find(({ name }) => name === document) ?? []);
    return [...new Set([...named, ...found])].slice(0, limit);
  } finally {
    index.close();
  }
}
