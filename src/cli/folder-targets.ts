import path from "node:path";
import type { Settings } from "../config/settings.ts";
import { messageOf } from "../core/errors.ts";
import type { ServerDefinition } from "../core/server.ts";
import { rootOf } from "../knowledge/folder/root.ts";
import { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import { knowledgeServer } from "../knowledge/server.ts";
import { noting } from "./knowledge.ts";
import { note } from "./output.ts";

/** Long enough for a host to have its lists first. */
const INDEX_AFTER_MS = 500;

export interface ServedFolders {
  definition: ServerDefinition;
  /** Has the folders indexed in the background, so that the first search need not wait for all of it. */
  prepare(): void;
  close(): Promise<void>;
}

export function serveFolders(folders: string[], settings: Settings, cwd = "."): ServedFolders {
  const roots = new Set(folders.map((folder) => rootOf(path.resolve(cwd, folder))));
  const bases = [...roots].map((root) => new KnowledgeBase(root, settings, noting()));
  let timer: NodeJS.Timeout | undefined;
  const report = (error: Error): unknown => error.name !== "AbortError" && note(`nova: ${messageOf(error)}`);
  return {
    definition: knowledgeServer(bases),
    prepare() {
      timer = setTimeout(() => bases.map((base) => base.index().catch(report)), INDEX_AFTER_MS);
    },
    async close() {
      clearTimeout(timer);
      await Promise.all(bases.map((base) => base.close()));
    },
  };
}
