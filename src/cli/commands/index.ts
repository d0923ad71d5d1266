import { count } from "../../core/text.ts";
import { EXIT, interruption } from "../exit.ts";
import { type FolderFlags, noting, withKnowledge } from "../knowledge.ts";
import { print, printJson } from "../output.ts";
import { settingsFrom } from "../settings.ts";

export async function run(folder: string, flags: FolderFlags): Promise<number> {
  const { progress } = noting();
  const report = await withKnowledge(
    folder,
    await settingsFrom(flags, { budgetUsd: flags.budget }),
    (base) => base.index(interruption()),
    {
      progress,
    },
  );
  if (flags.json) {
    printJson(report);
    return EXIT.done;
  }
  const { files, chunks, read, removed, failed, partial, skipped, embeddingModel } = report;
  const changes = read + removed > 0 ? `${read} read, ${removed} removed` : "nothing has changed";
  print(
    `${count(chunks, "chunk")} from ${count(files, "file")} (${changes})${embeddingModel ? `, embedded by ${embeddingModel}` : ""}.`,
  );
  for (const { path, reason } of failed) print(`  failed   ${path}: ${reason}`);
  for (const { path, reason } of partial) print(`  in part  ${path}: ${reason}`);
  for (const { path, reason } of skipped) print(`  left out ${path}: ${reason}`);
  return EXIT.done;
}
