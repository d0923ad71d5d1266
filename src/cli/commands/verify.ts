import { statSync } from "node:fs";
import path from "node:path";
import { messageOf, UsageError } from "../../core/errors.ts";
import { clip, count, oneLine } from "../../core/text.ts";
import { RESULT_FILE } from "../../research/names.ts";
import { bibtex, cslItems } from "../../research/verify/bibliography.ts";
import { enclosingFolder, storedSources } from "../../research/verify/stored.ts";
import { type LinkCheck, type QuoteCheck, type Verification, verify } from "../../research/verify/verify.ts";
import { readFile } from "../../sources/local.ts";
import { EXIT } from "../exit.ts";
import { print, printJson } from "../output.ts";

interface VerifyFlags {
  sources?: string;
  bibliography?: "bibtex" | "csl-json";
  json?: boolean;
}

function remarkOn(check: QuoteCheck | LinkCheck): string | undefined {
  const quoted = "text" in check ? `"${clip(oneLine(check.text), 120)}"` : "";
  switch (check.status) {
    case "altered":
      return `altered from ${check.source}:\n    ${check.difference}`;
    case "not-found":
      return `not found in any source: ${quoted}`;
    case "misattributed":
      return `from ${check.source}, not from the source that it cites: ${quoted}`;
    case "not-a-source":
      return `not a source that was read: ${check.href}`;
    case "failed":
      return `a source that could not be read: ${check.href}: ${check.reason}`;
    case "snippet":
      return `note: only a search snippet of this page was read: ${check.href}`;
    default:
      return undefined;
  }
}

function report(file: string, { quotes, links, faults }: Verification): string {
  const remarks = [...quotes, ...links]
    .sort((a, b) => a.line - b.line)
    .flatMap((check) => (remarkOn(check) ? `${file}:${check.line}: ${remarkOn(check)}` : []));
  const exact = quotes.filter(({ status }) => status === "exact").length;
  const read = links.filter(({ status }) => status === "read" || status === "snippet").length;
  const totals = `${exact} of ${count(quotes.length, "quotation")} exact; ${read} of ${count(links.length, "link")} to sources that were read.`;
  return [...remarks, `${totals} ${faults > 0 ? count(faults, "fault") : "No faults"}.`].join("\n");
}

/** A draft may be in any format that Nova reads. Markdown and text keep the numbers of their lines. */
async function markdownOf(file: string): Promise<string> {
  try {
    const { markdown, locators } = await readFile(file, file);
    return "\n".repeat((locators[0]?.line ?? 1) - 1) + markdown;
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error)}`);
  }
}

export async function run(given: string, flags: VerifyFlags): Promise<number> {
  const file = statSync(given, { throwIfNoEntry: false })?.isDirectory() ? path.join(given, RESULT_FILE) : given;
  const markdown = await markdownOf(file);
  const folder = path.resolve(flags.sources ?? enclosingFolder(path.dirname(path.resolve(file))) ?? ".");
  const sources = storedSources(folder);
  if (flags.bibliography === "bibtex") print(bibtex(cslItems(sources)));
  if (flags.bibliography === "csl-json") printJson(cslItems(sources));
  if (flags.bibliography) return EXIT.done;

  const result = verify(markdown, path.resolve(file), folder, sources);
  if (flags.json) printJson(result);
  else print(report(file, result));
  return result.faults > 0 ? EXIT.failed : EXIT.done;
}
