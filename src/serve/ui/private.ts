// What an export must not carry to other people: where the research lies on disk, and the keys in its addresses.
import { realpathSync } from "node:fs";
import path from "node:path";

const LOGIN = /(?<=^https?:\/\/)[^/?#]+@/i;
const KEY_PARAMETER =
  /(?<=[?&;#])[\w.-]*(?:key|token|secret|passw(?:or)?d|pass|pwd|auth|sig|signature|credential|session(?:id)?|jwt)=[^&;#\s]+|(?<=[?&])code=[^&#\s]+/gi;
const ABSOLUTE_PATH = /(?<=^|[\s"'(])(?:file:\/\/|~|[a-z]:|\\)?(?:[/\\][^/\\:"'\n]+)+[/\\](?=[^/\\\s])/gi;

/** Leaves each path's last name. It is for Nova's own messages: in a source's words, a path may be the subject. */
export function withoutPaths(text: string): string {
  return text.replace(ABSOLUTE_PATH, "…/");
}

/** Takes the folder's path, and the logins and keys that these addresses hold, out of any text. */
export function censorFor(folder: string, addresses: (string | undefined)[]): (text: string) => string {
  const spellings = addresses.flatMap((address = "") =>
    URL.canParse(address) ? [address, new URL(address).href] : [],
  );
  const changes = new Map<string, string>();
  for (const address of spellings) {
    for (const login of address.match(LOGIN) ?? []) changes.set(`//${login}`, "//");
    for (const key of address.match(KEY_PARAMETER) ?? []) changes.set(key, key.replace(/=.*/, "=hidden"));
  }
  for (const place of [realpathSync(folder), folder]) {
    // A folder such as /app or /data is a part of too many other paths and addresses.
    if (path.dirname(place) !== path.parse(place).root) changes.set(place, `…/${path.basename(folder)}`);
  }
  const longestFirst = [...changes].sort(([a], [b]) => b.length - a.length);
  return (text) => longestFirst.reduce((rest, [secret, harmless]) => rest.replaceAll(secret, () => harmless), text);
}
