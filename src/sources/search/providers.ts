import { PROVIDERS } from "../../config/services.ts";
import type { Settings } from "../../config/settings.ts";
import { keyOf } from "../services.ts";

export { PROVIDERS };
export type Provider = (typeof PROVIDERS)[number];

export interface SearchOptions {
  signal?: AbortSignal;
  /** The most results to return: 8 unless given, and at most 20. */
  limit?: number;
}

/** Each text is plain and on one line. */
export interface SearchResult {
  /** Always http(s). */
  url: string;
  title: string;
  /** May be empty. */
  snippet: string;
  date?: string;
  author?: string;
}

export interface SearchReply {
  results: SearchResult[];
  /** As the service reports it, or else by its list price. Absent for a free service. */
  costUsd?: number;
}

/** The provider that the user chose by setting its key or, for SearXNG, its address. */
export function chosenByKey(settings: Settings): Provider | undefined {
  return PROVIDERS.find((name) => (name === "searxng" ? settings.services.searxng?.url : keyOf(settings, name)));
}
