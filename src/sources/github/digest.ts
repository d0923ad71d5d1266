import { setImmediate as yieldTurn } from "node:timers/promises";
import { NovaError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { convert } from "../convert.ts";
import type { Content } from "../document.ts";
import { isPrivatePath } from "../private-files.ts";
import { cleanLine, escapeInline, escapeParagraph, fence, isoDateOf, metadata } from "../readers/markup.ts";
import { compose, type Part } from "./compose.ts";
import { fullName, linesUrl, type Repository } from "./link.ts";
import { type File, isPointer, type Relevance, ranked, type Snapshot, within } from "./snapshot.ts";

/** About 75,000 tokens of contents, of which one file may take half. */
const BUDGET_CHARACTERS = 300_000;
const MAX_TREE_LINES = 400;

export interface Subject {
  repository: Repository;
  ref: string;
  folder: string;
  description?: string | null;
  pushedAt?: string | null;
}

type Text = { path: string; text: string; content: Content };

/** A repository or a folder of one as a single document: a summary, the tree, and the best files that fit. */
export async function digest(
  subject: Subject,
  snapshot: Snapshot,
  { relevance, signal }: { relevance?: Relevance; signal?: AbortSignal },
): Promise<Content> {
  const { repository, ref, folder } = subject;
  const files = snapshot.files.filter(({ path }) => !isPrivatePath(path));
  if (files.length === 0) throw new NovaError("it holds only dotfiles and key files, which are never read.");
  const chosen = withinBudget(ranked(await textsOf(files, signal), folder, relevance));

  const title = [fullName(repository), folder].filter(Boolean).join("/");
  const at = [cleanLine(ref), snapshot.commit?.slice(0, 12)].filter(Boolean).join(", commit ");
  const summary = [
    escapeParagraph(cleanLine(subject.description ?? "")),
    `At ${escapeInline(at)}: ${count(files.length, "file")}, of which this document holds ${chosen.length}.`,
    "## Tree",
    fence(tree(files.map(({ path }) => within(folder, path)))),
  ];

  const partOf = ({ path, content }: Text): Part => {
    const url = linesUrl(repository, `${snapshot.commit ?? ref}/${path}`);
    return { ...content, heading: path, place: { file: cleanLine(path), url } };
  };
  return {
    kind: "repository",
    ...compose([{ heading: title, markdown: summary.filter(Boolean).join("\n\n") }, ...chosen.map(partOf)]),
    ...metadata({ title, author: repository.owner, date: isoDateOf(subject.pushedAt ?? undefined) }),
  };
}

/** A file that cannot be converted stays in the tree, and fails nothing. */
async function textsOf(files: File[], signal?: AbortSignal): Promise<Text[]> {
  const texts: Text[] = [];
  for (const { path, bytes } of files) {
    if (!bytes || isPointer(bytes)) continue;
    try {
      const content = await convert({ bytes, name: path }, signal);
      texts.push({ path, text: content.markdown, content });
    } catch (error) {
      if (!(error instanceof NovaError)) throw error;
    }
    if (texts.length % 100 === 0) await yieldTurn();
  }
  return texts;
}

function withinBudget(texts: Text[]): Text[] {
  let left = BUDGET_CHARACTERS;
  const cap = texts.length > 1 ? BUDGET_CHARACTERS / 2 : BUDGET_CHARACTERS;
  return texts.filter(({ path, text }) => {
    const size = path.length + text.length;
    if (size > Math.min(left, cap)) return false;
    left -= size;
    return true;
  });
}

/** The paths as an indented list, as deep as fits. A folder that is not opened shows how many files it holds. */
function tree(paths: string[]): string {
  const split = paths.toSorted().map((path) => path.split("/"));
  const deepest = split.reduce((most, names) => Math.max(most, names.length), 1);
  let lines = treeLines(split, 1);
  for (let depth = 2; depth <= deepest; depth++) {
    const deeper = treeLines(split, depth);
    if (deeper.length > MAX_TREE_LINES) break;
    lines = deeper;
  }
  const more = lines.length - MAX_TREE_LINES;
  return [...lines.slice(0, MAX_TREE_LINES), ...(more > 0 ? [`and ${more} more`] : [])].join("\n");
}

function treeLines(paths: string[][], depth: number): string[] {
  const beneath = new Map<string, string[][]>();
  for (const [name = "", ...rest] of paths) {
    const children = beneath.getOrInsert(name, []);
    if (rest.length > 0) children.push(rest);
  }
  return [...beneath].flatMap(([name, children]) => {
    if (children.length === 0) return cleanLine(name);
    if (depth === 1) return `${cleanLine(name)}/ (${count(children.length, "file")})`;
    return [`${cleanLine(name)}/`, ...treeLines(children, depth - 1).map((line) => `  ${line}`)];
  });
}
