// Nova in four tools, for a host with no folder at hand. A run's id stands for its folder, which Nova chooses.
import { existsSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { UsageError } from "../core/errors.ts";
import { storedFile } from "../core/research-files.ts";
import type { ServerDefinition } from "../core/server.ts";
import { readIfThere, readStored, writeWhole } from "../core/stored.ts";
import { sha256, slug } from "../core/text.ts";
import { type Context, type Tool, tool } from "../core/tool.ts";
import { insideOf } from "../host/context.ts";
import { DEFAULT_HITS } from "../knowledge/limits.ts";
import { FINDINGS, FINDINGS_FILE } from "./findings.ts";
import { BRIEF_FILE, STATE_FOLDER } from "./names.ts";
import { providerOf, type Setup } from "./setup.ts";
import { DEFAULT_ROUNDS } from "./stages.ts";
import { LONGEST_MS } from "./tools.ts";

const PAGE_CHARACTERS = 20_000;

const request = z
  .object({
    question: z
      .string()
      .trim()
      .max(400)
      .optional()
      .describe("One question, in plain words. It is sent to a search service."),
    brief: z
      .string()
      .trim()
      .optional()
      .describe("Instead of a question: Markdown, with a heading for each section, its points, and links to read."),
  })
  .refine(({ question, brief }) => Boolean(question) !== Boolean(brief), "give either a question or a brief.");
const ofRun = z.object({ run: z.string().min(1).describe("The run id that research gave.") });

type Request = z.infer<typeof request>;

/** The same request from the same caller gets the same folder, so nothing is fetched or paid for twice. */
function folderFor({ root }: Setup, { question, brief }: Request, caller?: string): string {
  const text = question || brief || "";
  const name = slug(text.split("\n", 1)[0] ?? "", 40) || "research";
  return path.join(root, `${name}-${sha256(JSON.stringify([caller, text])).slice(0, 12)}`);
}

async function research(setup: Setup, { question, brief = "" }: Request, context: Context): Promise<object> {
  const [{ workflow }, { literal }] = await Promise.all([import("./workflow.ts"), import("./report/inert.ts")]);
  const { settings } = setup;
  if (question && settings.search === "none")
    throw new UsageError(
      "A question is answered by searching, and this server has search turned off. Give a brief with links.",
    );
  // As with `nova research "question"`, asking is a choice to search, so the provider that needs no key stands in.
  const search = question ? (providerOf(settings) ?? "tavily") : settings.search;
  const folder = folderFor(setup, { question, brief }, context.caller);
  const file = path.join(folder, BRIEF_FILE);
  if (!existsSync(file)) writeWhole(file, question ? `# ${literal(question)}\n` : `${brief}\n`);

  // This tool is the workflow under its own name, so it has passed the gate already.
  const input = { research_directory: folder, rounds: DEFAULT_ROUNDS, review: false };
  const found = await workflow({ ...setup, settings: { ...settings, search } }).handle(input, context);
  const { sections, sources, errors, file: report } = found;
  return { status: "done", run: insideOf(context).journal.id, sections, sources, errors, file: report };
}

async function finished(setup: Setup, id: string, context: Context) {
  const run = await (await insideOf(context).log()).get(id);
  const given = request.safeParse(run?.input);
  if (run?.tool !== "research" || run.owner !== context.caller || !given.success)
    throw new UsageError("You have no such run. Start one with research.");
  const folder = folderFor(setup, given.data, context.caller);
  const findings = readStored(path.join(folder, STATE_FOLDER, FINDINGS_FILE), FINDINGS);
  if (!findings) throw new UsageError("That run has no sources yet. See where it stands with follow_research.");
  return { folder, sources: findings.sources.filter(({ status }) => status === "read") };
}

export function compactServer(setup: Setup): ServerDefinition {
  const start: Tool = {
    ...tool({
      name: "research",
      description:
        "Use to research a question or a brief. Returns a run id and, for each section, exact quotes with their sources, and the gaps. If the status is `running`, pass the id to follow_research. Searches and reads the web, and stores what it reads.",
      input: request,
      openWorld: true,
      timeoutMs: 6 * LONGEST_MS,
      run: (given, context) => research(setup, given, context),
    }),
    inner: {},
    followedBy: "follow_research",
  };
  const follow = tool({
    name: "follow_research",
    description: "Use while a research run is `running`. Waits a while, and returns its result or how far it has come.",
    input: ofRun,
    effects: "read",
    run: (given) => given,
  });
  const search = tool({
    name: "search_sources",
    description:
      "Use after a research run, to look for more in what it read. Returns the best passages, each with its source's id and address. Changes nothing.",
    input: ofRun.extend({
      query: z.string().describe('A question, some words, or a "phrase in quotes".'),
      limit: z.int().min(1).max(50).default(DEFAULT_HITS).describe("The most passages."),
    }),
    effects: "read",
    timeoutMs: LONGEST_MS,
    async run({ run, query, limit }, context) {
      const { folder, sources } = await finished(setup, run, context);
      const { KnowledgeBase } = await import("../knowledge/knowledge-base.ts");
      const base = new KnowledgeBase(folder, setup.settings);
      const found = await base.search(query, { limit, signal: context.signal }).finally(() => base.close());
      const hits = found.map(({ path: file, heading, text }) => {
        const source = sources.find(({ id, origin }) => storedFile(id) === file || origin === file);
        return { source: source?.id, origin: source?.origin, heading, text };
      });
      return { hits };
    },
  });
  const read = tool({
    name: "read_source",
    description:
      "Use to read one of a research run's sources in full. Returns a page of its Markdown and, if there is more, `next`. Changes nothing.",
    input: ofRun.extend({
      source: z.string().describe("The source's id, from research or search_sources."),
      offset: z.int().min(0).default(0).describe("Where to start: the `next` of the page before."),
    }),
    effects: "read",
    async run({ run, source, offset }, context) {
      const { folder, sources } = await finished(setup, run, context);
      const { origin } = sources.find(({ id }) => id === source) ?? {};
      const text = origin && readIfThere(path.join(folder, storedFile(source)));
      if (!text) throw new UsageError(`That run read no source ${source}. Get an id from search_sources.`);
      // A page does not end in the middle of a character.
      const page = text.slice(offset, offset + PAGE_CHARACTERS).replace(/[\uD800-\uDBFF]$/, "");
      return { origin, text: page, next: offset + page.length < text.length ? offset + page.length : undefined };
    },
  });
  return {
    name: "nova",
    instructions:
      "Researches a question or a brief, and gives exact quotes with their sources. Quote them as they are, and say what the gaps are.",
    tools: [start, follow, search, read],
    resources: [],
    prompts: [],
  };
}
