import { MODEL_PROVIDERS } from "../config/services.ts";
import type { Settings } from "../config/settings.ts";
import { costOf } from "../models/price.ts";
import { modelFor, PROVIDERS } from "../models/providers.ts";

export interface Price {
  model: string;
  thousandRequestsUsd: number | null;
}

/** For the chosen model or, with none, for each that Nova offers. No key is needed to know a price. */
export function pricesOf(settings: Settings, tokens: number): Price[] {
  const offers = MODEL_PROVIDERS.flatMap((provider) =>
    PROVIDERS[provider].offer ? `${provider}:${PROVIDERS[provider].offer}` : [],
  );
  return [modelFor(settings) ?? offers].flat().map((id) => {
    const [prefix, ...rest] = id.split(":");
    const provider = MODEL_PROVIDERS.find((name) => name === prefix) ?? "openai-compatible";
    const usd = costOf(
      settings,
      { id, provider, name: rest.join(":"), url: settings.providers?.[provider]?.url ?? "" },
      { input: tokens, output: 0 },
    );
    return { model: id, thousandRequestsUsd: usd === undefined ? null : Number((usd * 1000).toFixed(4)) };
  });
}
