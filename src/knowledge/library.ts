import { loadSettings } from "../config/settings.ts";
import { rootOf } from "./folder/root.ts";
import type { KnowledgeBase } from "./knowledge-base.ts";
import { chunkResources } from "./server.ts";
import { nameOf, type SearchTool, searchTool, type ToolOptions } from "./tools.ts";

export interface KnowledgeOptions {
  /** As `NOVA_EMBEDDING_MODEL`, which it replaces. `none` keeps the search lexical. */
  embeddingModel?: string;
  /** A config file to use and trust, as with `--config`. */
  config?: string;
}

export interface Knowledge extends Pick<KnowledgeBase, "search" | "read" | "index"> {
  /** A read-only search tool for an agent. */
  asTool(options?: ToolOptions): SearchTool;
  /** Lets go of the index. A program ends without it, and a later call opens the index again. */
  close(): Promise<void>;
}

/** A folder as a knowledge base. Nothing is read until the first call, and each call sees the folder as it then is. */
export function knowledge(folder: string, { embeddingModel, config }: KnowledgeOptions = {}): Knowledge {
  const root = rootOf(folder);
  let opened: Promise<KnowledgeBase> | undefined;
  function open(): Promise<KnowledgeBase> {
    opened ??= Promise.all([
      import("./knowledge-base.ts"),
      loadSettings({ config, overrides: { embeddingModel } }),
    ]).then(([{ KnowledgeBase }, settings]) => new KnowledgeBase(root, settings));
    return opened;
  }
  const passages: Parameters<typeof chunkResources>[0] = {
    read: async (id, around) => (await open()).read(id, around),
    idsFrom: async (typed) => (await open()).idsFrom(typed),
    page: async (cursor) => (await open()).page(cursor),
  };
  const self: Knowledge = {
    search: async (query, options) => (await open()).search(query, options),
    read: passages.read,
    index: async (signal) => (await open()).index(signal),
    asTool: (options) => ({ ...searchTool(self, folder, options), knowledge: chunkResources(passages, nameOf(root)) }),
    async close() {
      const closing = opened;
      opened = undefined;
      await (await closing)?.close();
    },
  };
  return self;
}
