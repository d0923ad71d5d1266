import * as z from "zod";
import { NotSetUpError, NovaError } from "../../core/errors.ts";
import { callService, parseReply } from "../net/service.ts";
import { cleanLine } from "../readers/markup.ts";
import type { Adapter } from "./adapter.ts";

const text = z.string().nullish();
const Found = z.object({
  results: z.array(z.object({ url: text, title: text, content: text, publishedDate: text })),
  /** Pairs of an engine and its trouble. */
  unresponsive_engines: z.array(z.array(z.string())).nullish(),
});

/** At the start of a word these choose an engine, a language or a timeout, or redirect to another site. */
const OPERATORS = /(?<=^|\s)[!:<]+/g;

export const searxng: Adapter = async (client, { text, signal }) => {
  if (!client.settings.services.searxng?.url) {
    throw new NotSetUpError("SearXNG needs the address of an instance. Set NOVA_SEARXNG_URL.");
  }
  const query = { q: text.replace(OPERATORS, ""), format: "json" };
  const reply = await callService(client, "searxng", { path: "/search", query, signal });
  if (reply.status === 403) {
    throw new NovaError(
      "this SearXNG has JSON switched off (HTTP 403). Add json to search.formats in its settings.yml.",
    );
  }
  const { results, unresponsive_engines: silent } = parseReply(client, "searxng", reply, Found);
  if (results.length === 0 && silent?.length) {
    const troubles = cleanLine(silent.map((pair) => pair.join(": ")).join("; ")).slice(0, 300);
    throw new NovaError(`SearXNG's engines did not answer (${troubles}). Try again later.`);
  }
  return { hits: results.map((hit) => ({ ...hit, snippet: hit.content, date: hit.publishedDate })) };
};
