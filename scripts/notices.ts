import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Rolldown } from "tsdown";

const PACKAGE_FOLDER = /^(.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+)/;

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying|copyright)/i.test(file));
  const texts = files.map((file) => readFileSync(path.join(folder, file), "utf8").trim());
  return [`== ${name} ${version} (${license ?? "see below"})`, ...texts].join("\n\n");
}

/** Writes the licences of the packages whose code is in the bundle, as those licences ask. `others` are files
 * that were bundled into an asset. */
export function notices(others: Set<string>): Rolldown.Plugin {
  return {
    name: "notices",
    generateBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
      const folders = new Set(
        [...modules, ...others].flatMap((id) => PACKAGE_FOLDER.exec(id.replace(/^\0/, ""))?.[1] ?? []),
      );
      this.emitFile({
        type: "asset",
        fileName: "THIRD-PARTY-NOTICES.txt",
        source: `${[...folders].sort().map(noticeOf).join("\n\n")}\n`,
      });
    },
  };
}
