export { NovaError, UsageError } from "./core/errors.ts";
export type { Document, Kind, Locator } from "./sources/document.ts";
