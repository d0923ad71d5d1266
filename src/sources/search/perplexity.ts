import * as z from "zod";
import { bearer, callService, parseReply, requireKey } from "../net/service.ts";
import type { Adapter } from "./adapter.ts";

const LIST_PRICE_USD = 0.005;

const text = z.string().nullish();
const Found = z.object({ results: z.array(z.object({ url: text, title: text, snippet: text, date: text })) });

export const perplexity: Adapter = async (client, { text, limit, signal }) => {
  const reply = await callService(client, "perplexity", {
    path: "/search",
    json: { query: text, max_results: limit, max_tokens_per_page: 512 },
    credentials: bearer(requireKey(client.settings, "perplexity")),
    signal,
  });
  return { hits: parseReply(client, "perplexity", reply, Found).results, costUsd: LIST_PRICE_USD };
};
