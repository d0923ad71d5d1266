import { setMaxListeners } from "node:events";
import type { Settings } from "../config/settings.ts";
import { NovaError } from "../core/errors.ts";
import type { Document, Validators } from "./document.ts";
import { parseLink } from "./github/link.ts";
import type { GitHub } from "./github/read.ts";
import type { Client } from "./net/client.ts";
import { Limiter } from "./net/limiter.ts";
import type { Robots } from "./net/robots.ts";
import { arxivPaper, classify, parseUrl, watchUrl } from "./reference.ts";
import type { Provider, SearchOptions, SearchReply } from "./search/providers.ts";
import { stamp } from "./stamp.ts";
import type { Transcribe } from "./youtube.ts";

const VIDEOS_AT_ONCE = 2;

export interface ReadOptions {
  signal?: AbortSignal;
  /** Those of the stored copy. Only with them can the answer be "unchanged". */
  validators?: Validators;
  /** Follow robots.txt: for a page that search found, as opposed to one that the user named. */
  robots?: boolean;
  /** The user typed this very address, so its server may be a private one. Other servers that it leads to may not. */
  typed?: boolean;
  /** Scores a repository file's path and text, higher for better, to choose the contents that fit the budget. */
  relevance?: (text: string) => number;
  /** For a video whose captions cannot be had. */
  transcribe?: Transcribe;
}

/** The way to everything on the network. It holds the connections and the limiters, so share one. */
export class Sources {
  #client?: Client;
  #robots?: Robots;
  #github?: GitHub;
  readonly #videos = new Limiter({ concurrency: VIDEOS_AT_ONCE });
  readonly #settings: Settings;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async read(origin: string, options: ReadOptions = {}): Promise<Document | "unchanged"> {
    admit(options.signal);
    const url = parseUrl(origin);
    if (!url) throw new NovaError("it is no valid address. Write it in full, beginning with https://.");
    const site = classify(url);
    if (site === "youtube") return this.#readVideo(origin, url, options);

    const client = await this.#connect();
    const paper = arxivPaper(url);
    if (paper) return (await import("./arxiv.ts")).readPaper(client, origin, paper, options);
    const link = site === "github" && parseLink(url);
    if (!link) return this.#readPage(client, origin, url, options);
    const { GitHub } = await import("./github/read.ts");
    this.#github ??= new GitHub(client);
    return this.#github.read(origin, link, options);
  }

  async search(provider: Provider, query: string, options: SearchOptions = {}): Promise<SearchReply> {
    admit(options.signal);
    const [client, { search }] = await Promise.all([this.#connect(), import("./search/search.ts")]);
    return search(client, provider, query, options);
  }

  async close(): Promise<void> {
    await this.#client?.close();
  }

  async #connect(): Promise<Client> {
    const { Client } = await import("./net/client.ts");
    this.#client ??= new Client(this.#settings);
    return this.#client;
  }

  async #readPage(client: Client, origin: string, url: URL, options: ReadOptions): Promise<Document | "unchanged"> {
    const { signal, validators } = options;
    const ports = url.port ? [url.port] : ["80", "443"];
    const allow = options.typed ? ports.map((port) => `${url.hostname}:${port}`) : [];
    const permit = async (hop: URL): Promise<void> => {
      const { Robots } = await import("./net/robots.ts");
      this.#robots ??= new Robots(client);
      await this.#robots.check(hop, signal);
    };
    const { readPage } = await import("./page.ts");
    return readPage(client, origin, { url, signal, validators, allow, permit: options.robots ? permit : undefined });
  }

  async #readVideo(origin: string, address: URL, { signal, transcribe }: ReadOptions): Promise<Document> {
    const url = watchUrl(address);
    if (!url) throw new NovaError("it names no video. For a channel or a playlist, name each video's address.");
    const { readVideo } = await import("./youtube.ts");
    const content = await this.#videos.run(() => readVideo(this.#settings, url, transcribe, signal), signal);
    return stamp(content, { origin, url });
  }
}

/** Each request that waits in a queue listens to its signal, and Node warns of a leak at eleven listeners. */
function admit(signal: AbortSignal | undefined): void {
  signal?.throwIfAborted();
  if (signal) setMaxListeners(Number.POSITIVE_INFINITY, signal);
}

export function openSources(settings: Settings): Sources {
  return new Sources(settings);
}
