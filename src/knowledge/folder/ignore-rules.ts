import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import ignore, { type Ignore } from "ignore";

export const IGNORE_FILE = ".gitignore";

/** One `.gitignore`. A path in the knowledge folder is seen by it without `within` and with `above` in front. */
interface Layer {
  rules: Ignore;
  within: string;
  above: string;
}

/** Innermost first. */
export type IgnoreRules = Layer[];

function layerOf(folder: string, within: string, above: string): Layer[] {
  try {
    return [
      {
        rules: ignore({ allowRelativePaths: true, ignorecase: process.platform !== "linux" }).add(
          new TextDecoder().decode(readFileSync(path.join(folder, IGNORE_FILE))),
        ),
        within,
        above,
      },
    ];
  } catch {
    // Git, too, goes on without one that it cannot read.
    return [];
  }
}

/** Adds the `.gitignore` of `folder`, which is empty or ends in a slash. */
export function withRulesOf(root: string, folder: string, outer: IgnoreRules): IgnoreRules {
  return [...layerOf(path.join(root, folder), folder, ""), ...outer];
}

/** The rules of the repository around the folder, but for those that leave out the very folder that the user named. */
export function rulesAbove(root: string): IgnoreRules {
  const layers: Layer[] = [];
  let above = "";
  for (let folder = root; !existsSync(path.join(folder, ".git")); folder = path.dirname(folder)) {
    if (folder === path.dirname(folder)) return [];
    above = `${path.basename(folder)}/${above}`;
    layers.push(...layerOf(path.dirname(folder), "", above));
  }
  return layers.filter(({ rules, above }) => !rules.ignores(`${above}any-name`));
}

/** A folder's path ends in a slash. */
export function isIgnored(layers: IgnoreRules, relative: string): boolean {
  for (const { rules, within, above } of layers) {
    const { ignored, unignored } = rules.test(above + relative.slice(within.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
