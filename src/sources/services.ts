import type { ServiceName, Settings } from "../config/settings.ts";

export interface Service {
  label: string;
  /** Its address, unless the user configures another. */
  base?: string;
  /** How many requests run at once, unless the user configures another number. */
  concurrency: number;
  /** The environment variables that may hold its key, the customary one first. */
  keys?: string[];
}

export const SERVICES: Record<ServiceName, Service> = {
  perplexity: {
    label: "Perplexity",
    base: "https://api.perplexity.ai",
    concurrency: 5,
    keys: ["PERPLEXITY_API_KEY", "PPLX_API_KEY"],
  },
  tavily: { label: "Tavily", base: "https://api.tavily.com", concurrency: 5, keys: ["TAVILY_API_KEY"] },
  exa: { label: "Exa", base: "https://api.exa.ai", concurrency: 5, keys: ["EXA_API_KEY"] },
  searxng: { label: "SearXNG", concurrency: 3 },
  arxiv: { label: "arXiv", base: "https://arxiv.org", concurrency: 2 },
  wikipedia: { label: "Wikipedia", base: "https://en.wikipedia.org", concurrency: 1 },
  github: { label: "GitHub", base: "https://api.github.com", concurrency: 4, keys: ["GITHUB_TOKEN", "GH_TOKEN"] },
  firecrawl: { label: "Firecrawl", base: "https://api.firecrawl.dev", concurrency: 2, keys: ["FIRECRAWL_API_KEY"] },
};

export function keyOf(settings: Settings, name: ServiceName): string | undefined {
  return SERVICES[name].keys?.map((variable) => settings.env[variable]?.trim()).find(Boolean);
}
