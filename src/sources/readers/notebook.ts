import { z } from "zod";
import { messageOf, NovaError } from "../../core/errors.ts";
import type { Content } from "../document.ts";
import { clean, fence, firstHeading, metadata } from "./markup.ts";

const OUTPUT_LINES = 30;
const OUTPUT_CHARACTERS = 3000;

const Text = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(""))]).default("");
const Output = z.object({
  text: Text,
  data: z.object({ "text/markdown": Text, "text/plain": Text }).optional(),
  ename: z.string().optional(),
  evalue: Text,
});
const Cell = z.object({ cell_type: z.string(), source: Text, outputs: z.array(Output).default([]) });
const Notebook = z.object({
  cells: z.array(Cell),
  metadata: z
    .object({
      title: z.string().optional(),
      authors: z.array(z.object({ name: z.string() })).optional(),
      kernelspec: z.object({ language: z.string().optional() }).optional(),
      language_info: z.object({ name: z.string().optional() }).optional(),
    })
    .catch({}),
});

/** A Jupyter notebook: its prose, its code, and the text of its outputs, trimmed. */
export function readNotebook(source: string): Content {
  const { cells, metadata: about } = parse(source);
  const name = about.language_info?.name ?? about.kernelspec?.language ?? "python";
  const language = name.toLowerCase().replace(/[^\w+#-]/g, "");
  const markdown = cells.flatMap((cell) => blocksOf(cell, language)).join("\n\n");
  const author = about.authors?.map(({ name }) => name).join(", ");
  return {
    kind: "code",
    markdown,
    locators: [],
    ...metadata({ title: about.title ?? firstHeading(markdown), author }),
  };
}

function parse(source: string): z.infer<typeof Notebook> {
  try {
    return Notebook.parse(JSON.parse(source));
  } catch (error) {
    const reason =
      error instanceof z.ZodError ? "it is no notebook of format 4" : `its JSON is broken (${messageOf(error)})`;
    throw new NovaError(`${reason}. Open it in Jupyter and save it again.`);
  }
}

function blocksOf({ cell_type: type, source, outputs }: z.infer<typeof Cell>, language: string): string[] {
  const text = withoutBase64(clean(source)).trimEnd();
  if (!text) return [];
  if (type === "markdown") return [text.replace(/!\[([^[\]]*)\]\((?:data|attachment):[^()]*\)/g, "$1")];
  const output = trim(outputs.map(textOf).filter(Boolean).join("\n"));
  return [fence(text, type === "code" ? language : ""), ...(output ? [fence(output, "output")] : [])];
}

function textOf({ text, data, ename, evalue }: z.infer<typeof Output>): string {
  const shown = ename ? `${ename}: ${evalue}` : text || data?.["text/markdown"] || data?.["text/plain"] || "";
  // An image or a widget leaves only a stand-in such as `<Figure size 640x480>`.
  if (data && /^<(?:Figure|IPython|PIL|matplotlib)\b[^\n]*>$/.test(shown)) return "";
  // A progress bar redraws its line after a carriage return: only the last state was ever left on screen.
  const lines = shown.split(/\r?\n/).map((line) => line.trimEnd().split("\r").at(-1));
  return withoutBase64(clean(lines.join("\n"))).trimEnd();
}

function withoutBase64(text: string): string {
  return text.replace(/[A-Za-z0-9+/]+=*/g, (run) => (run.length > 200 && /\d/.test(run) ? "…" : run));
}

function trim(output: string): string {
  const kept = output.slice(0, OUTPUT_CHARACTERS).split("\n", OUTPUT_LINES).join("\n");
  return kept === output ? output : `${kept}\n[${output.length - kept.length} more characters]`;
}
