import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Rolldown } from "tsdown";

const SCRIPTS = { "app.js": "web/app.tsx", "export.js": "web/export.tsx" };
const FONT = /url\("(@[^"]+\.woff2)"\)/g;

/** Builds the page into `web/` beside the command. The files that go into it are added to `bundled`, for the notices. */
export function web(bundled: Set<string>): Rolldown.Plugin {
  async function script(input: string): Promise<string> {
    const { output } = await Rolldown.build({
      input,
      platform: "browser",
      write: false,
      output: { format: "iife", codeSplitting: false, minify: true, comments: false },
    });
    for (const id of output[0].moduleIds) bundled.add(id);
    return output[0].code;
  }

  /** Fonts go inside it, so that an export is one file. */
  function style(): string {
    const sheets = readdirSync("web/styles").map((name) => readFileSync(`web/styles/${name}`, "utf8"));
    return sheets
      .join("\n")
      .replaceAll("\r", "")
      .replace(FONT, (_, name) => {
        const file = createRequire(import.meta.url).resolve(name);
        bundled.add(file);
        return `url("data:font/woff2;base64,${readFileSync(file, "base64")}")`;
      });
  }

  return {
    name: "web",
    async generateBundle() {
      for (const [name, input] of Object.entries(SCRIPTS))
        this.emitFile({ type: "asset", fileName: `web/${name}`, source: await script(input) });
      this.emitFile({ type: "asset", fileName: "web/style.css", source: style() });
    },
  };
}
