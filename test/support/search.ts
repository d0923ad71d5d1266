// Each search service's wire format on a loopback server. Configure its `url` as `services.NAME.url`.
import type { Provider } from "../../src/sources/search/providers.ts";
import { type Answer, type Seen, type Site, startSite } from "./site.ts";

export interface MockResult {
  url: string;
  title: string;
  snippet: string;
  date?: string;
  author?: string;
}

interface Wire {
  route: string;
  authorised?: (request: Seen) => boolean;
  query: (request: Seen) => string;
  answer: (results: MockResult[]) => Answer;
}

const posted = (request: Seen): string => JSON.parse(request.body).query;
const hasBearer = ({ headers }: Seen): boolean => /^Bearer \S+$/.test(headers.authorization ?? "");
const xml = (text = ""): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function entry({ url, title, snippet, date, author }: MockResult): string {
  const fields = `<id>${xml(url)}</id><title>${xml(title)}</title><summary>\n  ${xml(snippet)}\n</summary>`;
  return `<entry>${fields}<published>${xml(date)}</published><author><name>${xml(author)}</name></author></entry>`;
}

const WIRES: Record<Provider, Wire> = {
  perplexity: {
    route: "POST /search",
    authorised: hasBearer,
    query: posted,
    answer: (results) => ({
      json: { id: "1", results: results.map(({ author, ...rest }) => ({ date: null, ...rest })) },
    }),
  },
  tavily: {
    route: "POST /search",
    authorised: (request) => hasBearer(request) || request.headers["x-tavily-access-mode"] === "keyless",
    query: posted,
    answer: (results) => ({
      json: {
        results: results.map((r) => ({ url: r.url, title: r.title, content: r.snippet, published_date: r.date })),
      },
    }),
  },
  exa: {
    route: "POST /search",
    authorised: ({ headers }) => Boolean(headers["x-api-key"]),
    query: posted,
    answer: (results) => ({
      json: {
        results: results.map(({ url, title, snippet, date, author }) => ({
          id: url,
          url,
          title: title || null,
          author,
          publishedDate: date,
          highlights: [snippet],
        })),
        costDollars: { total: 0.007 },
      },
    }),
  },
  searxng: {
    route: "GET /search",
    query: ({ query }) => query.get("q") ?? "",
    answer: (results) => ({
      json: {
        results: results.map((r) => ({
          url: r.url,
          title: r.title,
          content: r.snippet,
          publishedDate: r.date ?? null,
        })),
        unresponsive_engines: [],
      },
    }),
  },
  arxiv: {
    route: "GET /api/query",
    query: ({ query }) => (query.get("search_query") ?? "").replace(/all:| OR/g, ""),
    answer: (results) => ({
      type: "application/atom+xml",
      body: `<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom">${results.map(entry).join("")}</feed>`,
    }),
  },
  wikipedia: {
    route: "GET /w/api.php",
    query: ({ query }) => query.get("gsrsearch") ?? "",
    answer: (results) => {
      const pages = results.map((r, at) => ({ index: at + 1, title: r.title, fullurl: r.url, extract: r.snippet }));
      // MediaWiki lists pages by id, not by rank.
      return { json: { batchcomplete: true, query: pages.length > 0 ? { pages: pages.reverse() } : undefined } };
    },
  },
};

/** `find` gives the results for a query, or an `Answer` such as a 429. Any key is accepted. */
export async function startSearch(
  provider: Provider,
  find: (query: string, request: Seen) => MockResult[] | Answer | Promise<MockResult[] | Answer>,
): Promise<Site & { queries: string[] }> {
  const wire = WIRES[provider];
  const queries: string[] = [];
  const site = await startSite(async (request) => {
    if (`${request.method} ${request.path}` !== wire.route) return undefined;
    if (wire.authorised?.(request) === false) return { status: 401, json: { error: "Unauthorized" } };
    queries.push(wire.query(request));
    const found = await find(wire.query(request), request);
    return Array.isArray(found) ? wire.answer(found) : found;
  });
  return Object.assign(site, { queries });
}
