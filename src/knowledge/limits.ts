export const DEFAULT_HITS = 5;
export const MOST_HITS = 1000;
