import * as z from "zod";
import { convert } from "./convert.ts";
import type { Content } from "./document.ts";
import type { Client } from "./net/client.ts";
import { statusFailure } from "./net/failures.ts";
import { bearer, callService, parseReply, requireKey } from "./net/service.ts";
import { keyOf } from "./services.ts";

const RENDER_MS = 60_000;

const Scraped = z.object({
  success: z.literal(true),
  data: z.object({
    rawHtml: z.string().nullish(),
    metadata: z.object({ statusCode: z.number().nullish() }).nullish(),
  }),
});

/** Has Firecrawl run a page's scripts. Nova reads the HTML itself, so a login wall or a bot check still fails. */
export async function renderPage(client: Client, url: string, signal?: AbortSignal): Promise<Content> {
  const { settings } = client;
  // An instance of the user's own may need no key.
  const key = settings.services.firecrawl?.url ? keyOf(settings, "firecrawl") : requireKey(settings, "firecrawl");
  const reply = await callService(client, "firecrawl", {
    path: "/v2/scrape",
    json: {
      url,
      formats: ["rawHtml"],
      // The other proxies exist to get round blocks.
      proxy: "basic",
      skipTlsVerification: false,
      // By default it may answer with an older copy, and keeps this one for others.
      maxAge: 0,
      storeInCache: false,
      timeout: RENDER_MS,
    },
    credentials: bearer(key),
    silenceMs: RENDER_MS + 5000,
    signal,
  });
  const { rawHtml, metadata } = parseReply(client, "firecrawl", reply, Scraped).data;
  if (metadata?.statusCode && metadata.statusCode >= 400) throw statusFailure(metadata.statusCode);
  const bytes = Buffer.from(rawHtml ?? "");
  return convert({ bytes, name: "page.html", url, contentType: "text/html; charset=utf-8" }, signal);
}
