import { statSync } from "node:fs";
import path from "node:path";
import type { Config } from "../config/schema.ts";
import { UsageError } from "../core/errors.ts";
import type { Setup } from "../research/setup.ts";
import type { Origin } from "../runs/log.ts";
import { type CommonFlags, settingsFrom } from "./settings.ts";

/** The flags that shape the research tools, under `nova research` and `nova serve` alike. */
export interface SetupFlags extends CommonFlags {
  root?: string;
  /** `false` is `--no-search`. */
  search?: Config["search"] | false;
  refresh?: boolean;
  maxTokens?: number;
  model?: string;
  budget?: number;
}

/** What a stored run keeps, so that `nova resume` can set its tools up again from any folder. */
export interface ResearchOrigin extends Origin {
  module: "research";
  options: { cwd: string; flags: SetupFlags; targets?: string[] };
}

/** `targets` are those of `nova serve`. */
export function researchOrigin(flags: SetupFlags, targets?: string[]): ResearchOrigin {
  return { module: "research", options: { cwd: process.cwd(), flags, targets } };
}

export async function researchSetup(flags: SetupFlags, cwd = process.cwd(), needsServers = false): Promise<Setup> {
  const root = path.resolve(cwd, flags.root ?? ".");
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`--root ${root}: no such folder.`);
  const settings = await settingsFrom(
    flags,
    { search: flags.search === false ? "none" : flags.search, model: flags.model, budgetUsd: flags.budget },
    { cwd, needsServers },
  );
  return { settings, root, refresh: flags.refresh, maxTokens: flags.maxTokens };
}
