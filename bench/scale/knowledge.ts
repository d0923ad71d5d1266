// A folder as a knowledge base: by command, as a library, and served.
import path from "node:path";
import { folderWith } from "../command.ts";
import { type Case, command, program, served, type Used } from "./measure.ts";
import { article, asMarkdown, many, oneOf, pointFrom, sentenceIn } from "./prose.ts";
import { CONFIG, WITH_MODEL } from "./world.ts";

const QUERIES = 100;

function byTools(folder: string, queries: string[]): Promise<Record<string, Used>> {
  return served([folder], async ({ client, call, during }) => {
    const ids: string[] = [];
    const search = async (): Promise<void> => {
      for (const query of queries) {
        const { hits } = (await call("search_docs", { query })) as { hits: { id: string }[] };
        ids.push(...hits.slice(0, 1).map(({ id }) => id));
      }
    };
    const read = async (): Promise<void> => {
      for (const id of ids) await call("read_docs", { id });
    };
    const page = { method: "resources/list", params: {} } as const;
    return {
      [`Tool \`search_FOLDER\`, ${QUERIES} calls`]: await during(search),
      [`Tool \`read_FOLDER\`, ${QUERIES} calls`]: await during(read),
      "A page of its resources": await during(() => client.request(page)),
    };
  });
}

async function measure(files: number): Promise<Record<string, Used>> {
  const articles = many(files, () => article());
  const texts = articles.map((one, at) => [`docs/part-${at % 20}/${at}.md`, asMarkdown(one)]);
  const folder = path.join(folderWith(Object.fromEntries(texts)), "docs");
  const queries = many(QUERIES, () => pointFrom(sentenceIn(oneOf(articles))));
  const [query = ""] = queries;
  const searches = `const base = nova.knowledge(${JSON.stringify(folder)});
    for (const query of ${JSON.stringify(queries)}) await base.search(query);`;
  return {
    "`index`": await command(["index", folder]),
    "`index`, again": await command(["index", folder]),
    "`search`": await command(["search", folder, query]),
    "`ask`": await command(["ask", folder, query]),
    "`ask --model`": await command(["ask", folder, query, "--config", CONFIG, ...WITH_MODEL]),
    [`Library \`knowledge\`, ${QUERIES} searches`]: await program(searches),
    ...(await byTools(folder, queries)),
  };
}

export const KNOWLEDGE: Case[] = [{ name: "knowledge", unit: "files", sizes: [5, 400, 4000], measure }];
