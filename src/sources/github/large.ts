import * as z from "zod";
import { NovaError } from "../../core/errors.ts";
import type { Client } from "../net/client.ts";
import { serviceFailure } from "../net/service.ts";
import { ask, bodyOf } from "./api.ts";
import type { Subject } from "./digest.ts";
import { escapePath, fullName } from "./link.ts";
import { type File, isWorthReading, type Relevance, ranked, type Snapshot } from "./snapshot.ts";

const MAX_FETCHED_FILES = 40;
const LINK_MODE = "120000";

const Tree = z.object({
  truncated: z.boolean(),
  tree: z.array(z.object({ path: z.string(), type: z.string(), mode: z.string(), size: z.number().default(0) })),
});

/** For a repository whose archive is too large: lists the folder, and fetches the files whose paths promise most. */
export async function sample(
  client: Client,
  { repository, ref, folder }: Subject,
  { relevance, signal }: { relevance?: Relevance; signal?: AbortSignal },
): Promise<Snapshot> {
  const name = fullName(repository);
  const path = `/repos/${name}/git/trees/${encodeURIComponent(folder ? `${ref}:${folder}` : ref)}`;
  const listing = bodyOf(client, await ask(client, "api", { path, query: { recursive: 1 }, signal }), Tree, "folder");
  if (listing.truncated) throw new NovaError("it has more files than GitHub will list. Link to a folder in it.");

  const files: File[] = listing.tree
    .filter(({ type, mode }) => type === "blob" && mode !== LINK_MODE)
    .map(({ path, size }) => ({ path: folder ? `${folder}/${path}` : path, size }));
  const readable = files.filter((file) => isWorthReading(file, folder));
  const fetchBytes = async (file: File): Promise<void> => {
    const reply = await ask(client, "raw", { path: `/${name}/${escapePath(`${ref}/${file.path}`)}`, signal });
    if (reply.status !== 200) throw serviceFailure(client, "github", reply);
    file.bytes = reply.bytes;
  };
  await Promise.all(ranked(readable, folder, relevance).slice(0, MAX_FETCHED_FILES).map(fetchBytes));
  return { files };
}
