import { calcPrice } from "@pydantic/genai-prices";
import type { Settings } from "../config/settings.ts";
import type { Endpoint } from "./providers.ts";

export interface Tokens {
  input: number;
  output: number;
  /** The part of the input that came from the provider's cache. */
  cached?: number;
  /** The part that was written to that cache, for which Anthropic charges more. */
  stored?: number;
}

/** What an unknown price counts as against the budget, in dollars for a million tokens: that of a large model. */
const ASSUMED = { input: 5, output: 25 };
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

const at = (price: typeof ASSUMED, tokens: Tokens): number =>
  (price.input * tokens.input + price.output * tokens.output) / 1e6;

/** In US dollars, or nothing where the price is unknown. */
export function costOf(settings: Settings, { id, provider, name, url }: Endpoint, tokens: Tokens): number | undefined {
  const configured = settings.prices?.[id];
  if (configured) return at(configured, tokens);
  if (provider === "ollama") return 0;
  const { input, output, cached = 0, stored = 0 } = tokens;
  // The library throws where the parts are more than the whole, as with a gateway that counts them apart.
  const usage = {
    input_tokens: cached + stored > input ? input + cached + stored : input,
    output_tokens: output,
    cache_read_tokens: cached,
    cache_write_tokens: stored,
  };
  return calcPrice(usage, name, provider === "openai-compatible" ? { providerApiUrl: url } : { providerId: provider })
    ?.total_price;
}

/** What a call counts against the budget. A server on this machine is taken as free, unless the user set a budget. */
export function chargeFor(settings: Settings, endpoint: Endpoint, tokens: Tokens): number {
  const isOwn = settings.budgetUsd === undefined && LOOPBACK.test(new URL(endpoint.url).hostname);
  return costOf(settings, endpoint, tokens) ?? (isOwn ? 0 : at(ASSUMED, tokens));
}
