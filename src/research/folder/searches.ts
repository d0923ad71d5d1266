// What has been searched for, and what was decided about the results. Searches cost money, so each is saved at once.
import path from "node:path";
import * as z from "zod";
import { readStored, writeStored } from "../../core/stored.ts";
import { oneLine } from "../../core/text.ts";
import { normalise } from "../../sources/reference.ts";
import { STATE_FOLDER } from "../names.ts";

const result = z.object({
  url: z.string(),
  title: z.string(),
  snippet: z.string(),
  date: z.string().optional(),
  author: z.string().optional(),
});
const search = z.object({
  provider: z.string(),
  query: z.string(),
  at: z.string(),
  results: z.array(result).optional(),
  error: z.string().optional(),
});
const round = z.object({ provider: z.string(), outline: z.string(), queries: z.array(z.string()) });
const verdict = z.object({ url: z.string(), kept: z.boolean(), reason: z.string(), rating: z.number().optional() });
const pick = z.object({ url: z.string(), reason: z.string() });
const FORMAT = {
  version: 1,
  schema: z.object({
    rounds: z.array(round),
    searches: z.array(search),
    verdicts: z.array(verdict),
    picks: z.array(pick),
    /** By address: where the user, in a review, ticked a result or unticked it. */
    choices: z.record(z.string(), z.boolean()),
  }),
};

export type Result = z.infer<typeof result>;
/** With `results` if it finished, and `error` if it failed. */
export type Search = z.infer<typeof search>;
/** Queries that were started together, for the outline with that hash. */
export type Round = z.infer<typeof round>;
export type Verdict = z.infer<typeof verdict>;
export type Pick = z.infer<typeof pick>;
type State = z.infer<typeof FORMAT.schema>;

/** One address that search found, with what every query showed of it. */
export interface Found extends Result {
  queries: string[];
  at: string;
}

export function sameQuery(a: string, b: string): boolean {
  return oneLine(a).toLowerCase() === oneLine(b).toLowerCase();
}

export class Searches {
  readonly #file: string;
  #state: State;

  constructor(folder: string) {
    this.#file = path.join(folder, STATE_FOLDER, "search.json");
    this.#state = readStored(this.#file, FORMAT) ?? { rounds: [], searches: [], verdicts: [], picks: [], choices: {} };
  }

  get state(): Readonly<State> {
    return this.#state;
  }

  update(change: Partial<State>): void {
    const state = { ...this.#state, ...change };
    writeStored(this.#file, FORMAT, state, { durable: true });
    this.#state = state;
  }

  /** Whether a result was dropped, or unticked by the user. One that has not been judged yet was not. */
  isDropped(url: string): boolean {
    const { choices, verdicts } = this.#state;
    return !(choices[url] ?? verdicts.find((verdict) => verdict.url === url)?.kept ?? true);
  }

  /** With no provider, a search on any. */
  find(query: string, provider?: string): Search | undefined {
    return this.#state.searches.find((one) => (!provider || one.provider === provider) && sameQuery(one.query, query));
  }

  record(search: Search): void {
    const earlier = this.find(search.query, search.provider);
    this.update({ searches: [...this.#state.searches.filter((one) => one !== earlier), search] });
  }

  /** In the order that they were asked for, whichever was answered first. */
  inOrder(rounds: Round[] = this.#state.rounds): Search[] {
    return [
      ...new Set(
        rounds.flatMap(({ provider, queries }) => queries.flatMap((query) => this.find(query, provider) ?? [])),
      ),
    ];
  }

  found(rounds?: Round[]): Found[] {
    const all = new Map<string, Found>();
    for (const { query, at, results = [] } of this.inOrder(rounds)) {
      for (const one of results) {
        const first = all.get(normalise(one.url));
        const snippet =
          !first || first.snippet.includes(one.snippet) ? (first ?? one).snippet : `${first.snippet}\n\n${one.snippet}`;
        all.set(normalise(one.url), {
          ...one,
          at,
          ...first,
          snippet: snippet.trim(),
          queries: [...(first?.queries ?? []), query],
        });
      }
    }
    return [...all.values()];
  }
}
