// `nova research "question"`: tells a question from a mistyped folder, and makes a folder for it.
import { existsSync } from "node:fs";
import path from "node:path";
import { readIfThere, writeWhole } from "../core/stored.ts";
import { slug } from "../core/text.ts";
import { BRIEF_FILE } from "./names.ts";
import { literal } from "./report/inert.ts";

/** A question goes out to a search service, so whatever might be a path is taken for one. */
export function isQuestion(root: string, given: string): boolean {
  const text = given.trim();
  if (existsSync(path.resolve(root, given)) || /^([.~]*|[a-z]:)[/\\]|[/\\]$/i.test(text)) return false;
  // Chinese and Japanese have no spaces to go by.
  if (!/\s/.test(text)) return /[？。]$/.test(text);
  const [first = "", ...rest] = text.split(/[/\\]/);
  if (rest.length === 0 || text.endsWith("?") || text.includes("://")) return true;
  return !existsSync(path.resolve(root, first)) && text.split(/\s+/).length > 3;
}

/** Asked again, a question gets its earlier folder, with whatever the user has added to the brief. */
export function folderForQuestion(root: string, question: string): string {
  const title = `# ${literal(question)}\n`;
  for (let copy = 1; ; copy++) {
    const folder = path.resolve(root, `${slug(question) || "research"}${copy > 1 ? `-${copy}` : ""}`);
    const brief = path.join(folder, BRIEF_FILE);
    if (!existsSync(folder))
      writeWhole(
        brief,
        `${title}\n<!-- Add an outline, links or the names of files here, and run the research again. -->\n`,
      );
    if (existsSync(brief) && readIfThere(brief)?.startsWith(title)) return folder;
  }
}
