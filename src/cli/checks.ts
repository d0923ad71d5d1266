// What `nova doctor` looks at. No check sends text, spends money or changes a setting.
import { execFile } from "node:child_process";
import { accessSync, constants, existsSync, statSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import type { Settings } from "../config/settings.ts";
import { codeOf, messageOf, NovaError } from "../core/errors.ts";
import { tracing } from "../core/trace.ts";
import { destinationIn } from "../core/tracing/variables.ts";
import { openEmbedder } from "../models/embeddings.ts";
import { transformers } from "../models/embeddings-local.ts";
import { endpointOf, HOW_TO_NAME_A_MODEL, modelOnOffer, PROVIDERS } from "../models/providers.ts";
import { HOW_TO_SEARCH, providerOf } from "../research/setup.ts";
import { databaseUrlOf } from "../runs/open.ts";
import { keyOf, SERVICES } from "../sources/services.ts";
import { programEnvironment } from "../sources/youtube.ts";
import { withRunLog } from "./stored-run.ts";

/** `off` is what Nova works without. A `problem` is set up, and will not work. */
export interface Finding {
  status: "ok" | "off" | "problem";
  detail: string;
}

/** A problem may also be thrown. */
export type Check = (settings: Settings) => Finding | Promise<Finding>;

export const ok = (detail: string): Finding => ({ status: "ok", detail });
export const off = (detail: string): Finding => ({ status: "off", detail });

const WAIT_MS = 5000;

function folders({ places }: Settings): Finding {
  const all = [...new Set([places.config, places.data, places.cache])];
  for (const folder of all) {
    let nearest = folder;
    while (!existsSync(nearest)) nearest = path.dirname(nearest);
    try {
      if (!statSync(nearest).isDirectory()) throw new Error(`${nearest} is a file`);
      accessSync(nearest, constants.W_OK);
    } catch (error) {
      throw new NovaError(
        `${folder} cannot be written (${codeOf(error) ?? messageOf(error)}). Set NOVA_HOME to another folder.`,
      );
    }
  }
  return ok(all.join(", "));
}

async function runLog(settings: Settings): Promise<Finding> {
  const url = databaseUrlOf(settings);
  const file = path.join(settings.places.data, "runs.db");
  if (!url && !existsSync(file)) {
    await import("../core/sqlite.ts");
    return ok("SQLite, with no runs yet");
  }
  return withRunLog(settings, async (log) => {
    const waiting = (await log.list(1, "paused")).length > 0 ? "; some wait for you: nova runs --paused" : "";
    if (!url) return ok(`SQLite, in ${file}${waiting}`);
    const [{ addressOf }, { hasWorkers }] = await Promise.all([
      import("../runs/postgres.ts"),
      import("../runs/queue.ts"),
    ]);
    return ok(`${addressOf(url)}, with ${(await hasWorkers(log)) ? "a" : "no"} worker connected${waiting}`);
  });
}

/** A server of the user's own is asked for its list of models, which is free. */
async function oneModel(settings: Settings, id: string): Promise<string> {
  const { provider, url, key, name } = endpointOf(settings, id);
  if (PROVIDERS[provider].offer) return `${id} (its key is set, and was not tried)`;
  const { origin } = new URL(url);
  const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
  const reply = await fetch(`${url.replace(/\/$/, "")}/models`, {
    headers,
    signal: AbortSignal.timeout(WAIT_MS),
  }).catch(() => {
    throw new NovaError(`${id}: nothing answers at ${origin}. Start the server, or correct its address.`);
  });
  if (reply.status === 401 || reply.status === 403)
    throw new NovaError(`${id}: ${origin} refuses the key. Set ${PROVIDERS[provider].keys[0]}.`);
  const listed = await reply.text();
  if (provider === "ollama" && reply.ok && !listed.includes(`"${name.includes(":") ? name : `${name}:latest`}"`))
    throw new NovaError(`${id}: Ollama does not have it. Run: ollama pull ${name}`);
  return `${id} (${origin} answers)`;
}

async function model(settings: Settings): Promise<Finding> {
  const named = new Set([settings.model, ...Object.values(settings.models ?? {})]);
  const used = [...named].flatMap((id) => (id && id !== "none" ? oneModel(settings, id) : []));
  if (used.length > 0) return ok((await Promise.all(used)).join(", "));
  const offer = modelOnOffer(settings);
  return off(
    `Research works without one; chat needs one. ${offer ? `Your key would do for NOVA_MODEL=${offer}` : HOW_TO_NAME_A_MODEL}`,
  );
}

function search(settings: Settings): Finding {
  const provider = providerOf(settings);
  if (!provider) return off(settings.search === "none" ? "The config turns it off." : HOW_TO_SEARCH);
  const { label, keys } = SERVICES[provider];
  if (provider === "searxng" && !settings.services.searxng?.url) throw new NovaError("SearXNG needs NOVA_SEARXNG_URL.");
  if (keyOf(settings, provider)) return ok(`${label} (its key is set, and was not tried)`);
  if (keys && provider !== "tavily")
    throw new NovaError(`${label} needs ${keys[0]}, in the environment or in a .env file.`);
  return ok(`${label}, with no key`);
}

async function embeddings(settings: Settings): Promise<Finding> {
  const { embeddingModel: name } = settings;
  if (!name) return off("Folders are searched by words. NOVA_EMBEDDING_MODEL adds search by meaning.");
  // Opening a local model would download it.
  if (name.includes("/") && !name.includes(":")) transformers(name);
  else await openEmbedder(name, settings);
  return ok(name);
}

async function converters(): Promise<Finding> {
  try {
    await Promise.all([import("@llamaindex/liteparse"), import("@firecrawl/anydoc-wasm")]);
    return ok("The readers load.");
  } catch (error) {
    throw new NovaError(`A reader cannot load (${messageOf(error)}). Install Nova again, with optional packages.`);
  }
}

async function youtube(settings: Settings): Promise<Finding> {
  const options = { env: programEnvironment(settings), timeout: 2 * WAIT_MS };
  try {
    return ok(`yt-dlp ${(await promisify(execFile)("yt-dlp", ["--version"], options)).stdout.trim()}`);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw new NovaError("yt-dlp is installed, but does not run. Install it again.");
    return off("Transcripts need yt-dlp (pipx install yt-dlp), or a Gemini model.");
  }
}

function github(settings: Settings): Finding {
  if (keyOf(settings, "github")) return ok("A token is set.");
  return off("Public repositories only, at 60 requests an hour. GITHUB_TOKEN lifts both limits.");
}

function traces({ env }: Settings): Finding {
  if (!tracing.starting) return off("OTEL_EXPORTER_OTLP_ENDPOINT sends them to a collector.");
  return ok(`They go to ${destinationIn(env).url.origin}, which was not tried.`);
}

export const CHECKS: Record<string, Check> = {
  Folders: folders,
  Runs: runLog,
  Model: model,
  Search: search,
  Embeddings: embeddings,
  "PDF, Office": converters,
  YouTube: youtube,
  GitHub: github,
  Traces: traces,
};
