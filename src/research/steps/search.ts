import { messageOf, NotSetUpError } from "../../core/errors.ts";
import { count, oneLine } from "../../core/text.ts";
import type { Context } from "../../core/tool.ts";
import { normalise } from "../../sources/reference.ts";
import type { Provider } from "../../sources/search/providers.ts";
import { keyOf } from "../../sources/services.ts";
import type { Folder } from "../folder/folder.ts";
import { linkedInBrief } from "../folder/inventory.ts";
import { type Result, type Round, type Search, sameQuery } from "../folder/searches.ts";
import { HOW_TO_SEARCH, providerOf } from "../setup.ts";
import { done, failed, type Summary, skipped } from "../summary.ts";

const RESULTS_PER_QUERY = 5;
/** No paid provider's list price for one search is higher. */
const MOST_USD_PER_SEARCH = 0.01;

export interface Searched extends Summary {
  provider?: string;
  searches?: { query: string; results: number }[];
  /** Addresses that neither the brief nor an earlier round had. */
  new_results: number;
}

/** The rounds that have been started for the outline as it is now, on the chosen provider. */
export function roundsSoFar(folder: Folder): Round[] {
  const provider = providerOf(folder.setup.settings);
  const { outline } = folder;
  return folder.searches.state.rounds.filter((round) => round.provider === provider && round.outline === outline);
}

export function newResultsOf(folder: Folder, round: Round): number {
  const { rounds } = folder.searches.state;
  const earlier = folder.searches.found(rounds.slice(0, rounds.indexOf(round))).map(({ url }) => url);
  const known = new Set([...earlier, ...linkedInBrief(folder).map(({ origin }) => origin)].map(normalise));
  return folder.searches.found([round]).filter(({ url }) => !known.has(normalise(url))).length;
}

async function paidSearch(
  folder: Folder,
  provider: Provider,
  query: string,
  { signal, emit }: Context,
): Promise<Result[]> {
  const network = await folder.network();
  const { results, spending } = await folder.meter.spend(
    keyOf(folder.setup.settings, provider) ? MOST_USD_PER_SEARCH : 0,
    async () => {
      const { results, costUsd = 0 } = await network.search(provider, query, { signal, limit: RESULTS_PER_QUERY });
      return {
        results,
        spending: { step: "search", service: provider, inputTokens: 0, outputTokens: 0, costUsd, chargeUsd: costUsd },
      };
    },
  );
  emit({ type: "usage", spending });
  return results;
}

async function searchOnce(
  folder: Folder,
  provider: Provider,
  query: string,
  total: number,
  context: Context,
): Promise<Search> {
  const event = { type: "item", item: query, total } as const;
  const stored = folder.searches.find(query, provider);
  if (stored?.results) {
    context.emit({ ...event, status: "unchanged" });
    return stored;
  }
  context.emit({ ...event, status: "started" });
  const search: Search = { provider, query, at: new Date().toISOString() };
  try {
    search.results = await paidSearch(folder, provider, query, context);
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof NotSetUpError) {
      context.emit({ ...event, status: "skipped" });
      throw error;
    }
    search.error = messageOf(error);
  }
  folder.searches.record(search);
  context.emit({
    ...event,
    status: search.results ? "done" : "failed",
    detail: search.error ?? count(search.results?.length ?? 0, "result"),
  });
  return search;
}

export async function runSearches(folder: Folder, given: string[], context: Context): Promise<Searched> {
  const provider = providerOf(folder.setup.settings);
  const queries = given
    .map(oneLine)
    .filter((query, at, all) => query && all.findIndex((other) => sameQuery(other, query)) === at);
  if (!provider) return { ...skipped(HOW_TO_SEARCH), new_results: 0 };
  if (queries.length === 0) return { ...skipped("No queries were given."), new_results: 0 };

  // The round is stored before it runs, so that the next run can finish one that was cut short.
  const asked = roundsSoFar(folder).flatMap((round) => round.queries);
  const round = {
    provider,
    outline: folder.outline,
    queries: queries.filter((query) => !asked.some((other) => sameQuery(other, query))),
  };
  if (round.queries.length > 0) folder.searches.update({ rounds: [...folder.searches.state.rounds, round] });

  const before = new Set(folder.searches.found().map(({ url }) => normalise(url)));
  const tasks = queries.map((query) => searchOnce(folder, provider, query, queries.length, context));
  const [unready] = (await Promise.allSettled(tasks)).flatMap((task) =>
    task.status === "rejected" && task.reason instanceof NotSetUpError ? task.reason : [],
  );
  if (unready) return { ...skipped(unready.message), new_results: 0 };

  const searches = await Promise.all(tasks);
  const failures = searches.flatMap(({ query, error }) => (error ? { item: query, reason: error } : []));
  if (failures.length === searches.length) throw failed(`Every search on ${provider} failed.`, failures);
  for (const { origin } of linkedInBrief(folder)) before.add(normalise(origin));
  const fresh = folder.searches.found().filter(({ url }) => !before.has(normalise(url))).length;
  const yielded = searches.some(({ results }) => results?.length) ? count(fresh, "new result") : "nothing was found";
  return {
    ...done(
      `Ran ${count(searches.length - failures.length, "query", "queries")} on ${provider}: ${yielded}.`,
      failures,
    ),
    provider,
    searches: searches.flatMap(({ query, results }) => (results ? { query, results: results.length } : [])),
    new_results: fresh,
  };
}
