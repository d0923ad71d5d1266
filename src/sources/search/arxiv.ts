import type { Element } from "domhandler";
import { getElementsByTagName, textContent } from "domutils";
import { parseDocument } from "htmlparser2";
import { NovaError } from "../../core/errors.ts";
import { callService, serviceFailure } from "../net/service.ts";
import { cleanLine } from "../readers/markup.ts";
import { type Adapter, type Hit, wordsOf } from "./adapter.ts";

/** arXiv's terms for its query API: one connection, and one request in three seconds. */
const GAP_MS = 3000;

export const arxiv: Adapter = async (client, { text, limit, signal }) => {
  // Few papers hold every word of a long query. With OR, the ranking puts first those that hold the most.
  const anyWord = wordsOf(text).map((word) => `all:${word}`);
  const reply = await callService(client, "arxiv", {
    base: "https://export.arxiv.org",
    path: "/api/query",
    query: { search_query: anyWord.join(" OR "), sortBy: "relevance", max_results: limit },
    lane: { name: "arxiv search", concurrency: 1, gapMs: client.settings.services.arxiv?.url ? 0 : GAP_MS },
    silenceMs: 45_000,
    signal,
  });
  const [feed] = getElementsByTagName("feed", parseDocument(reply.bytes.toString(), { xmlMode: true }));
  const hits = feed ? getElementsByTagName("entry", feed).map(hitOf) : [];
  // An error comes as a feed of one entry.
  const error = hits.find((hit) => hit.url?.includes("/api/errors"));
  if (error) throw new NovaError(`arXiv refused the search (${cleanLine(error.snippet ?? "").slice(0, 200)}).`);
  if (!feed || reply.status !== 200) throw serviceFailure(client, "arxiv", reply);
  const [total] = getElementsByTagName("opensearch:totalResults", feed);
  if (hits.length === 0 && total && Number(textContent(total)) > 0)
    throw new NovaError("arXiv counted results, and sent none. Try again later.");
  return { hits };
};

function hitOf(entry: Element): Hit {
  const texts = (tag: string): string[] => getElementsByTagName(tag, entry).map((node) => textContent(node).trim());
  return {
    url: texts("id")[0]?.replace("http://arxiv.org", "https://arxiv.org"),
    title: texts("title")[0],
    snippet: texts("summary")[0],
    date: texts("published")[0],
    author: texts("name").join(", "),
  };
}
