import { existsSync } from "node:fs";
import path from "node:path";
import { type Browser, chromium } from "playwright-core";

const onPath = (process.env.PATH ?? "")
  .split(path.delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name)))
  .find(existsSync);
const named = process.env.NOVA_TEST_BROWSER;

/** NOVA_TEST_BROWSER names the program, which must then work, or is `none`. Without it, one on the PATH is used. */
export const CHROMIUM = named === "none" ? undefined : (named ?? onPath);

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}
