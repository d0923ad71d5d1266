// `nova read` and the library's `read`: many sources, and one long source of each format.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { docx, paragraph, xlsx } from "../../test/support/office.ts";
import { lines, pdf } from "../../test/support/pdf.ts";
import { folderWith } from "../command.ts";
import { type Case, command, program, type Used } from "./measure.ts";
import { type Article, article, asCaptions, asHtml, asMarkdown, many } from "./prose.ts";
import { CONFIG, publish } from "./world.ts";

const paragraphsOf = ({ sections }: Article): string[][] => sections.flatMap(({ paragraphs }) => paragraphs);
const rowsOf = (text: Article): string[][] => paragraphsOf(text).flatMap((one) => one.map((s) => s.split(" ", 8)));
const wrapped = (sentences: string[]): string[] => sentences.join(" ").match(/\S.{0,90}(?= |$)/g) ?? [];

const FORMATS: Record<string, (text: Article) => string | Uint8Array> = {
  md: asMarkdown,
  html: asHtml,
  vtt: asCaptions,
  csv: (text) => rowsOf(text).join("\n"),
  ipynb: (text) => JSON.stringify({ cells: paragraphsOf(text).map((source) => ({ cell_type: "code", source })) }),
  docx: (text) => docx(paragraphsOf(text).reduce((body, one) => body + paragraph(one.join(" ")), "")),
  xlsx: (text) => xlsx(rowsOf(text)),
  pdf: ({ sections }) =>
    pdf(sections.map(({ paragraphs }) => paragraphs.map((p, at) => lines(wrapped(p), 72, 90 + 150 * at)))),
};

async function manySources(count: number): Promise<Record<string, Used>> {
  const articles = many(count, () => article());
  const urls = articles.map(publish);
  const folder = folderWith(Object.fromEntries(articles.map((one, at) => [`${at}.html`, asHtml(one)])));
  const each = `for (const url of ${JSON.stringify(urls)}) await nova.read(url, { config: ${JSON.stringify(CONFIG)} });`;
  return {
    "`read URL...`": await command(["read", ...urls]),
    "`read FOLDER --out`": await command(["read", folder, "--out", folderWith({})]),
    "Library `read`": await program(each),
  };
}

async function longSource(pages: number): Promise<Record<string, Used>> {
  const text = article(pages);
  const rows: Record<string, Used> = {};
  for (const [extension, write] of Object.entries(FORMATS)) {
    const file = path.join(folderWith({}), `long.${extension}`);
    writeFileSync(file, write(text));
    rows[`\`read FILE.${extension}\``] = await command(["read", file]);
  }
  return rows;
}

export const READING: Case[] = [
  { name: "read many", unit: "pages", sizes: [1, 40, 400], measure: manySources },
  { name: "read long", unit: "pages of 2 KB", sizes: [1, 100, 1000], measure: longSource },
];
