// 100,000 sections of real prose from Debian's documentation packages, and queries drawn from them.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";

const PACKAGES = ["linux-doc-6.1", "python3.11-doc", "perl-doc", "git-doc", "postgresql-doc-15", "python-django-doc"];
const CACHE = path.join(import.meta.dirname, "..", "node_modules", ".cache", "debian-docs");
const LEAST_CHARACTERS = 330;
const MOST_CHARACTERS = 1100;
const SECTIONS_IN_A_FILE = 20;

export interface Section {
  title: string;
  text: string;
}

function unpacked(): string {
  const folder = path.join(CACHE, "files");
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  execFileSync("apt-get", ["download", ...PACKAGES], { cwd: CACHE, stdio: "ignore" });
  for (const name of readdirSync(CACHE)) execFileSync("dpkg-deb", ["-x", name, folder], { cwd: CACHE });
  return folder;
}

function* paragraphs(folder: string): Generator<string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const file of files.map(({ parentPath, name }) => path.join(parentPath, name)).sort()) {
    // The other packages' pages repeat their text files.
    const isPage = /(postgresql|django).*\.html$/.test(file);
    if (!isPage && !/\.(txt|pod)$/.test(file)) continue;
    const text = readFileSync(file, "utf8");
    const parts = isPage
      ? (text.match(/<p>.*?<\/p>/gs) ?? []).map((part) => part.replace(/<[^>]*>/g, ""))
      : text.split(/\n\s*\n/);
    for (const part of parts) {
      // Nothing at the start of a line may open a Markdown block, so that each section is one chunk for every engine.
      const line = part
        .replace(/[-=~*^+]{4,}/g, " ")
        .replace(/\s+/g, " ")
        .replace(/^\P{L}+/u, "")
        .trim();
      if (line) yield line.slice(0, MOST_CHARACTERS - LEAST_CHARACTERS);
    }
  }
}

export function sectionsOf(count: number): Section[] {
  const sections: Section[] = [];
  let text = "";
  for (const paragraph of paragraphs(unpacked())) {
    text += text ? `\n\n${paragraph}` : paragraph;
    if (text.length < LEAST_CHARACTERS) continue;
    if (sections.push({ title: (text.match(/\p{L}+/gu) ?? []).slice(0, 4).join(" ").slice(0, 60), text }) === count)
      return sections;
    text = "";
  }
  throw new Error(`The packages hold only ${sections.length} sections.`);
}

export function filesOf(sections: Section[]): Record<string, string> {
  const files: Record<string, string> = {};
  sections.forEach(({ title, text }, at) => {
    const file = Math.floor(at / SECTIONS_IN_A_FILE);
    const name = `part-${Math.floor(file / 50)}/page-${file}.md`;
    files[name] = `${files[name] ?? ""}## ${title}\n\n${text}\n\n`;
  });
  return files;
}

/** Runs of 3 to 12 words from sections all over the corpus. No query is asked twice. */
export function queriesOf(sections: Section[], count: number): string[] {
  return Array.from({ length: count }, (_, at) => {
    const words = sections[(at * 7919 + 13) % sections.length]?.text.match(/[A-Za-z]{2,}/g) ?? [];
    return words.slice(6, 9 + (at % 10)).join(" ");
  }).filter((query) => query.includes(" "));
}
