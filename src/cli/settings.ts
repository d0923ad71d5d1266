import type { Config } from "../config/schema.ts";
import { loadSettings, type Settings } from "../config/settings.ts";
import { isInteractive, note } from "./output.ts";

/** The flags that several commands share. */
export interface CommonFlags {
  json?: boolean;
  config?: string;
  allowHost?: string[];
}

async function agree(file: string, settings: string[]): Promise<boolean> {
  const { confirm } = await import("./questions.ts");
  return confirm(`${file} names these addresses. Use them?\n${settings.join("\n")}`);
}

export function settingsFrom(flags: CommonFlags, overrides: Config = {}, cwd?: string): Promise<Settings> {
  return loadSettings({
    cwd,
    config: flags.config,
    overrides: { allowHosts: flags.allowHost, ...overrides },
    agree: isInteractive() ? agree : undefined,
    warn: note,
  });
}
