// The eleven tools. Only their declarations load with the server; each step loads on its first call.
import * as z from "zod";
import { StateError } from "../core/errors.ts";
import { type Context, type Tool, ToolFailure } from "../core/tool.ts";
import type { Folder } from "./folder/folder.ts";
import type { Setup } from "./setup.ts";
import type { Summary } from "./summary.ts";

/** Each request has a limit of its own. This one is for a tool that waits its turn and then reads hundreds of sources. */
export const LONGEST_MS = 3_600_000;

export const inFolder = z.object({
  research_directory: z
    .string()
    .min(1)
    .describe("The folder that holds article_guideline.md. Prefer an absolute path."),
});
const withConcurrency = inFolder.extend({
  concurrency_limit: z.int().min(1).max(128).optional().describe("How many sources to read at once. Default: 32."),
});

type InFolder = z.infer<typeof inFolder>;

interface Step<Input, Output> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  openWorld?: boolean;
  run(folder: Folder, input: Input, context: Context): Promise<Output>;
}

export type ResearchTools = ReturnType<typeof researchTools>;

export function researchTools(setup: Setup) {
  function step<Input extends InFolder, Output extends Summary>({
    run,
    ...declaration
  }: Step<Input, Output>): Tool<Input, Output & InFolder> {
    return {
      ...declaration,
      effects: "write",
      idempotent: true,
      isLong: true,
      timeoutMs: LONGEST_MS,
      async handle(input, context) {
        const { withFolder } = await import("./folder/hold.ts");
        return withFolder(setup, input.research_directory, context, async (folder) => {
          try {
            const summary = await run(folder, input, context);
            const usage = folder.meter.spent.length > 0 ? folder.meter.usage() : undefined;
            const fallbacks = folder.fallbacks.length > 0 ? folder.fallbacks : undefined;
            return { ...summary, research_directory: folder.path, usage, fallbacks };
          } catch (error) {
            if (error instanceof StateError) folder.fault ??= error;
            if (error instanceof ToolFailure)
              Object.assign(error.output as object, { research_directory: folder.path });
            throw error;
          }
        });
      },
    };
  }

  function reader(name: string, group: "local" | "web" | "github" | "video" | "found", description: string) {
    return step<z.infer<typeof withConcurrency>, Summary>({
      name,
      description: `${description} Returns what was read, and each failure with its reason. Stores the texts in .nova/, and fetches none twice.`,
      input: group === "web" || group === "found" ? withConcurrency : inFolder,
      openWorld: group !== "local",
      run: async (folder, input, context) =>
        (await import("./steps/gather.ts")).gather(folder, group, context, input.concurrency_limit),
    });
  }

  return {
    extract: step({
      name: "extract_guidelines_urls",
      description:
        "Use first, to see what a brief holds. Returns its sections and its references, as github_urls, youtube_videos_urls, other_urls and local_file_paths. Writes the lists to .nova/guidelines_filenames.json.",
      input: inFolder,
      run: async (folder) => (await import("./steps/extract.ts")).extractReferences(folder),
    }),
    local: reader(
      "process_local_files",
      "local",
      "Use to read the files and subfolders that the brief names: text, Markdown, code, HTML, PDF, Office, notebooks.",
    ),
    web: reader("scrape_and_clean_other_urls", "web", "Use to read the brief's web pages and PDFs as clean Markdown."),
    github: reader(
      "process_github_urls",
      "github",
      "Use to read the brief's GitHub links. A folder or repository gives a summary, a tree and its most relevant files.",
    ),
    video: reader(
      "transcribe_youtube_urls",
      "video",
      "Use to get timestamped transcripts of the brief's YouTube videos.",
    ),
    queries: step({
      name: "generate_next_queries",
      description:
        "Use after reading, at the start of each search round. Returns queries, each with its reason, for what all the sources so far leave uncovered, and never one already run. None means that the rounds are over. Changes only caches in .nova/.",
      input: inFolder.extend({ n_queries: z.int().min(1).max(50).default(5).describe("The most queries to return.") }),
      run: async (folder, { n_queries }, context) =>
        (await import("./steps/queries.ts")).nextQueries(folder, n_queries, context),
    }),
    search: step({
      name: "run_perplexity_research",
      description:
        "Use to run search queries, all at once, on the provider that the user chose: Perplexity, Tavily, Exa, SearXNG, arXiv or Wikipedia. Returns the number of results for each, how many are new, and each failure. Stores the results in .nova/, and pays for no query twice.",
      input: inFolder.extend({
        queries: z.array(z.string().max(400)).max(50).describe("The queries, each in plain words."),
      }),
      openWorld: true,
      run: async (folder, { queries }, context) =>
        (await import("./steps/search.ts")).runSearches(folder, queries, context),
    }),
    keep: step({
      name: "select_research_sources_to_keep",
      description:
        "Use after the last search round, to keep the relevant, trustworthy results and drop duplicates. Returns each result with the reason, and records the same in .nova/.",
      input: inFolder,
      run: async (folder, _, context) => (await import("./steps/keep.ts")).keepResults(folder, context),
    }),
    pick: step({
      name: "select_research_sources_to_scrape",
      description:
        "Use after choosing the results to keep, to pick the diverse few that close the most gaps. Returns them with reasons, and records them in .nova/ in place of any earlier picks.",
      input: inFolder.extend({ max_sources: z.int().min(0).max(100).default(5).describe("The most results to pick.") }),
      run: async (folder, { max_sources }, context) =>
        (await import("./steps/pick.ts")).pickResults(folder, max_sources, context),
    }),
    found: reader("scrape_research_urls", "found", "Use after picking search results, to read them in full."),
    write: step({
      name: "create_research_file",
      description:
        "Use last, to write research.md: exact, linked quotes for each section, the gaps, the source list and the full texts. Returns its path and the coverage of each section. A research.md that the user has edited is first saved under a dated name.",
      input: inFolder,
      run: async (folder, _, context) => (await import("./steps/write.ts")).writeReport(folder, context),
    }),
  };
}
