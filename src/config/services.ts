export const PROVIDERS = ["perplexity", "tavily", "exa", "searxng", "arxiv", "wikipedia"] as const;
export const SERVICES = [...PROVIDERS, "github", "firecrawl"] as const;
