// `nova research`, its eleven tools, and `nova verify`.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { folderWith } from "../command.ts";
import { type Case, command, served, type Used } from "./measure.ts";
import { type Article, many, oneOf, sentence, sentenceIn } from "./prose.ts";
import { CONFIG, researchFiles, WITH_MODEL, WITH_YT_DLP } from "./world.ts";

/** 40 sources go with a brief of 45 KB. */
const KILOBYTES_FOR_A_SOURCE = 45 / 40;
const READING = [
  "process_local_files",
  "scrape_and_clean_other_urls",
  "process_github_urls",
  "transcribe_youtube_urls",
];
const SELECTING = ["select_research_sources_to_keep", "select_research_sources_to_scrape", "scrape_research_urls"];

function research(folder: string, ...flags: string[]): Promise<Used> {
  return command(["research", folder, "--strict", "--config", CONFIG, ...flags], WITH_YT_DLP);
}

async function byCommand(sources: number): Promise<Record<string, Used>> {
  const { files } = researchFiles(sources, sources * KILOBYTES_FOR_A_SOURCE);
  const folder = folderWith(files);
  return {
    "`research`, three search rounds": await research(folder),
    "`research`, again": await research(folder),
    "`research --no-search`": await research(folderWith(files), "--no-search"),
    "`research --model`": await research(folderWith(files), ...WITH_MODEL),
    "`verify research.md`": await command(["verify", folder]),
    "`verify --bibliography`": await command(["verify", folder, "--bibliography", "bibtex"]),
  };
}

function byTools(sources: number): Promise<Record<string, Used>> {
  const input = { research_directory: folderWith(researchFiles(sources, sources * KILOBYTES_FOR_A_SOURCE).files) };
  const work: Parameters<typeof served<Record<string, Used>>>[1] = async ({ call, during }) => {
    const rows: Record<string, Used> = {};
    let result: Record<string, unknown> = {};
    const time = async (name: string, more = {}): Promise<void> => {
      rows[`Tool \`${name}\``] = await during(async () => {
        result = await call(name, { ...input, ...more });
      });
    };
    for (const name of ["extract_guidelines_urls", ...READING, "generate_next_queries"]) await time(name);
    await time("run_perplexity_research", {
      queries: (result.queries as { query: string }[]).map(({ query }) => query),
    });
    for (const name of [...SELECTING, "create_research_file"]) await time(name);
    return rows;
  };
  return served(["--config", CONFIG], work, WITH_YT_DLP);
}

/** Of ten quotations, one has a word changed and one is made up. */
function draftFrom(articles: Article[], quotations: number): string {
  const paragraphs = many(quotations, (at) => {
    const exact = sentenceIn(oneOf(articles));
    const quoted = at % 10 === 1 ? exact.replace(/ \w+/, " never") : at % 10 === 2 ? sentence() : exact;
    return `${sentence()} ${sentence()} As one source has it, "${quoted}" ${sentence()}`;
  });
  return `# Draft\n\n${paragraphs.join("\n\n")}\n`;
}

async function ofDraft(sources: number): Promise<Record<string, Used>> {
  const { files, articles } = researchFiles(sources, 1);
  const folder = folderWith(files);
  await research(folder, "--no-search");
  const draft = path.join(folder, "draft.md");
  const written = articles.filter((_, at) => at % 10 !== 9);
  writeFileSync(draft, draftFrom(written, 2.5 * sources));
  return { "`verify`, 2.5 quotations a source": await command(["verify", draft], { code: 1 }) };
}

export const RESEARCH: Case[] = [
  { name: "research", unit: "sources", sizes: [10, 40, 400], measure: byCommand },
  { name: "tools", unit: "sources", sizes: [10, 40, 400], measure: byTools },
  { name: "draft", unit: "sources", sizes: [10, 40, 400], measure: ofDraft },
];
