// The model providers, and the one table of default models. This file is light: each SDK loads on first use.
import type { ProviderV4 } from "@ai-sdk/provider";
import { MODEL_PROVIDERS, type MODEL_STEPS } from "../config/services.ts";
import type { Settings } from "../config/settings.ts";
import { UsageError } from "../core/errors.ts";

export type ModelProvider = (typeof MODEL_PROVIDERS)[number];
export type ModelStep = (typeof MODEL_STEPS)[number];

interface Connection {
  baseURL: string;
  apiKey?: string;
  fetch: typeof fetch;
}

interface Provider {
  /** The variables that may hold its key, the customary one first. */
  keys: string[];
  /** The model that is offered to a user who has its key. Only a hosted provider has one, and it needs the key. */
  offer?: string;
  url(env: Settings["env"]): string | undefined;
  contextTokens: number;
  concurrency: number;
  /** For models that think at length unless they are told otherwise. */
  reasoning?: "low";
  create(connection: Connection): Promise<ProviderV4>;
}

async function compatible(connection: Connection): Promise<ProviderV4> {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({
    ...connection,
    name: "compatible",
    supportsStructuredOutputs: true,
    includeUsage: true,
  });
}

/** `OLLAMA_HOST` may leave out the scheme, the host or the port. */
function ollamaUrl(given = ""): string {
  const host = given.trim().replace(/^(?=:|$)/, "127.0.0.1");
  return `${host.includes("://") ? host.replace(/\/$/, "") : `http://${/:\d+$/.test(host) ? host : `${host}:11434`}`}/v1`;
}

export const HOW_TO_NAME_A_MODEL = `Name one with --model or NOVA_MODEL, as PROVIDER:NAME. The providers are ${MODEL_PROVIDERS.join(", ")}.`;

const HOSTED = { contextTokens: 128_000, concurrency: 8 };

export const PROVIDERS: Record<ModelProvider, Provider> = {
  google: {
    ...HOSTED,
    keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
    offer: "gemini-flash-latest",
    reasoning: "low",
    url: (env) =>
      `${env.GOOGLE_GEMINI_BASE_URL?.replace(/\/(v1beta\/?)?$/, "") ?? "https://generativelanguage.googleapis.com"}/v1beta`,
    create: async (connection) => (await import("@ai-sdk/google")).createGoogle(connection),
  },
  anthropic: {
    ...HOSTED,
    keys: ["ANTHROPIC_API_KEY"],
    offer: "claude-sonnet-5",
    url: (env) => `${env.ANTHROPIC_BASE_URL?.replace(/\/(v1\/?)?$/, "") ?? "https://api.anthropic.com"}/v1`,
    create: async (connection) => (await import("@ai-sdk/anthropic")).createAnthropic(connection),
  },
  openai: {
    ...HOSTED,
    keys: ["OPENAI_API_KEY"],
    offer: "gpt-5.4-mini",
    reasoning: "low",
    url: (env) => env.OPENAI_BASE_URL ?? "https://api.openai.com/v1",
    create: async (connection) => (await import("@ai-sdk/openai")).createOpenAI(connection),
  },
  // Unless it is told otherwise, Ollama has a context of 4,096 tokens on most machines, and answers one request at a time.
  ollama: {
    keys: ["OLLAMA_API_KEY"],
    url: (env) => ollamaUrl(env.OLLAMA_HOST),
    contextTokens: 4096,
    concurrency: 2,
    create: compatible,
  },
  "openai-compatible": {
    keys: ["NOVA_API_KEY"],
    url: () => undefined,
    contextTokens: 32_000,
    concurrency: 8,
    create: compatible,
  },
};

/** Where a model is, and how to be let in. */
export interface Endpoint {
  /** `PROVIDER:NAME` */
  id: string;
  provider: ModelProvider;
  name: string;
  url: string;
  key?: string;
}

function keyIn(env: Settings["env"], variables: string[]): string | undefined {
  return variables.map((variable) => env[variable]?.trim()).find(Boolean);
}

/** The model of the first provider whose key is set. A key is no choice of a model, so this is only ever offered. */
export function modelOnOffer({ env }: Settings): string | undefined {
  const provider = MODEL_PROVIDERS.find((name) => PROVIDERS[name].offer && keyIn(env, PROVIDERS[name].keys));
  return provider && `${provider}:${PROVIDERS[provider].offer}`;
}

/** The model that the user chose for a step, or for all. */
export function modelFor(settings: Settings, step?: ModelStep): string | undefined {
  const id = (step && settings.models?.[step]) ?? settings.model;
  return id === "none" ? undefined : id;
}

/** Throws where the model is misnamed or cannot be reached as things are set up. Nothing is sent. */
export function endpointOf(settings: Settings, id: string): Endpoint {
  const [prefix = "", ...rest] = id.trim().split(":");
  const provider = MODEL_PROVIDERS.find((name) => name === prefix.toLowerCase());
  if (!provider)
    throw new UsageError(
      `${id}: name a model as PROVIDER:NAME, where PROVIDER is one of ${MODEL_PROVIDERS.join(", ")}.`,
    );
  const { keys, offer, url: usualUrl } = PROVIDERS[provider];
  const name = rest.join(":") || offer;
  if (!name) throw new UsageError(`${id}: the model's name is missing. Write ${provider}:NAME.`);

  const url = settings.providers?.[provider]?.url ?? usualUrl(settings.env);
  if (!url || !/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new UsageError(
      `${id}: set ${provider === "openai-compatible" ? "NOVA_BASE_URL to " : ""}the server's address, such as http://127.0.0.1:8080/v1.`,
    );
  }
  const key = keyIn(settings.env, new URL(url).hostname === "openrouter.ai" ? [...keys, "OPENROUTER_API_KEY"] : keys);
  if (offer && !key)
    throw new UsageError(`${id}: set ${keys[0]}, in the environment or in a .env file, or pass --model none.`);
  return { id: `${provider}:${name}`, provider, name, url, key };
}

/** Checks every model that the settings name, so that a slip shows before any work is done. */
export function checkModels(settings: Settings): void {
  for (const id of [settings.model, ...Object.values(settings.models ?? {})]) {
    if (id && id !== "none") endpointOf(settings, id);
  }
}
