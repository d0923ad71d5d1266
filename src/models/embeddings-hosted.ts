// Embeddings from a model provider.
import { type EmbedManyResult, embedMany } from "ai";
import { estimateTokenCount } from "tokenx";
import type { Settings } from "../config/settings.ts";
import { NovaError, UsageError } from "../core/errors.ts";
import { tracing } from "../core/trace.ts";
import { connect } from "./connect.ts";
import type { Embedder, Role } from "./embeddings.ts";
import { explain } from "./failures.ts";
import { Meter } from "./meter.ts";
import { chargeFor, costOf } from "./price.ts";
import { endpointOf, PROVIDERS } from "./providers.ts";

/** Under Gemini's 100 texts a request and, in any script, OpenAI's 300,000 tokens. */
const TEXTS_IN_A_REQUEST = 64;
const RETRIES = 4;
const TASKS: Record<Role, string> = { query: "RETRIEVAL_QUERY", passage: "RETRIEVAL_DOCUMENT" };

function unit(values: number[]): Float32Array {
  const length = Math.hypot(...values) || 1;
  return Float32Array.from(values, (value) => value / length);
}

export async function hostedEmbedder(id: string, settings: Settings): Promise<Embedder> {
  if (/^anthropic:|:$/i.test(id)) {
    throw new UsageError(
      `${id}: no embedding model. Name one such as openai:text-embedding-3-small or google:gemini-embedding-001.`,
    );
  }
  const endpoint = endpointOf(settings, id);
  const model = (await connect(endpoint)).embeddingModel(endpoint.name);
  const meter = new Meter(settings.budgetUsd);

  async function request(values: string[], role: Role, abortSignal?: AbortSignal): Promise<Float32Array[]> {
    try {
      const providerOptions = { google: { taskType: TASKS[role] } };
      const send = (): Promise<EmbedManyResult> =>
        embedMany({ model, values, providerOptions, abortSignal, maxRetries: RETRIES });
      const { tracer } = tracing;
      const { embeddings } = await (tracer
        ? (await import("./span.ts")).tracedEmbedding(tracer, endpoint, send)
        : send());
      if (embeddings.length === values.length && embeddings.every(({ length }) => length > 0))
        return embeddings.map(unit);
      throw new NovaError(`${endpoint.id}: it did not send a vector for each text.`);
    } catch (error) {
      abortSignal?.throwIfAborted();
      throw new NovaError(explain(error, endpoint).message.replace("--model", "NOVA_EMBEDDING_MODEL"));
    }
  }

  /** A folder can be of any size, so its passages count against the budget. */
  async function metered(values: string[], signal?: AbortSignal): Promise<Float32Array[]> {
    const tokens = { input: estimateTokenCount(values.join("\n")), output: 0 };
    const chargeUsd = chargeFor(settings, endpoint, tokens);
    const spending = {
      step: "embedding",
      service: endpoint.id,
      inputTokens: tokens.input,
      outputTokens: 0,
      costUsd: costOf(settings, endpoint, tokens) ?? null,
      chargeUsd,
    };
    return (await meter.spend(chargeUsd, async () => ({ spending, vectors: await request(values, "passage", signal) })))
      .vectors;
  }

  return {
    // Two servers may give one name to different models.
    name: PROVIDERS[endpoint.provider].offer ? endpoint.id : `${endpoint.id} at ${new URL(endpoint.url).host}`,
    async embed(texts, role, signal) {
      if (role === "query") return request(texts, role, signal);
      const groups = Array.from({ length: Math.ceil(texts.length / TEXTS_IN_A_REQUEST) }, (_, at) =>
        texts.slice(at * TEXTS_IN_A_REQUEST, (at + 1) * TEXTS_IN_A_REQUEST),
      );
      return (await Promise.all(groups.map((group) => metered(group, signal)))).flat();
    },
  };
}
