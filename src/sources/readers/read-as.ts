import { NovaError } from "../../core/errors.ts";
import type { Content } from "../document.ts";
import { decode } from "./decode.ts";
import { type Format, languageOf } from "./extensions.ts";
import { mediaTypeOf } from "./format.ts";
import type { Input } from "./input.ts";
import { readCode, readText } from "./text.ts";

const READERS: Record<Format, (input: Input) => Promise<Content>> = {
  markdown: async (input) => readText(await decode(input)),
  text: async (input) => readText(await decode(input)),
  code: async (input) => readCode(await decode(input), languageOf(input.name) ?? /\w+$/.exec(mediaTypeOf(input))?.[0]),
  html: async (input) => (await import("../html/read.ts")).readHtml(await decode(input, { isHtml: true }), input.url),
  subtitles: async (input) => (await import("./subtitles.ts")).readSubtitles(await decode(input)),
  notebook: async (input) => (await import("./notebook.ts")).readNotebook(await decode(input)),
  csv: async (input) => (await import("./csv.ts")).readCsv(await decode(input)),
  pdf: async (input) => (await import("./pdf/read.ts")).readPdf(input.bytes),
  office: async (input) => (await import("./office/read.ts")).readOffice(input.bytes),
};

/** Runs a format's reader in this process. */
export async function readAs(format: Format, input: Input): Promise<Content> {
  const content = await READERS[format](input);
  if (!/\S/.test(content.markdown)) throw new NovaError("it has no text.");
  return content;
}
