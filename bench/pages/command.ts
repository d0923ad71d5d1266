import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Page } from "./sets.ts";

const NOVA = path.join(import.meta.dirname, "../../dist/nova.js");
/** Makes the command report the CPU time of all its threads as it exits. */
const REPORT_CPU = `data:text/javascript,process.on("exit",()=>{const {user,system}=process.cpuUsage();console.error("cpu",user+system)})`;

/** Reads the pages as saved files, with one `nova read --out`. The time includes starting, decoding and writing. */
export function readWithCommand(pages: Page[]): { outputs: string[]; cpuMs: number } {
  const folder = mkdtempSync(path.join(tmpdir(), "nova-pages-"));
  try {
    // The sets are in UTF-8 whatever their meta tags say, and a byte order mark is how a file says so.
    for (const { name, html } of pages) writeFileSync(path.join(folder, `${name}.html`), `\ufeff${html}`);
    const files = pages.map(({ name }) => `${name}.html`);
    const { stderr } = spawnSync(process.execPath, ["--import", REPORT_CPU, NOVA, "read", "--out", "out", ...files], {
      cwd: folder,
      encoding: "utf8",
      env: { ...process.env, NOVA_HOME: path.join(folder, "home") },
    });
    const outputs = pages
      .map(({ name }) => path.join(folder, "out", `${name}.md`))
      .map((file) => (existsSync(file) ? readFileSync(file, "utf8") : ""));
    const microseconds = [...stderr.matchAll(/^cpu (\d+)$/gm)].at(-1)?.[1];
    return { outputs, cpuMs: Number(microseconds) / 1000 };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
