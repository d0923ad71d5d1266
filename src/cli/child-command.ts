// How another process starts `nova serve` as this one was set up.
import { fileURLToPath } from "node:url";
import type { SetupFlags } from "./research-setup.ts";

export function commandFile(): string {
  return fileURLToPath(new URL("nova.js", import.meta.resolve("nova-agent")));
}

export function argumentsFor({
  config,
  allowHost = [],
  root,
  search,
  refresh,
  maxTokens,
  model,
  budget,
}: SetupFlags): string[] {
  const valued = Object.entries({ config, root, search: search || undefined, "max-tokens": maxTokens, model, budget });
  return [
    ...valued.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)])),
    ...allowHost.flatMap((host) => ["--allow-host", host]),
    ...(search === false ? ["--no-search"] : []),
    ...(refresh ? ["--refresh"] : []),
  ];
}
