import { UsageError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { Gate, type Result } from "../../host/gate.ts";
import { findBrief } from "../../research/brief/brief.ts";
import { resolveFolder } from "../../research/folder/hold.ts";
import { folderForQuestion, isQuestion } from "../../research/question.ts";
import { providerOf } from "../../research/setup.ts";
import { type Research, workflow } from "../../research/workflow.ts";
import { EXIT } from "../exit.ts";
import { settleModel, usageTable } from "../models.ts";
import { note, print, printJson } from "../output.ts";
import { researchOrigin, researchSetup, type SetupFlags } from "../research-setup.ts";
import { drive, reportUnfinished } from "../run.ts";

export interface ResearchFlags extends SetupFlags {
  rounds?: number;
  strict?: boolean;
  review?: boolean;
  html?: boolean;
}

/** The tools whose closing words are part of the command's own. */
export const isQuiet = (tool: string): boolean => tool === "research" || tool === "create_research_file";

function summaryOf({ sources, sections, file }: Research): string {
  const failed = sources.filter(({ status }) => status === "failed");
  const rows = sections.map(({ title, quotes, gaps }) => {
    const state = [quotes.length > 0 && count(quotes.length, "quote"), gaps.length > 0 && count(gaps.length, "gap")];
    return `  ${state.filter(Boolean).join(", ").padEnd(18)}${title}`;
  });
  const failures = failed.map(({ origin, reason }) => `  failed            ${origin}: ${reason}`);
  return [
    ...rows,
    ...failures,
    `Read ${sources.length - failed.length} of ${count(sources.length, "source")}. Wrote ${file}`,
  ].join("\n");
}

async function exportPage({ folder }: Research): Promise<string> {
  const { file, backup } = await (await import("../../serve/ui/export.ts")).writePage(folder);
  if (backup) note(`The research.html that was there was not as Nova wrote it. It is saved as ${backup}`);
  return file;
}

export async function reportResearch(result: Result, { json, strict, html }: ResearchFlags): Promise<number> {
  if (result.status !== "done") return reportUnfinished(result, json);
  const research = result.output as Research;
  if (research.backup)
    note(`The research.md that was there was not as Nova wrote it. It is saved as ${research.backup}`);
  if (research.usage.calls > 0) note(usageTable(research.usage));
  const page = html ? await exportPage(research) : undefined;
  if (json) printJson({ ...research, html: page });
  else print(summaryOf(research) + (page ? ` and ${page}` : ""));
  const isShort = research.errors.length > 0 || research.sources.some(({ reason }) => reason);
  return (strict && isShort) || research.fallbacks.some(({ needsUser }) => needsUser) ? EXIT.failed : EXIT.done;
}

export async function run(target: string | undefined, given: ResearchFlags): Promise<number> {
  const flags = { ...given };
  const setup = await researchSetup(flags);
  let folder = target ?? ".";
  const isAsked = isQuestion(setup.root, folder);
  if (!isAsked) findBrief(resolveFolder(setup.root, folder));
  await settleModel(setup.settings);
  if (isAsked) {
    if (setup.settings.search === "none")
      throw new UsageError(
        "A question is answered by searching, and search is turned off. Add --search PROVIDER, or name a folder.",
      );
    // Asking a question is a choice to search, so the one provider that needs no key stands in.
    flags.search = setup.settings.search = providerOf(setup.settings) ?? "tavily";
    folder = folderForQuestion(setup.root, folder);
    note(`Searching with ${flags.search}. The brief is in ${folder}`);
  }
  const gate = new Gate([workflow(setup)], setup.settings, researchOrigin(flags));
  try {
    const input = { research_directory: folder, rounds: flags.rounds, review: flags.review };
    return await reportResearch(await drive((caller) => gate.call("research", input, caller), isQuiet), flags);
  } finally {
    gate.close();
  }
}
