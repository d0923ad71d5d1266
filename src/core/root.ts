import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { UsageError } from "./errors.ts";

/** Of a path that need not exist, so that a refusal does not tell whether it does. */
function realPath(given: string): string {
  const parent = path.dirname(given);
  if (existsSync(given)) return realpathSync(given);
  return parent === given ? given : path.join(realPath(parent), path.basename(given));
}

/** Refuses a folder that lies outside the root, once links are followed. */
export function checkUnder(root: string, folder: string): void {
  const relative = path.relative(realPath(root), realPath(folder));
  if (relative.split(path.sep)[0] === ".." || path.isAbsolute(relative))
    throw new UsageError(`${folder}: outside the server's --root. Over HTTP, every folder must lie under it.`);
}
