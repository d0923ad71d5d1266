import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";

export interface Page {
  name: string;
  url: string;
  /** The labelled main content. */
  text: string;
  type?: string;
  html: string;
  /** A quarter of the hosts are kept out of tuning. Never study these pages. */
  heldOut: boolean;
}

export function loadSet(data: string, set: string): Page[] {
  const folder = path.join(data, "pages", set);
  const truth: Record<string, Page> = JSON.parse(readFileSync(path.join(folder, "truth.json"), "utf8"));
  return Object.entries(truth).map(([name, labels]) => {
    const host = new URL(labels.url).hostname.replace(/^www\./, "");
    return {
      ...labels,
      name,
      html: gunzipSync(readFileSync(path.join(folder, `${name}.html.gz`))).toString(),
      heldOut: createHash("sha256").update(host).digest().readUInt8(0) % 4 === 0,
    };
  });
}
