// GitHub's API, raw and archive hosts on one loopback server. Configure its `url` as `services.github.url`.
import { gzipSync } from "node:zlib";
import { Header, Pax } from "tar";
import { type Answer, type Handler, redirect, type Seen, type Site, startSite } from "./site.ts";

export const COMMIT = "0123456789abcdef0123456789abcdef01234567";

/** From a path to its content, or to the target of a symbolic link. */
export type Files = Record<string, string | Uint8Array | { link: string }>;

export interface MockRepository {
  description?: string;
  /** The first is the default branch. */
  branches: Record<string, Files>;
}

/** `repositories` is keyed by `owner/name`. `extra` answers first, and passes by returning undefined. */
export function startGitHub(repositories: Record<string, MockRepository>, extra?: Handler): Promise<Site> {
  return startSite(async (request, response) => {
    const notFound = { status: 404, json: { message: "Not Found" } };
    return (await extra?.(request, response)) ?? answer(repositories, request) ?? notFound;
  });
}

function answer(repositories: Record<string, MockRepository>, { path }: Seen): Answer | undefined {
  const [, api, name = "", rest = ""] = /^(\/repos)?\/([^/]+\/[^/]+)\/?(.*)$/.exec(path) ?? [];
  const repository = repositories[name.toLowerCase()] ?? repositories[name];
  if (!repository) return undefined;
  const [main = "main"] = Object.keys(repository.branches);
  const branches: Record<string, Files | undefined> = { ...repository.branches, HEAD: repository.branches[main] };

  if (api && rest === "") {
    return {
      json: { default_branch: main, description: repository.description ?? null, pushed_at: "2026-03-09T10:00:00Z" },
    };
  }
  if (api && rest.startsWith("tarball/")) return redirect(`/${name}/tar.gz/${rest.slice("tarball/".length)}`);
  if (api && rest.startsWith("git/trees/")) {
    const [ref = "", folder] = rest.slice("git/trees/".length).split(":");
    return treeOf(branches[ref] ?? {}, folder ? `${folder}/` : "");
  }
  if (api) return undefined;
  if (rest.startsWith("tar.gz/")) {
    const files = branches[rest.slice("tar.gz/".length)];
    return files && { type: "application/x-gzip", body: tarball(files), headers: { etag: `"${COMMIT}"` } };
  }
  const ref = Object.keys(branches).find((branch) => rest.startsWith(`${branch}/`)) ?? "";
  const body = branches[ref]?.[rest.slice(ref.length + 1)];
  return typeof body === "string" || body instanceof Uint8Array
    ? { type: "text/plain; charset=utf-8", body }
    : undefined;
}

function treeOf(files: Files, prefix: string): Answer | undefined {
  const tree = Object.entries(files)
    .filter(([path]) => path.startsWith(prefix))
    .map(([path, content]) => {
      const isLink = typeof content === "object" && "link" in content;
      const size = isLink ? content.link.length : Buffer.byteLength(content);
      return { path: path.slice(prefix.length), type: "blob", mode: isLink ? "120000" : "100644", size };
    });
  return tree.length > 0 ? { json: { sha: COMMIT, truncated: false, tree } } : undefined;
}

/** As `git archive` writes it: the commit in a global header, and everything in one folder. */
export function tarball(files: Files): Buffer {
  const blocks: Uint8Array[] = [new Pax({ comment: COMMIT }, true).encode()];
  for (const [name, content] of Object.entries(files)) {
    const path = `repository-main/${name}`;
    const isLink = typeof content === "object" && "link" in content;
    const bytes = Buffer.from(isLink ? "" : content);
    const type = isLink ? "SymbolicLink" : "File";
    const header = new Header({ path, type, size: bytes.length, mode: 0o644, linkpath: isLink ? content.link : "" });
    if (header.encode()) blocks.push(new Pax({ path }).encode());
    blocks.push(header.block as Buffer, bytes, Buffer.alloc(-bytes.length & 511));
  }
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}
