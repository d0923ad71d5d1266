// Sets the tools of a stored run up again.
import { existsSync } from "node:fs";
import path from "node:path";
import type { LibraryOrigin } from "../agent/direct.ts";
import type { Settings } from "../config/settings.ts";
import { definitionsIn } from "../core/defined.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import type { Tool } from "../core/tool.ts";
import { workflow } from "../research/workflow.ts";
import type { StoredRun } from "../runs/log.ts";
import { definitionOf } from "../serve/targets.ts";
import { loadExport, loadModule } from "./load-export.ts";
import { type ResearchOrigin, researchSetup } from "./research-setup.ts";
import { settingsFrom } from "./settings.ts";
import { openTargets } from "./targets.ts";

export interface Recovered {
  tools: Tool[];
  settings: Settings;
  close(): Promise<void>;
}

/** By file. A module runs once in a process, so it defines nothing when it is imported again. */
const definedIn = new Map<string, { name: string }[]>();

/** Goes to the folder where a run began, so that its module's relative paths mean what they meant then. */
export function returnTo(folder: string): void {
  if (process.env.NOVA_HOME) process.env.NOVA_HOME = path.resolve(process.env.NOVA_HOME);
  if (existsSync(folder)) process.chdir(folder);
}

async function settingsOf({ origin }: StoredRun, envFolder?: string): Promise<Settings> {
  if (origin.module !== "library") {
    const { flags, cwd } = (origin as ResearchOrigin).options;
    return (await researchSetup({ ...flags, envFolder }, cwd)).settings;
  }
  const { config, overrides, cwd } = (origin as LibraryOrigin).options;
  return settingsFrom({ config, envFolder }, overrides, { cwd });
}

async function targetOf({ id, origin, tool }: StoredRun, named?: string): Promise<unknown> {
  const { name = tool, file, cwd } = (origin as LibraryOrigin).options;
  const advice = `Name it: nova resume ${id} --agent FILE:EXPORT`;
  if (!named && !file) throw new UsageError(`Run ${id} does not say where ${name} is defined. ${advice}`);
  const here = process.cwd();
  returnTo(cwd);
  let exported: unknown;
  const found = await definitionsIn(name, async () => {
    try {
      if (named) exported = await loadExport(named, here);
      else await loadModule(file ?? "", cwd);
    } catch (error) {
      throw named
        ? error
        : new UsageError(`${messageOf(error)} If ${name} has moved: nova resume ${id} --agent FILE:EXPORT`);
    }
  });
  if (file && found.length > 0) definedIn.set(file, found);
  const namesakes = (definedIn.get(file ?? "") ?? found).filter((one) => one.name === name);
  if (exported === undefined && namesakes.length !== 1)
    throw new UsageError(`Importing ${named ?? file} does not define exactly one ${name}. ${advice}`);
  return exported ?? namesakes[0];
}

/** `named` is `FILE:EXPORT`. */
export async function recover(stored: StoredRun, named?: string, envFolder?: string): Promise<Recovered> {
  const target = await targetOf(stored, named);
  const toolsOf = (exposeTools: boolean): Tool[] => definitionOf(target, { exposeTools }, named).tools;
  const has = (tools: Tool[]): boolean => tools.some(({ name }) => name === stored.tool);
  const tools = toolsOf(!has(toolsOf(false)));
  if (!has(tools))
    throw new UsageError(`Run ${stored.id} is of ${stored.tool}, which ${named ?? "its module"} does not have.`);
  return { tools, settings: await settingsOf(stored, envFolder), close: async () => {} };
}

/** For a run of `nova research` or `nova serve`. */
export async function recoverServed({
  cwd,
  flags,
  targets = ["research"],
}: ResearchOrigin["options"]): Promise<Recovered> {
  const setup = await researchSetup(flags, cwd);
  const { definition, close } = await openTargets(targets, setup, flags, cwd);
  return { tools: [...definition.tools, workflow(setup)], settings: setup.settings, close };
}
