// Loopback servers for tests. Each one closes when the test that started it ends.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

export interface Seen {
  method: string;
  /** Percent-decoded, without the query. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: string;
  at: number;
}

export interface Answer {
  status?: number;
  /** The content type is HTML for a `body` and JSON for `json`, unless this says otherwise. */
  type?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  json?: unknown;
  delayMs?: number;
}

/** A string is an HTML page, and undefined a 404. A handler that returns "handled" has used the response itself. */
type Given = Answer | string | undefined;
export type Handler = (request: Seen, response: ServerResponse) => Given | Promise<Given>;

export interface Site {
  /** `http://127.0.0.1:PORT` */
  url: string;
  /** `127.0.0.1:PORT`, for `--allow-host`. */
  host: string;
  requests: Seen[];
  /** The most requests that were open at one time. */
  mostAtOnce: number;
}

/** Serves a table of paths, which may be changed while it runs, or everything by one handler. */
export async function startSite(routes: Record<string, Given | Handler> | Handler): Promise<Site> {
  const site: Site = { url: "", host: "", requests: [], mostAtOnce: 0 };
  let open = 0;
  const server = createServer(async (request, response) => {
    site.mostAtOnce = Math.max(site.mostAtOnce, ++open);
    const url = new URL(site.url + request.url);
    const { method = "GET", headers } = request;
    const path = decodeURIComponent(url.pathname);
    const seen = { method, path, query: url.searchParams, headers, body: await text(request), at: Date.now() };
    site.requests.push(seen);

    const route = typeof routes === "function" ? routes : routes[path];
    const given = typeof route === "function" ? await route(seen, response) : route;
    if (given !== "handled") await send(given, seen, response);
    open--;
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  site.host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  site.url = `http://${site.host}`;
  return site;
}

async function send(given: Given, request: Seen, response: ServerResponse): Promise<void> {
  const answer: Answer = typeof given === "string" ? { body: given } : (given ?? { status: 404, body: "Not found" });
  if (answer.delayMs) await sleep(answer.delayMs);
  const etag = answer.headers?.etag;
  const status = etag && etag === request.headers["if-none-match"] ? 304 : (answer.status ?? 200);
  const type = answer.type ?? (answer.json === undefined ? "text/html; charset=utf-8" : "application/json");
  response.writeHead(status, { "content-type": type, ...answer.headers });
  response.end(answer.json === undefined ? answer.body : JSON.stringify(answer.json));
}

export function redirect(location: string, status = 302): Answer {
  return { status, headers: { location } };
}

/** An article whose paragraphs are the HTML given. */
export function page(title: string, ...paragraphs: string[]): string {
  const body = paragraphs.map((paragraph) => `<p>${paragraph}</p>`).join("\n");
  return `<!doctype html><html><head><title>${title}</title></head><body><article><h1>${title}</h1>${body}</article></body></html>`;
}
