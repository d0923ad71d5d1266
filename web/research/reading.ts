// What every part of the Research view shares.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Dossier } from "../../src/serve/ui/dossier.ts";
import type { Provider } from "../../src/sources/search/providers.ts";
import type { Passage } from "../markdown/marks.ts";

export type Source = Dossier["sources"][number];
export type Section = Dossier["sections"][number];
export type Quote = Section["quotes"][number];

/** A source, and the passage to mark in it. A quote is one. */
export interface Spot extends Partial<Passage> {
  source: string;
  link?: string;
  place?: string;
}

/** An export has none. */
export interface Actions {
  isBusy: boolean;
  providers: Provider[];
  provider?: Provider;
  search(query: string, provider: Provider): void;
  retry(): void;
  drop(source: string): void;
  restore(source: string): void;
}

export interface Reading {
  dossier: Dossier;
  sources: Map<string, Source>;
  spot?: Spot;
  /** When the source is closed, the focus goes back to `from`, or else to where it was. */
  open(spot: Spot, from?: Element | null): void;
  actions?: Actions;
}

export const ReadingContext = createContext<Reading | undefined>(undefined);
export const useReading = (): Reading => useContext(ReadingContext) as Reading;

export const nameOf = (source?: Source): string => source?.title || source?.origin || "A source";

export const PROVIDER_NAMES: Record<Provider, string> = {
  perplexity: "Perplexity",
  tavily: "Tavily",
  exa: "Exa",
  searxng: "SearXNG",
  arxiv: "arXiv",
  wikipedia: "Wikipedia",
};
