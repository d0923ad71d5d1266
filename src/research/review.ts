// `--review`: the user edits the queries, and ticks the results to read. With no terminal, that is done in a file.
import { readFileSync } from "node:fs";
import { writeWhole } from "../core/stored.ts";
import { oneLine } from "../core/text.ts";
import type { Checklist, Context } from "../core/tool.ts";
import { normalise } from "../sources/reference.ts";
import type { Folder } from "./folder/folder.ts";
import { linkedInBrief } from "./folder/inventory.ts";
import type { Query } from "./steps/queries.ts";

function fileText({ question, items }: Checklist): string {
  const lines = items.flatMap(({ text, note, ticked }) => [
    "",
    `# ${oneLine(note)}`,
    `[${ticked ? "x" : " "}] ${text}`,
  ]);
  return `# ${question}\n# Lines marked [x] are used. Change, untick, delete or add lines, and save.\n${lines.join("\n")}\n`;
}

/** A line that the user added without a box counts as ticked. */
function tickedLines(text: string): string[] {
  return text
    .split(/\r?\n/)
    .map((line) => line.trim().replace(/^[-*] +/, ""))
    .filter((line) => !/^#|^\[ *\]/.test(line))
    .map((line) => line.replace(/^\[ *\S *\] */, ""))
    .filter(Boolean);
}

/** The lines that the user wants, or nothing if the answer is no. */
async function reviewed(folder: Folder, list: Checklist, context: Context): Promise<string[] | undefined> {
  const { spent, fallbacks } = await context.step("before review", () => {
    writeWhole(list.file, fileText(list));
    return { spent: [...folder.meter.spent], fallbacks: [...folder.fallbacks] };
  });
  // After a pause this is another process, which must count what the first one spent.
  folder.meter.spent = [...spent];
  folder.fallbacks = [...fallbacks];
  const { approved, text } = await context.review(list);
  return context.step("after review", async () => {
    if (!approved || text !== undefined) return approved ? tickedLines(text ?? "") : undefined;
    const { decode } = await import("../sources/readers/decode.ts");
    return tickedLines(await decode({ bytes: readFileSync(list.file), name: list.file }));
  });
}

export async function reviewQueries(folder: Folder, queries: Query[], context: Context): Promise<string[]> {
  const items = queries.map(({ query, reason }) => ({ text: query, note: reason, ticked: true }));
  const list = {
    question: "Which queries should be run?",
    file: folder.stateFile("review-queries.txt"),
    items,
    editable: true,
  };
  return (await reviewed(folder, list, context)) ?? [];
}

/** Records where the user differs from the picks. Those choices hold in later runs too. */
export async function reviewPicks(folder: Folder, context: Context): Promise<void> {
  const items = await context.step("results to review", () => {
    const { picks, verdicts } = folder.searches.state;
    const inBrief = new Set(linkedInBrief(folder).map(({ origin }) => normalise(origin)));
    const titles = new Map(folder.searches.found().map(({ url, title }) => [url, title]));
    const others = verdicts.filter(
      ({ url, kept }) => kept && !inBrief.has(normalise(url)) && !picks.some((pick) => pick.url === url),
    );
    return [...picks, ...others].map(({ url, reason }, at) => ({
      text: url,
      note: `${titles.get(url) ?? url}. ${reason}`,
      ticked: at < picks.length,
    }));
  });
  if (items.length === 0) return;
  const list = {
    question: "Which results should be read in full?",
    file: folder.stateFile("review-sources.txt"),
    items,
    editable: false,
  };
  const lines = await reviewed(folder, list, context);
  await context.step("record choices", () => {
    const urls = [...new Set(lines?.flatMap((line) => line.split(/\s+/, 1)))];
    const changes = [
      ...items.filter(({ text, ticked }) => ticked && !urls.includes(text)).map(({ text }) => [text, false]),
      ...urls.filter((url) => !items.some(({ text, ticked }) => ticked && text === url)).map((url) => [url, true]),
    ];
    const { choices, picks } = folder.searches.state;
    folder.searches.update({
      // A plain no skips the reading this once, and refuses no result for good.
      choices: lines ? { ...choices, ...Object.fromEntries(changes) } : choices,
      picks: urls.map((url) => picks.find((pick) => pick.url === url) ?? { url, reason: "Chosen by the user." }),
    });
  });
}
