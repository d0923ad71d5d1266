// From the targets of `nova serve` to one server.
import { statSync } from "node:fs";
import path from "node:path";
import { UsageError } from "../core/errors.ts";
import { checkUnder } from "../core/root.ts";
import { combined, type ServerDefinition } from "../core/server.ts";
import { researchServer } from "../research/server.ts";
import type { Setup } from "../research/setup.ts";
import type { SetupFlags } from "./research-setup.ts";

export interface TargetFlags extends SetupFlags {
  transport?: string;
  compact?: boolean;
  name?: string;
  exposeTools?: boolean;
  exposeKnowledge?: boolean;
}

export interface Targets {
  definition: ServerDefinition;
  prepare(): void;
  close(): Promise<void>;
}

function isModule(target: string, cwd: string): boolean {
  if (!/\.[cm]?[jt]sx?$|.:[^/\\]+$/.test(target)) return false;
  return !statSync(path.resolve(cwd, target), { throwIfNoEntry: false })?.isDirectory();
}

async function loadAll(modules: string[], flags: TargetFlags, cwd: string): Promise<ServerDefinition[]> {
  const { name: toolName, exposeTools, exposeKnowledge } = flags;
  if (toolName !== undefined && modules.length !== 1)
    throw new UsageError("--name is for the tool of one agent or chain. Give exactly one FILE:EXPORT with it.");
  const definitions: ServerDefinition[] = [];
  for (const target of modules) {
    const [{ loadExport }, { definitionOf }] = await Promise.all([
      import("./load-export.ts"),
      import("../serve/targets.ts"),
    ]);
    definitions.push(definitionOf(await loadExport(target, cwd), { toolName, exposeTools, exposeKnowledge }, target));
  }
  return definitions;
}

async function researchFor(setup: Setup, flags: TargetFlags): Promise<ServerDefinition> {
  if (!flags.compact) return researchServer(setup);
  // A desktop host starts its servers in any folder, so the working one is no place to write.
  const root = flags.root ? setup.root : path.join(setup.settings.places.data, "research");
  return (await import("../research/compact.ts")).compactServer({ ...setup, root });
}

export async function openTargets(targets: string[], given: Setup, flags: TargetFlags, cwd: string): Promise<Targets> {
  const setup = { ...given, confined: flags.transport === "http" };
  const others = targets.filter((target) => target !== "research");
  const modules = others.filter((target) => isModule(target, cwd));
  const names = others.filter((target) => !modules.includes(target));
  if (setup.confined && flags.root) for (const name of names) checkUnder(setup.root, path.resolve(cwd, name));

  const loaded = await loadAll(modules, flags, cwd);
  const folders =
    names.length > 0 ? (await import("./folder-targets.ts")).serveFolders(names, setup.settings, cwd) : undefined;
  const hasResearch = flags.compact || others.length === 0 || targets.includes("research");
  const research = hasResearch ? await researchFor(setup, flags) : undefined;
  return {
    definition: combined([loaded, research ?? [], folders?.definition ?? []].flat()),
    prepare: () => folders?.prepare(),
    close: async () => folders?.close(),
  };
}
