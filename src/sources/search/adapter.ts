import type { Client } from "../net/client.ts";

/** A result as a service gave it, before it is cleaned. */
export interface Hit {
  url?: string | null;
  title?: string | null;
  snippet?: string | null;
  date?: string | null;
  author?: string | null;
}

export interface Query {
  text: string;
  limit: number;
  signal?: AbortSignal;
}

export type Adapter = (client: Client, query: Query) => Promise<{ hits: Hit[]; costUsd?: number }>;

/** A query's words, in lower case and without punctuation, so that none is taken for an engine's operator. */
export function wordsOf(text: string): string[] {
  return [...new Set(text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+(?:[.'][\p{L}\p{N}]+)*/gu))];
}
