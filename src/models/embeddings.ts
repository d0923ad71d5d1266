import type { Settings } from "../config/settings.ts";
import { UsageError } from "../core/errors.ts";

/** Some models mark a query and a passage differently. */
export type Role = "query" | "passage";

export interface Embedder {
  /** Vectors made under different names cannot be compared. */
  name: string;
  /** One vector of length 1 for each text, in order. */
  embed(texts: string[], role: Role, signal?: AbortSignal): Promise<Float32Array[]>;
}

/** `PROVIDER:NAME`, or a name on Hugging Face, which has no colon. */
export async function openEmbedder(model: string, settings: Settings): Promise<Embedder> {
  if (model.includes(":")) return (await import("./embeddings-hosted.ts")).hostedEmbedder(model, settings);
  if (!model.includes("/")) {
    throw new UsageError(
      `${model}: name an embedding model as PROVIDER:NAME, or as on Hugging Face, such as Xenova/all-MiniLM-L6-v2.`,
    );
  }
  return (await import("./embeddings-local.ts")).localEmbedder(model, settings.places);
}
