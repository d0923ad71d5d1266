import { formatByName } from "../readers/extensions.ts";
import { siteOf, unescaped } from "../reference.ts";

export interface Repository {
  owner: string;
  name: string;
}

/** `rest` is a branch, tag or commit and then a path. Where one ends cannot be told, as a branch may hold slashes. */
export type CodeLink = { type: "file" | "folder"; repository: Repository; rest: string[] };
export type ThreadLink = { type: "thread"; repository: Repository; number: string };
export type GistLink = { type: "gist"; id: string };
export type Link = CodeLink | ThreadLink | GistLink;

/** GitHub's own pages, whose addresses look like a repository's. */
const NO_OWNERS = new Set(
  [
    "about advisories apps collections customer-stories education enterprise events features login marketplace mcp",
    "open-source orgs readme resources search security settings site solutions sponsors stars topics trending",
    "user-attachments users",
  ].flatMap((names) => names.split(" ")),
);

/** What a GitHub address points to, or undefined for one that is read as a plain page, such as a wiki or a release. */
export function parseLink(url: URL): Link | undefined {
  if (!/^https?:$/.test(url.protocol)) return undefined;
  const segments = unescaped(url.pathname).split("/").filter(Boolean);
  if (segments.some((segment) => segment === "." || segment === "..")) return undefined;
  if (siteOf(url) === "gist.github.com") {
    const id = segments.at(-1)?.replace(/\.git$/, "") ?? "";
    const isId = segments.length === 2 ? /^[0-9a-f]+$/ : /^(?:[0-9a-f]{20,}|\d+)$/;
    return segments.length <= 2 && isId.test(id) ? { type: "gist", id } : undefined;
  }

  const [owner = "", name = "", ...tail] = segments;
  if (!/^[\w-]+$/.test(owner) || !/^[\w.-]+$/.test(name) || NO_OWNERS.has(owner.toLowerCase())) return undefined;
  const repository = { owner, name: name.replace(/(?<=\w)\.git$/, "") };
  if (siteOf(url) === "raw.githubusercontent.com") return { type: "file", repository, rest: withoutRefs(tail) };

  const [view = "tree", ...rest] = tail;
  if (view === "tree") return { type: "folder", repository, rest: withoutRefs(rest) };
  if (["blob", "raw", "blame"].includes(view)) return { type: "file", repository, rest: withoutRefs(rest) };
  const [number = ""] = rest;
  if (["issues", "pull"].includes(view) && /^\d+$/.test(number)) return { type: "thread", repository, number };
  return undefined;
}

function withoutRefs(rest: string[]): string[] {
  return rest[0] === "refs" && ["heads", "tags"].includes(rest[1] ?? "") ? rest.slice(2) : rest;
}

export function fullName({ owner, name }: Repository): string {
  return `${owner}/${name}`;
}

/** A slash-separated path, as it is written in an address. */
export function escapePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

export function webUrl(repository: Repository, view: "blob" | "tree", path: string): string {
  return `https://github.com/${fullName(repository)}/${view}/${escapePath(path)}`;
}

/** A file's address, to which `#L12` can be added. GitHub renders prose without its lines, unless asked. */
export function linesUrl(repository: Repository, path: string): string {
  const format = formatByName(path);
  return webUrl(repository, "blob", path) + (format === "markdown" || format === "text" ? "?plain=1" : "");
}
