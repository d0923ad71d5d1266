// What the page can set off in a research folder. Each goes through the gate, as a call of the workflow or of a tool.
import * as z from "zod";
import { type Caller, Gate, type Result } from "../../host/gate.ts";
import { dropSource, restoreSource } from "../../research/folder/dropped.ts";
import type { Setup } from "../../research/setup.ts";
import { researchTools } from "../../research/tools.ts";
import type { Origin } from "../../runs/log.ts";
import { PROVIDERS, type Provider } from "../../sources/search/providers.ts";
import { sourceIn } from "./dossier.ts";

export interface ResearchOptions {
  setup: Setup;
  /** Only this folder, and those under it, can be opened. */
  root: string;
  /** What a stored run keeps, so that `nova resume` searches as the page chose to. */
  originOf(search: Provider | false): Origin;
}

const search = z.enum(PROVIDERS).optional();
export const action = z.discriminatedUnion("action", [
  z.object({ action: z.enum(["research", "retry"]), search }),
  z.object({ action: z.literal("search"), search: z.enum(PROVIDERS), query: z.string().trim().min(1) }),
  z.object({ action: z.enum(["drop", "restore"]), search, source: z.string() }),
  z.object({ action: z.literal("follow") }),
]);
export type Action = z.infer<typeof action>;

export async function perform(
  options: ResearchOptions,
  folder: string,
  asked: Exclude<Action, { action: "follow" }>,
  caller: Caller,
): Promise<Result> {
  const { settings } = options.setup;
  const provider = settings.search === "none" ? undefined : asked.search;
  const setup: Setup = { ...options.setup, settings: { ...settings, search: provider ?? "none" } };
  const whole = (await import("../../research/workflow.ts")).workflow(setup);
  const { write } = researchTools(setup);
  if (asked.action === "drop") dropSource(folder, sourceIn(folder, asked.source));
  if (asked.action === "restore") restoreSource(folder, asked.source);

  // With no rounds, the workflow reads only what is not stored yet: the failed sources, and any new picks.
  const input = {
    research_directory: folder,
    rounds: asked.action === "research" ? undefined : 0,
    queries: asked.action === "search" ? [asked.query] : undefined,
  };
  const gate = new Gate([whole, write], setup.settings, options.originOf(provider ?? false));
  try {
    return await gate.call(asked.action === "drop" ? write.name : whole.name, input, caller);
  } finally {
    gate.close();
  }
}
