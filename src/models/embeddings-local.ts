// An ONNX model from Hugging Face, run on this machine by an optional package.
import { createRequire } from "node:module";
import path from "node:path";
import { codeOf, messageOf, NotSetUpError, NovaError } from "../core/errors.ts";
import type { Places } from "../core/places.ts";
import type { Embedder, Role } from "./embeddings.ts";

const PACKAGE = "@huggingface/transformers";

type Extractor = (text: string, options: { pooling: string; normalize: true }) => Promise<{ data: Float32Array }>;

interface Transformers {
  pipeline(
    task: "feature-extraction",
    model: string,
    options: { dtype: string; cache_dir: string },
  ): Promise<Extractor>;
}

interface Habits extends Partial<Record<Role, string>> {
  pooling?: "cls";
}

/** How the common families were trained, which their ONNX files do not say. Others take no prefix, and the mean. */
const HABITS: [RegExp, Habits][] = [
  [/\be5-/i, { query: "query: ", passage: "passage: " }],
  [/nomic-embed/i, { query: "search_query: ", passage: "search_document: " }],
  [
    /bge-\w+-en|arctic-embed-\w+(?:-v1\.5)?$|mxbai-embed-large/i,
    { pooling: "cls", query: "Represent this sentence for searching relevant passages: " },
  ],
  [/bge-/i, { pooling: "cls" }],
];

export function transformers(model: string): Transformers {
  // ONNX Runtime would otherwise report to its makers.
  process.env.ORT_DISABLE_TELEMETRY ??= "1";
  try {
    return createRequire(import.meta.url)(PACKAGE);
  } catch (error) {
    if (codeOf(error) !== "MODULE_NOT_FOUND") throw error;
    throw new NotSetUpError(
      `${model} runs on this machine, which needs a package beside Nova: npm install --ignore-scripts ${PACKAGE}@4 (with -g if Nova is global). Or unset NOVA_EMBEDDING_MODEL.`,
    );
  }
}

async function load(model: string, places: Places): Promise<Extractor> {
  const { pipeline } = transformers(model);
  const loadAs = (dtype: string): Promise<Extractor> =>
    pipeline("feature-extraction", model, { dtype, cache_dir: path.join(places.cache, "models") });
  try {
    // The 8-bit file is a quarter of the size and runs sooner, but not every model has one.
    return await loadAs("q8").catch((error: unknown) =>
      /could not locate|not found/i.test(messageOf(error)) ? loadAs("fp32") : Promise.reject(error),
    );
  } catch (error) {
    throw new NovaError(
      `${model}: cannot be loaded (${messageOf(error)}). It must be a Hugging Face model with ONNX files.`,
    );
  }
}

/** A process holds each model once, however many folders and agents use it. */
const loaded = new Map<string, Promise<Extractor>>();

export async function localEmbedder(model: string, places: Places): Promise<Embedder> {
  const loading = loaded.getOrInsertComputed(model, () => load(model, places));
  loading.catch(() => loaded.delete(model));
  const extract = await loading;
  const habits = HABITS.find(([family]) => family.test(model))?.[1] ?? {};
  return {
    name: model,
    async embed(texts, role, signal) {
      const vectors: Float32Array[] = [];
      // One at a time: on a CPU a batch gains nothing and pays for its padding.
      for (const text of texts) {
        signal?.throwIfAborted();
        const { data } = await extract((habits[role] ?? "") + text, {
          pooling: habits.pooling ?? "mean",
          normalize: true,
        });
        vectors.push(Float32Array.from(data));
      }
      return vectors;
    },
  };
}
