export { count } from "../src/core/text.ts";

export const number = (value: number): string => value.toLocaleString("en-US");

export const percent = (part: number, whole: number): string => `${(100 * part) / (whole || 1)}%`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function dollars(usd: number | null): string {
  if (usd === null) return "unknown";
  if (usd > 0 && usd < 0.0001) return "<$0.0001";
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1000)} s`;
}

/** In the user's own zone, and with the day only if that is not today. */
export function moment(iso: string): string {
  const date = new Date(iso);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}
