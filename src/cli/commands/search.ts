import { EXIT, interruption } from "../exit.ts";
import { hitsAsText, type QueryFlags, withKnowledge } from "../knowledge.ts";
import { note, print, printJson } from "../output.ts";
import { settingsFrom } from "../settings.ts";

const EXCERPT_CHARACTERS = 400;

export async function run(folder: string, words: string[], flags: QueryFlags): Promise<number> {
  const query = words.join(" ");
  const options = { limit: flags.limit, path: flags.path, signal: interruption() };
  const hits = await withKnowledge(folder, await settingsFrom(flags, { budgetUsd: flags.budget }), (base) =>
    base.search(query, options),
  );
  if (flags.json) printJson(hits);
  else if (hits.length > 0) print(hitsAsText(hits, query, EXCERPT_CHARACTERS));
  else note(`Nothing in ${folder}${flags.path ? ` under --path ${flags.path}` : ""} fits.`);
  return EXIT.done;
}
