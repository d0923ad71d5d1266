import type { Settings } from "../config/settings.ts";
import { chosenByKey, type Provider } from "../sources/search/providers.ts";

/** What holds for all the research tools of one command or server. */
export interface Setup {
  settings: Settings;
  /** What a relative research folder is resolved against. */
  root: string;
  /** Every research folder must lie under the root, as it must over HTTP. */
  confined?: boolean;
  /** Ask again for the pages that are already stored. */
  refresh?: boolean;
  /** The size to trim research.md to. */
  maxTokens?: number;
}

export const DEFAULT_MAX_TOKENS = 100_000;

export const HOW_TO_SEARCH =
  "Search is off. `--search tavily` turns it on, and needs no key; or set PERPLEXITY_API_KEY, TAVILY_API_KEY, EXA_API_KEY or NOVA_SEARXNG_URL.";

/** The one that the user chose, by flag, config or key. */
export function providerOf(settings: Settings): Provider | undefined {
  return settings.search === "none" ? undefined : (settings.search ?? chosenByKey(settings));
}
