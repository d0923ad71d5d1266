export { NovaError, UsageError } from "./core/errors.ts";
export type { Document, Kind, Locator } from "./sources/document.ts";
export { type ReadOptions, read } from "./sources/library.ts";
