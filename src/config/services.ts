export const PROVIDERS = ["perplexity", "tavily", "exa", "searxng", "arxiv", "wikipedia"] as const;
export const SERVICES = [...PROVIDERS, "github", "firecrawl"] as const;

/** In the order that a terminal offers them. */
export const MODEL_PROVIDERS = ["google", "anthropic", "openai", "ollama", "openai-compatible"] as const;
/** The steps that the config can give a model of their own. */
export const MODEL_STEPS = ["questions", "queries", "judge", "synthesis", "transcribe", "ask"] as const;

/** The hosts that `nova install` can register a server with. */
export const HOST_NAMES = ["claude-desktop", "claude-code", "cursor", "vscode", "zed", "continue", "codex"] as const;

export const DEFAULT_BUDGET_USD = 2;
