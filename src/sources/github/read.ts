import * as z from "zod";
import { NovaError } from "../../core/errors.ts";
import { convert } from "../convert.ts";
import type { Document, Validators } from "../document.ts";
import { type Client, type Reply, validatorsOf } from "../net/client.ts";
import { TooLargeError } from "../net/failures.ts";
import { jsonOf, serviceFailure } from "../net/service.ts";
import { SharedWork } from "../net/shared-work.ts";
import { isKeyFile } from "../private-files.ts";
import { metadata } from "../readers/markup.ts";
import { stamp } from "../stamp.ts";
import { ask, notFound, tokenOf } from "./api.ts";
import { unpack } from "./archive.ts";
import { digest, type Subject } from "./digest.ts";
import { sample } from "./large.ts";
import { type CodeLink, escapePath, fullName, type Link, linesUrl, type Repository, webUrl } from "./link.ts";
import { isPointer, type Relevance, type Snapshot } from "./snapshot.ts";
import { readGist, readThread } from "./thread.ts";

/** Long enough for the links of one brief to share a download. */
const KEEP_MS = 60_000;
const ARCHIVE_MS = 180_000;
const MAX_REF_SEGMENTS = 6;

const text = z.string().nullish();
const About = z.object({ default_branch: text, description: text, pushed_at: text });
type About = z.infer<typeof About>;

type Options = { signal?: AbortSignal; validators?: Validators; relevance?: Relevance };
type Archive = Reply | "too large";

/** Reads files, folders, repositories, issues, pull requests and gists. */
export class GitHub {
  readonly #about = new SharedWork<About>(KEEP_MS);
  readonly #archives = new SharedWork<Archive>(KEEP_MS);
  readonly #client: Client;

  constructor(client: Client) {
    this.#client = client;
  }

  async read(origin: string, link: Link, options: Options): Promise<Document | "unchanged"> {
    const client = this.#client;
    if (link.type === "gist") {
      return stamp(await readGist(client, link, options.signal), { origin, url: `https://gist.github.com/${link.id}` });
    }
    if (link.type === "thread") {
      return stamp(await readThread(client, link, options.signal), { origin, url: origin.replace(/[?#].*/s, "") });
    }
    // As on GitHub itself, a `blob` address may name a folder, and a `tree` address a file.
    const file = link.type === "file" ? await this.#readFile(origin, link, options) : undefined;
    const document = file ?? (await this.#readFolder(origin, link, options));
    if (!document) throw notFound(client, link.rest.length > 0 ? "branch, folder or file" : "repository");
    return document;
  }

  /** The raw host finds for itself where the branch's name ends. */
  async #readFile(origin: string, link: CodeLink, options: Options): Promise<Document | "unchanged" | undefined> {
    const { signal, validators } = options;
    const name = link.rest.at(-1) ?? "";
    if (isKeyFile(name)) throw new NovaError("key files are never read.");
    const rest = link.rest.join("/");
    const path = `/${fullName(link.repository)}/${escapePath(rest)}`;
    let reply = await ask(this.#client, "raw", { path, validators, signal });
    if (isPointer(reply.bytes)) reply = await ask(this.#client, "media", { path: `/media${path}`, validators, signal });
    if (reply.status === 304) return "unchanged";
    if (reply.status === 404 || reply.status === 400) return undefined;
    if (reply.status !== 200) throw serviceFailure(this.#client, "github", reply);

    const url = webUrl(link.repository, "blob", rest);
    const content = await convert({ bytes: reply.bytes, name, url }, signal);
    const fallback = metadata({ title: `${fullName(link.repository)}: ${name}`, author: link.repository.owner });
    const lines = linesUrl(link.repository, rest);
    const locators = content.locators.map((locator) => (locator.line ? { ...locator, url: lines } : locator));
    return stamp({ ...fallback, ...content, locators }, { origin, url, validators: validatorsOf(reply) });
  }

  async #readFolder(origin: string, link: CodeLink, options: Options): Promise<Document | "unchanged" | undefined> {
    const { repository, rest } = link;
    const key = fullName(repository).toLowerCase();
    const about = await this.#about.get(key, (signal) => this.#describe(repository, signal), options.signal);

    for (const ref of possibleRefs(rest, about.default_branch)) {
      const archive = await this.#archive(repository, ref, options);
      if (archive !== "too large" && archive.status === 404) continue;
      if (archive !== "too large" && archive.status === 304) return "unchanged";

      const folder = rest.join("/").slice(ref.length + 1);
      const subject = { repository, ref, folder, description: about.description, pushedAt: about.pushed_at };
      const snapshot = await this.#snapshot(archive, subject, options);
      if (snapshot.files.length === 0) return undefined;
      if (snapshot.files[0]?.path === folder) return this.#readFile(origin, link, options);
      const url =
        rest.length > 0 ? webUrl(repository, "tree", rest.join("/")) : `https://github.com/${fullName(repository)}`;
      const validators = archive === "too large" ? undefined : validatorsOf(archive);
      return stamp(await digest(subject, snapshot, options), { origin, url, validators });
    }
    return undefined;
  }

  async #snapshot(archive: Archive, subject: Subject, options: Options): Promise<Snapshot> {
    if (archive === "too large") return sample(this.#client, subject, options);
    if (archive.status !== 200) throw serviceFailure(this.#client, "github", archive);
    return unpack(archive.bytes, subject.folder, options.signal).catch((error: unknown) => {
      if (!(error instanceof TooLargeError)) throw error;
      return sample(this.#client, subject, options);
    });
  }

  /** The one API call for a public repository. When the hour's allowance is spent, the files are read without it. */
  async #describe(repository: Repository, signal: AbortSignal): Promise<About> {
    const path = `/repos/${fullName(repository)}`;
    const reply = await ask(this.#client, "api", { path, signal, patient: false }).catch((error: unknown) => {
      if (!(error instanceof NovaError)) throw error;
    });
    if (reply?.status === 404) throw notFound(this.#client, "repository");
    return (reply?.status === 200 && About.safeParse(jsonOf(reply)).data) || {};
  }

  #archive(repository: Repository, ref: string, { signal, validators }: Options): Promise<Archive> {
    const name = fullName(repository);
    const download = async (signal: AbortSignal): Promise<Archive> => {
      const request = { validators, totalMs: ARCHIVE_MS, signal };
      try {
        // Only the API gives a private repository's archive: it redirects to an address that needs no token.
        return tokenOf(this.#client)
          ? await ask(this.#client, "api", { ...request, path: `/repos/${name}/tarball/${escapePath(ref)}` })
          : await ask(this.#client, "archive", { ...request, path: `/${name}/tar.gz/${escapePath(ref)}` });
      } catch (error) {
        if (error instanceof TooLargeError) return "too large";
        throw error;
      }
    };
    return this.#archives.get(JSON.stringify([name.toLowerCase(), ref, validators]), download, signal);
  }
}

/** Shortest first. Git allows no branch `a/b` beside a branch `a`, so the first that exists is the one. */
function possibleRefs(rest: string[], defaultBranch?: string | null): string[] {
  if (rest.length === 0) return [defaultBranch ?? "HEAD"];
  const refs = rest.slice(0, MAX_REF_SEGMENTS).map((_, last) => rest.slice(0, last + 1).join("/"));
  return defaultBranch && refs.includes(defaultBranch) ? [defaultBranch] : refs;
}
