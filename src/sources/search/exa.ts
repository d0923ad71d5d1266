import * as z from "zod";
import { callService, parseReply, requireKey } from "../net/service.ts";
import type { Adapter } from "./adapter.ts";

const text = z.string().nullish();
const Found = z.object({
  results: z.array(
    z.object({ url: text, title: text, author: text, publishedDate: text, highlights: z.array(z.string()).nullish() }),
  ),
  costDollars: z.object({ total: z.number() }).nullish(),
});

export const exa: Adapter = async (client, { text, limit, signal }) => {
  const reply = await callService(client, "exa", {
    path: "/search",
    json: { query: text, numResults: limit, contents: { highlights: { maxCharacters: 1500 } } },
    credentials: { "x-api-key": requireKey(client.settings, "exa") },
    signal,
  });
  const { results, costDollars } = parseReply(client, "exa", reply, Found);
  const hits = results.map((hit) => ({ ...hit, snippet: hit.highlights?.join(" … "), date: hit.publishedDate }));
  return { hits, costUsd: costDollars?.total };
};
