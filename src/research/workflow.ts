import * as z from "zod";
import { readStored } from "../core/stored.ts";
import { type Context, type Tool, ToolFailure } from "../core/tool.ts";
import { DeniedError } from "../host/context.ts";
import type { Usage } from "../models/meter.ts";
import { type Fallback, FINDINGS, FINDINGS_FILE, type Findings } from "./findings.ts";
import type { Folder } from "./folder/folder.ts";
import { withFolder } from "./folder/hold.ts";
import { allSources } from "./folder/inventory.ts";
import { reviewPicks, reviewQueries } from "./review.ts";
import { HOW_TO_SEARCH, providerOf, type Setup } from "./setup.ts";
import { DEFAULT_ROUNDS, STAGES } from "./stages.ts";
import { newResultsOf, roundsSoFar } from "./steps/search.ts";
import type { Written } from "./steps/write.ts";
import { inFolder, LONGEST_MS, type ResearchTools, researchTools } from "./tools.ts";

const input = inFolder.extend({
  rounds: z.int().min(0).default(DEFAULT_ROUNDS),
  review: z.boolean().default(false),
  /** The user's own, which are run before any round. */
  queries: z.array(z.string()).optional(),
});
type Input = z.infer<typeof input>;

export interface Research extends Findings {
  folder: string;
  /** research.md. It is absent if nothing could be read. */
  file?: string;
  backup?: string;
  /** The tools that failed altogether, or were denied. */
  errors: { tool: string; error: string }[];
  fallbacks: Fallback[];
  /** What this run paid for. A stored search or reply costs nothing. */
  usage: Usage;
}

/** Calls a tool on the folder. A failure is noted and gives nothing, so that the other steps go on. */
type Attempt = <Input, Output>(tool: Tool<Input, Output>, more?: Partial<Input>) => Promise<Output | undefined>;

/** The rounds are counted in the folder, so a second run finishes those of the first and starts no more. */
async function searchRounds(
  folder: Folder,
  tools: ResearchTools,
  { rounds: most, review, queries: own }: Input,
  attempt: Attempt,
  context: Context,
): Promise<void> {
  const provider = providerOf(folder.setup.settings);
  if (own) await attempt(tools.search, { queries: own });
  if (!provider || most === 0) return;
  const unfinished = await context.step("unfinished rounds", () =>
    roundsSoFar(folder).map(({ queries }) =>
      queries.filter((query) => !folder.searches.find(query, provider)?.results),
    ),
  );
  for (const queries of unfinished.filter(({ length }) => length > 0)) await attempt(tools.search, { queries });

  const isWorthAnother = (): boolean => {
    const last = roundsSoFar(folder).at(-1);
    return !last || newResultsOf(folder, last) > 0;
  };
  for (let round = unfinished.length; round < most && (await context.step("another round", isWorthAnother)); round++) {
    const proposed = (await attempt(tools.queries))?.queries ?? [];
    const queries =
      review && proposed.length > 0
        ? await reviewQueries(folder, proposed, context)
        : proposed.map(({ query }) => query);
    if (queries.length === 0 || (await attempt(tools.search, { queries }))?.status !== "done") return;
  }
}

async function research(folder: Folder, input: Input, context: Context): Promise<Research> {
  const tools = researchTools(folder.setup);

  const errors: Research["errors"] = [];
  const outputs = new Map<Tool, unknown>();

  const attempt: Attempt = async (tool, more) => {
    try {
      const output = await context.call(tool as Tool, { research_directory: folder.path, ...more });
      outputs.set(tool, output);
      return output as never;
    } catch (error) {
      if (folder.fault) throw folder.fault;
      if (!(error instanceof ToolFailure || error instanceof DeniedError)) throw error;
      if (error instanceof DeniedError) context.emit({ type: "notice", message: error.message });
      errors.push({ tool: tool.name, error: error.message });
      return undefined;
    }
  };

  for (const stage of STAGES) {
    if (stage.kind === "rounds") await searchRounds(folder, tools, input, attempt, context);
    else await Promise.all(stage.tools.map((name) => attempt(tools[name] as Tool)));
    if (stage.kind === "together" && stage.reviewed && input.review) await reviewPicks(folder, context);
  }

  const account = { errors, fallbacks: folder.fallbacks, usage: folder.meter.usage() };
  const written = outputs.get(tools.write) as Written | undefined;
  const findings = written && readStored(folder.stateFile(FINDINGS_FILE), FINDINGS);
  if (!findings) {
    const sources = (await allSources(folder)).map(({ id, origin, ...source }) => ({
      id,
      origin,
      status: source.status,
      reason: "reason" in source ? source.reason : undefined,
    }));
    throw new ToolFailure(errors.at(-1)?.error ?? "", {
      folder: folder.path,
      sources,
      sections: [],
      ...account,
    } satisfies Research);
  }
  if (folder.setup.settings.search !== "none" && !providerOf(folder.setup.settings))
    context.emit({ type: "notice", message: HOW_TO_SEARCH });
  return { folder: folder.path, file: written.file, backup: written.backup, ...findings, ...account };
}

/** The whole job as one tool. It holds the folder from first step to last. */
export function workflow(setup: Setup): Tool<Input, Research> {
  return {
    name: "research",
    description: "Use to turn the brief in a folder into research.md. Returns the sources, quotes and gaps.",
    input,
    effects: "write",
    idempotent: true,
    openWorld: true,
    timeoutMs: 6 * LONGEST_MS,
    inner: {},
    handle: (given, context) =>
      withFolder(setup, given.research_directory, context, (folder) => research(folder, given, context)),
  };
}
