import { NovaError } from "../../core/errors.ts";
import type { Client } from "../net/client.ts";
import { cleanLine, isoDateOf } from "../readers/markup.ts";
import { normalise, parseUrl } from "../reference.ts";
import { type Adapter, type Hit, wordsOf } from "./adapter.ts";
import { arxiv } from "./arxiv.ts";
import { exa } from "./exa.ts";
import { perplexity } from "./perplexity.ts";
import type { Provider, SearchOptions, SearchReply, SearchResult } from "./providers.ts";
import { searxng } from "./searxng.ts";
import { tavily } from "./tavily.ts";
import { wikipedia } from "./wikipedia.ts";

const ADAPTERS: Record<Provider, Adapter> = { perplexity, tavily, exa, searxng, arxiv, wikipedia };

const DEFAULT_LIMIT = 8;
/** The most that Perplexity, Tavily and Wikipedia's extracts allow. */
const MAX_LIMIT = 20;
/** Wikipedia's limit, which is the lowest. */
const MAX_QUERY = 300;
const MAX_TITLE = 300;
const MAX_SNIPPET = 2000;

/** The tags with which engines mark matches. Any other `<` is text, as in `Vec<T>`. */
const HIGHLIGHT = /<\/?(?:b|em|strong|mark|span)(?: class="[^"<>]*")?>/g;

export async function search(
  client: Client,
  provider: Provider,
  query: string,
  { signal, limit: asked = DEFAULT_LIMIT }: SearchOptions,
): Promise<SearchReply> {
  const text = plain(query, MAX_QUERY);
  if (wordsOf(text).length === 0) throw new NovaError("the query has no words.");
  const limit = Math.max(1, Math.min(Math.floor(asked), MAX_LIMIT));
  const { hits, costUsd } = await ADAPTERS[provider](client, { text, limit, signal });

  const results = new Map<string, SearchResult>();
  for (const result of hits.flatMap((hit) => clean(hit) ?? [])) {
    const identity = normalise(result.url);
    if (!results.has(identity)) results.set(identity, result);
  }
  return { results: [...results.values()].slice(0, limit), costUsd };
}

function clean(hit: Hit): SearchResult | undefined {
  const url = parseUrl(hit.url ?? "");
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  return {
    url: url.href,
    title: plain(hit.title, MAX_TITLE) || url.host,
    snippet: plain(hit.snippet, MAX_SNIPPET),
    date: isoDateOf(hit.date ?? undefined),
    author: plain(hit.author, MAX_TITLE) || undefined,
  };
}

/** One line of at most `max` characters, cut between words. */
function plain(text: string | null | undefined, max: number): string {
  const line = cleanLine((text ?? "").replace(HIGHLIGHT, ""));
  if (line.length <= max) return line;
  const space = line.lastIndexOf(" ", max);
  return line.slice(0, space > max / 2 ? space : max).replace(/\p{Surrogate}$/u, "");
}
