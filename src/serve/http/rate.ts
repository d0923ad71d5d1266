const MINUTE_MS = 60_000;

/** Counts each caller's requests in the current minute. Gives the seconds to wait, or 0 if the request may go ahead. */
export function rateLimit(perMinute: number): (caller: string) => number {
  const counts = new Map<string, number>();
  let end = 0;
  return (caller) => {
    const now = performance.now();
    if (now >= end) {
      counts.clear();
      end = now + MINUTE_MS;
    }
    const count = (counts.get(caller) ?? 0) + 1;
    counts.set(caller, count);
    return count > perMinute ? Math.ceil((end - now) / 1000) : 0;
  };
}
