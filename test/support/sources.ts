import { onTestFinished } from "vitest";
import type { Settings } from "../../src/config/settings.ts";
import { placesFor } from "../../src/core/places.ts";
import type { Document } from "../../src/sources/document.ts";
import { openSources, type ReadOptions, type Sources } from "../../src/sources/open.ts";

/** Settings that owe nothing to this machine's environment or config files. */
export function bareSettings(given: Partial<Settings> = {}): Settings {
  return { env: {}, places: placesFor({}), allowHosts: [], services: {}, firecrawl: false, policy: {}, ...given };
}

/** Sources that close when the test ends. `document` is `read`, where "unchanged" would be a fault. */
export function testSources(
  given: Partial<Settings> = {},
): Sources & { document(url: string, options?: ReadOptions): Promise<Document> } {
  const sources = openSources(bareSettings(given));
  onTestFinished(() => sources.close());
  async function document(url: string, options?: ReadOptions): Promise<Document> {
    const result = await sources.read(url, options);
    if (result === "unchanged") throw new Error(`${url} is unchanged`);
    return result;
  }
  return Object.assign(sources, { document });
}
