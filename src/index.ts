export { NovaError, UsageError } from "./core/errors.ts";
export type { Chunk } from "./knowledge/chunks.ts";
export type { IndexReport, SearchHit, SearchOptions } from "./knowledge/knowledge-base.ts";
export { type Knowledge, type KnowledgeOptions, knowledge } from "./knowledge/library.ts";
export type { Document, Kind, Locator } from "./sources/document.ts";
export { type ReadOptions, read } from "./sources/library.ts";
