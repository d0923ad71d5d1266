import { loadSettings } from "../config/settings.ts";
import { NovaError } from "../core/errors.ts";
import type { Document } from "./document.ts";
import { openSources } from "./open.ts";
import { readSource, shown } from "./read.ts";

export interface ReadOptions {
  /** Private servers that may be read, each as `HOST` or `HOST:PORT`. */
  allowHosts?: string[];
  /** A config file to use and trust, as with `--config`. */
  config?: string;
  signal?: AbortSignal;
}

/**
 * Reads a URL or a file as Markdown, or throws a `NovaError` that says why not. A private address must be named in
 * `allowHosts`. A path is read wherever it leads, so pass a stranger's text as a `URL`, which is never a path.
 */
export async function read(source: string | URL, { allowHosts, config, signal }: ReadOptions = {}): Promise<Document> {
  const sources = openSources(await loadSettings({ config, overrides: { allowHosts } }));
  try {
    if (source instanceof URL) return (await sources.read(source.href, { signal })) as Document;
    return await readSource(sources, source, { signal });
  } catch (error) {
    if (error instanceof NovaError && error !== signal?.reason)
      error.message = `${shown(String(source))}: ${error.message}`;
    throw error;
  } finally {
    await sources.close();
  }
}
