import * as z from "zod";
import { RateLimitError } from "../net/client.ts";
import { bearer, callService, jsonOf, parseReply } from "../net/service.ts";
import { keyOf } from "../services.ts";
import type { Adapter } from "./adapter.ts";

/** A basic search takes one credit. */
const LIST_PRICE_USD = 0.008;

const text = z.string().nullish();
const Found = z.object({ results: z.array(z.object({ url: text, title: text, content: text, published_date: text })) });
const KeylessCap = z.object({ error: z.object({ code: z.string(), retry_after_seconds: z.number().nullish() }) });

export const tavily: Adapter = async (client, { text, limit, signal }) => {
  const key = keyOf(client.settings, "tavily");
  try {
    const reply = await callService(client, "tavily", {
      path: "/search",
      json: { query: text, max_results: limit, search_depth: "basic" },
      headers: key ? {} : { "x-tavily-access-mode": "keyless" },
      credentials: bearer(key),
      retryAfter: (reply) => KeylessCap.safeParse(jsonOf(reply)).data?.error.retry_after_seconds ?? undefined,
      signal,
    });
    if (!key && KeylessCap.safeParse(jsonOf(reply)).success) {
      throw new RateLimitError("rate limited: Tavily's allowance without a key is used up. Try again later.");
    }
    const { results } = parseReply(client, "tavily", reply, Found);
    const hits = results.map((hit) => ({ ...hit, snippet: hit.content, date: hit.published_date }));
    return { hits, costUsd: key ? LIST_PRICE_USD : undefined };
  } catch (error) {
    if (error instanceof RateLimitError && !key) error.message += " For a higher limit, set TAVILY_API_KEY.";
    throw error;
  }
};
