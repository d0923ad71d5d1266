import { existsSync } from "node:fs";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Settings } from "../config/settings.ts";
import { UsageError } from "../core/errors.ts";
import { FINDINGS_FILE, STATE_FOLDER } from "../core/research-files.ts";
import { type Chunk, type ChunkPage, chunkAt, chunksAround, idsFrom, pageOf, rowOf } from "./chunks.ts";
import { rootOf } from "./folder/root.ts";
import { type FolderFile, refusedLinks, type Scan, Scanner, type Skipped } from "./folder/scanner.ts";
import type { Entry } from "./index/catalogue.ts";
import { isSpoilt } from "./index/file.ts";
import { indexFileFor, removeOrphans, shelve } from "./index/shelf.ts";
import type { Vectors } from "./index/vectors.ts";
import { DEFAULT_HITS, MOST_HITS } from "./limits.ts";
import { PassageIndex } from "./passage-index.ts";
import { pathTest } from "./search/path-filter.ts";
import { parseQuery } from "./search/query.ts";
import { search } from "./search/search.ts";

const ATTEMPTS = 4;

export interface SearchHit extends Chunk {
  /** Higher is better. It orders the hits of one search, and means nothing beyond that. */
  score: number;
}

export interface SearchOptions {
  limit?: number;
  /** Only this file, this folder, or the files that match a pattern such as `*.pdf`. */
  path?: string;
  signal?: AbortSignal;
}

export interface IndexReport {
  folder: string;
  files: number;
  chunks: number;
  /** How many files were read this time, and how many were found gone. */
  read: number;
  removed: number;
  /** Files that could not be read. */
  failed: Skipped[];
  /** Files that are in the index but for a part, such as a scanned page. */
  partial: Skipped[];
  /** Key files, and links that lead outside. */
  skipped: Skipped[];
  embeddingModel?: string;
}

export interface Listener {
  progress?(work: "Reading files" | "Embedding chunks", done: number, total: number): void;
  failed?(file: Skipped): void;
}

/** A folder with its index. Every method first brings the index up to date. */
export class KnowledgeBase {
  readonly root: string;
  readonly #settings: Settings;
  readonly #listener: Listener;
  readonly #index: PassageIndex;
  readonly #scanner: Scanner;
  readonly #closing = new AbortController();
  #vectors?: Vectors;
  #turn: Promise<unknown> = Promise.resolve();
  #current?: { scan: Scan; revision: number };

  constructor(folder: string, settings: Settings, listener: Listener = {}) {
    this.root = rootOf(folder);
    this.#settings = settings;
    this.#listener = listener;
    this.#index = new PassageIndex(indexFileFor(settings.places.cache, this.root));
    this.#scanner = new Scanner(this.root);
  }

  index(signal?: AbortSignal): Promise<IndexReport> {
    return this.#inTurn(signal, async (stop) => {
      const { scan, read, removed } = await this.#refresh(stop);
      await this.#embed(stop);
      const { entries, passages } = this.#index.catalogue;
      const short = [...entries.values()].filter(({ failure }) => failure);
      const named = ({ id, failure }: Entry): Skipped => ({ path: id, reason: failure ?? "" });
      const failed = short.filter(({ lengths }) => !lengths).map(named);
      removeOrphans(this.#index.file.path);
      const skipped = [...scan.skipped, ...(await refusedLinks(this.root, scan))];
      const { embeddingModel } = this.#settings;
      return {
        folder: this.root,
        files: entries.size - failed.length,
        chunks: passages,
        read,
        removed,
        failed,
        partial: short.filter(({ lengths }) => lengths).map(named),
        skipped,
        embeddingModel,
      };
    });
  }

  async search(text: string, { limit = DEFAULT_HITS, path: filter, signal }: SearchOptions = {}): Promise<SearchHit[]> {
    if (!Number.isInteger(limit) || limit < 1 || limit > MOST_HITS) {
      throw new UsageError(`The limit must be a whole number from 1 to ${MOST_HITS}.`);
    }
    const query = parseQuery(text);
    const index = this.#index;
    return this.#inTurn(signal, async (stop) => {
      await this.#refresh(stop);
      const meaning = query.text ? await (await this.#embed(stop))?.meaningOf(query.text, stop) : undefined;
      return index.read(() =>
        search(index, query, { limit, accepts: filter ? this.#rowTest(filter) : undefined, meaning: meaning?.() }).map(
          ({ row, score }) => ({ ...chunkAt(index, row), score: Number(score.toPrecision(4)) }),
        ),
      );
    });
  }

  /** A chunk with up to `around` of its neighbours on each side, in order. Empty if no chunk has the id. */
  read(id: string, around = 0): Promise<Chunk[]> {
    return this.#view((index) => {
      const row = rowOf(index, id);
      return row === undefined ? [] : chunksAround(index, row, around);
    });
  }

  page(cursor?: string): Promise<ChunkPage> {
    return this.#view((index) => pageOf(index, cursor));
  }

  idsFrom(typed: string): Promise<string[]> {
    return this.#view((index) => idsFrom(index, typed));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#turn;
    this.#scanner.close();
    this.#index.close();
  }

  #view<T>(look: (index: PassageIndex) => T): Promise<T> {
    return this.#inTurn(undefined, async (stop) => {
      await this.#refresh(stop);
      return this.#index.read(() => look(this.#index));
    });
  }

  /** One piece of work at a time. Where the index turns out damaged, the work is done again on a new one. */
  #inTurn<T>(signal: AbortSignal | undefined, work: (stop: AbortSignal) => Promise<T>): Promise<T> {
    const result = this.#turn.then(async () => {
      const stop = signal ? AbortSignal.any([signal, this.#closing.signal]) : this.#closing.signal;
      for (let attempt = 1; ; attempt++) {
        stop.throwIfAborted();
        try {
          return await work(stop);
        } catch (error) {
          if (!isSpoilt(error) || attempt === ATTEMPTS)
            throw this.#index.file.explained(error, " To keep indexes elsewhere, set NOVA_HOME.");
          this.#index.file.discard();
        }
      }
    });
    this.#turn = result.catch(() => {});
    return result;
  }

  async #refresh(signal: AbortSignal): Promise<{ scan: Scan; read: number; removed: number }> {
    const index = this.#index;
    // Events for what was written before this call arrive within one whole turn of the event loop.
    if (this.#scanner.isWatching) await nextTurn().then(() => nextTurn());
    const scan = this.#scanner.scan();
    if (!index.file.isOpen) shelve(index.file.path, this.root);
    index.file.check();
    const isResearch = existsSync(path.join(this.root, STATE_FOLDER, FINDINGS_FILE));
    const revision = index.read(() => index.revision);
    if (!isResearch && scan === this.#current?.scan && revision === this.#current.revision)
      return { scan, read: 0, removed: 0 };

    const files = isResearch ? (await import("./folder/gathered.ts")).withGathered(this.root, scan.files) : scan.files;
    const { changed, gone } = index.compare(files);
    const { catalogue } = index;
    index.update([], gone);
    if (changed.length > 0) await this.#take(changed, signal);
    // If another process wrote meanwhile, it may have had an older view of the folder, so the next call compares again.
    this.#current = catalogue === index.catalogue ? { scan, revision: index.revision } : undefined;
    return { scan, read: changed.length, removed: gone.length };
  }

  async #take(files: FolderFile[], signal: AbortSignal): Promise<void> {
    const { batchesOf } = await import("./folder/read-files.ts");
    let done = 0;
    for await (const batch of batchesOf(this.root, files, signal)) {
      this.#index.file.check();
      this.#index.update(batch);
      for (const { id, failure } of batch) if (failure) this.#listener.failed?.({ path: id, reason: failure });
      done += batch.length;
      if (done < files.length) this.#listener.progress?.("Reading files", done, files.length);
    }
  }

  async #embed(signal: AbortSignal): Promise<Vectors | undefined> {
    const { embeddingModel } = this.#settings;
    if (!embeddingModel || embeddingModel === "none") return undefined;
    if (!this.#vectors) {
      const [{ Vectors }, { openEmbedder }] = await Promise.all([
        import("./index/vectors.ts"),
        import("../models/embeddings.ts"),
      ]);
      this.#vectors = new Vectors(this.#index, await openEmbedder(embeddingModel, this.#settings));
    }
    await this.#vectors.complete(signal, (done, total) => this.#listener.progress?.("Embedding chunks", done, total));
    return this.#vectors;
  }

  #rowTest(filter: string): (row: number) => boolean {
    const { entries, owners } = this.#index.catalogue;
    const isWanted = pathTest(filter);
    const wanted = new Set<unknown>([...entries.values()].filter(({ id }) => isWanted(id)));
    return (row) => wanted.has(owners[row]);
  }
}
