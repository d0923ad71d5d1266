import * as z from "zod";
import { NovaError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { convert } from "../convert.ts";
import type { Content } from "../document.ts";
import type { Client } from "../net/client.ts";
import { callService, serviceFailure } from "../net/service.ts";
import { isKeyFile } from "../private-files.ts";
import { clean, cleanLine, fence, isoDateOf, metadata } from "../readers/markup.ts";
import { ask, bodyOf } from "./api.ts";
import { compose, type Part } from "./compose.ts";
import { fullName, type GistLink, type ThreadLink } from "./link.ts";

const PER_PAGE = 100;
const MAX_PAGES = 10;

const text = z.string().nullish();
/** Null for an account that was deleted. */
const User = z.object({ login: z.string() }).nullish();
const Comment = z.object({
  body: text,
  user: User,
  html_url: z.url({ protocol: /^https?$/ }).optional(),
  created_at: text,
  submitted_at: text,
  /** The file that a review's comment is on. */
  path: text,
});
type Comment = z.infer<typeof Comment>;

const Issue = Comment.extend({
  title: z.string(),
  state: z.string(),
  comments: z.number(),
  pull_request: z.object({ merged_at: text }).nullish(),
});
const ChangedFile = z.object({ filename: z.string(), patch: text });
const GistFile = z.object({ filename: z.string(), content: text, truncated: z.boolean().nullish(), raw_url: text });
const Gist = z.object({
  description: text,
  owner: User,
  created_at: text,
  comments: z.number(),
  files: z.record(z.string(), GistFile.nullable()),
});

/** An issue or a pull request with its comments in order of time and, for a pull request, its reviews and changes. */
export async function readThread(client: Client, link: ThreadLink, signal?: AbortSignal): Promise<Content> {
  const name = fullName(link.repository);
  const path = `/repos/${name}/issues/${link.number}`;
  const issue = bodyOf(client, await ask(client, "api", { path, signal }), Issue, "issue or pull request");
  const pull = issue.pull_request && `/repos/${name}/pulls/${link.number}`;
  const lists = [issue.comments > 0 && `${path}/comments`, pull && `${pull}/reviews`, pull && `${pull}/comments`];

  const [comments, changes] = await Promise.all([
    Promise.all(lists.map((list) => (list ? everyPage(client, list, Comment, signal) : []))),
    pull ? everyPage(client, `${pull}/files`, ChangedFile, signal) : [],
  ]);
  const state = issue.pull_request?.merged_at ? "merged" : cleanLine(issue.state);
  const about = `${pull ? "Pull request" : "Issue"} ${link.number} of ${name}, ${state}.`;
  const parts = [
    { heading: issue.title, markdown: `${about}\n\n${clean(issue.body ?? "")}`.trim() },
    ...commentParts(comments.flat(), issue.comments),
    ...changes.flatMap(changePart),
  ];
  return { kind: "page", ...compose(parts), ...described(issue.title, issue.user, issue.created_at) };
}

export async function readGist(client: Client, { id }: GistLink, signal?: AbortSignal): Promise<Content> {
  const gist = bodyOf(client, await ask(client, "api", { path: `/gists/${id}`, signal }), Gist, "gist");
  const files = Object.values(gist.files).flatMap((file) => (file && !isKeyFile(file.filename) ? file : []));
  const parts: Part[] = [];
  for (const file of files) {
    const bytes = await gistBytes(client, file, signal);
    const content = await convert({ bytes, name: file.filename }, signal).catch((error: unknown) => {
      if (files.length === 1 || !(error instanceof NovaError)) throw error;
    });
    // No lines: a gist's page has anchors of another form than a repository's.
    if (content)
      parts.push({ heading: file.filename, markdown: content.markdown, place: { file: cleanLine(file.filename) } });
  }
  if (parts.length === 0) throw new NovaError("the gist holds no file that Nova can read.");

  const comments = gist.comments > 0 ? await everyPage(client, `/gists/${id}/comments`, Comment, signal) : [];
  return {
    kind: "repository",
    ...compose([...parts, ...commentParts(comments, gist.comments)]),
    ...described(gist.description || files[0]?.filename, gist.owner, gist.created_at),
  };
}

/** The API cuts a file at a megabyte, and then says where the whole is. */
async function gistBytes(client: Client, file: z.infer<typeof GistFile>, signal?: AbortSignal): Promise<Buffer> {
  if (!file.truncated || !file.raw_url || !URL.canParse(file.raw_url)) return Buffer.from(file.content ?? "");
  const path = new URL(file.raw_url).pathname;
  const reply = await callService(client, "github", { base: "https://gist.githubusercontent.com", path, signal });
  if (reply.status !== 200) throw serviceFailure(client, "github", reply);
  return reply.bytes;
}

async function everyPage<T>(client: Client, path: string, item: z.ZodType<T>, signal?: AbortSignal): Promise<T[]> {
  const items: T[] = [];
  for (let page = 1; page <= MAX_PAGES; page++) {
    const reply = await ask(client, "api", { path, query: { per_page: PER_PAGE, page }, signal });
    items.push(...bodyOf(client, reply, z.array(item), "list of comments"));
    if (!reply.headers.link?.includes('rel="next"')) break;
  }
  return items;
}

function commentParts(comments: Comment[], total: number): Part[] {
  const timeOf = (comment: Comment): string => comment.created_at ?? comment.submitted_at ?? "";
  const parts: Part[] = comments
    .filter(({ body }) => body?.trim())
    .sort((a, b) => timeOf(a).localeCompare(timeOf(b)))
    .map((comment) => ({
      heading: [comment.user?.login ?? "ghost", isoDateOf(timeOf(comment)), comment.path].filter(Boolean).join(", "),
      markdown: clean(comment.body ?? "").trimEnd(),
      place: { url: comment.html_url },
    }));
  const unread = total - PER_PAGE * MAX_PAGES;
  return unread > 0 ? [...parts, { markdown: `[Not read: ${count(unread, "later comment")}.]` }] : parts;
}

function changePart({ filename, patch }: z.infer<typeof ChangedFile>): Part[] {
  if (!patch || isKeyFile(filename.slice(filename.lastIndexOf("/") + 1))) return [];
  return [{ heading: `Changes to ${filename}`, markdown: fence(clean(patch), "diff") }];
}

function described(title: string | undefined, user: z.infer<typeof User>, time?: string | null): Partial<Content> {
  return metadata({ title, author: user?.login, date: isoDateOf(time ?? undefined) });
}
