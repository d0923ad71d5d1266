import * as z from "zod";
import { NovaError } from "../../core/errors.ts";
import { RateLimitError } from "../net/client.ts";
import { callService, jsonOf, parseReply } from "../net/service.ts";
import { cleanLine } from "../readers/markup.ts";
import { type Adapter, wordsOf } from "./adapter.ts";

const Page = z.object({ index: z.number(), title: z.string(), fullurl: z.string(), extract: z.string().optional() });

/** With no match, the reply says only that it is complete. */
const Found = z.union([
  z.object({ query: z.object({ pages: z.array(Page) }) }).transform((body) => body.query.pages),
  z.object({ batchcomplete: z.literal(true), query: z.undefined().optional() }).transform(() => []),
]);

/** MediaWiki reports errors with the status 200. */
const Refusal = z.object({ error: z.object({ code: z.string(), info: z.string() }) });

const PARAMETERS = {
  action: "query",
  format: "json",
  formatversion: 2,
  generator: "search",
  // By default a page must hold every word. This profile wants half the words of a long query.
  gsrqdprofile: "perfield_builder_relaxed",
  prop: "extracts|info",
  inprop: "url",
  exintro: 1,
  explaintext: 1,
  exlimit: "max",
};

export const wikipedia: Adapter = async (client, { text, limit, signal }) => {
  const query = { ...PARAMETERS, gsrsearch: wordsOf(text).join(" "), gsrlimit: limit };
  try {
    const reply = await callService(client, "wikipedia", { path: "/w/api.php", query, signal });
    const refusal = Refusal.safeParse(jsonOf(reply)).data?.error;
    if (refusal?.code === "ratelimited") throw new RateLimitError("rate limited by Wikipedia. Try again later.");
    if (refusal) throw new NovaError(`Wikipedia refused the search (${cleanLine(refusal.info).slice(0, 200)}).`);
    const pages = parseReply(client, "wikipedia", reply, Found).toSorted((a, b) => a.index - b.index);
    return { hits: pages.map((page) => ({ url: page.fullurl, title: page.title, snippet: page.extract })) };
  } catch (error) {
    if (error instanceof RateLimitError && !client.settings.contact) {
      error.message += ' For a higher limit, put your email address in nova.json as "contact".';
    }
    throw error;
  }
};
