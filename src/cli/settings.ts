import type { Config } from "../config/schema.ts";
import {
  type Environment,
  loadEnvironment,
  loadSettings,
  type Settings,
  type SettingsOptions,
} from "../config/settings.ts";
import { isInteractive, note } from "./output.ts";

/** The flags that several commands share. */
export interface CommonFlags {
  json?: boolean;
  config?: string;
  allowHost?: string[];
  /** Not typed by anyone: where a worker was started, whose `.env` holds in whatever folder a run takes it to. */
  envFolder?: string;
}

async function agree(file: string, settings: string[]): Promise<boolean> {
  const { confirm } = await import("./questions.ts");
  return confirm(`${file} has these settings. Use them?\n${settings.join("\n")}`);
}

/** For a command that needs no config file. */
export function environment(): Promise<Environment> {
  return loadEnvironment({ agree: isInteractive() ? agree : undefined, warn: note });
}

export function settingsFrom(
  flags: CommonFlags,
  overrides: Config = {},
  options: Pick<SettingsOptions, "cwd" | "needsServers"> = {},
): Promise<Settings> {
  return loadSettings({
    ...options,
    config: flags.config,
    envFolder: flags.envFolder,
    overrides: { allowHosts: flags.allowHost, ...overrides },
    agree: isInteractive() ? agree : undefined,
    warn: note,
  });
}
