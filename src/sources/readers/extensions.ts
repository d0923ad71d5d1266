// What a file's name says of it. This module is light: it loads no reader.

function table(entries: Record<string, string>): ReadonlyMap<string, string> {
  return new Map(Object.entries(entries).flatMap(([value, keys]) => keys.split(" ").map((key) => [key, value])));
}

/** From a lower-case extension, without its dot, to the language named on a code fence. */
const LANGUAGES = table({
  astro: "astro",
  bash: "sh bash zsh",
  batch: "bat cmd",
  bibtex: "bib",
  c: "c h",
  clojure: "clj cljs cljc",
  cmake: "cmake",
  cpp: "cpp cc cxx hpp hh hxx",
  csharp: "cs",
  css: "css",
  cuda: "cu cuh",
  dart: "dart",
  diff: "diff patch",
  dockerfile: "dockerfile",
  elixir: "ex exs",
  erlang: "erl hrl",
  fortran: "f90 f95",
  fsharp: "fs fsx",
  go: "go",
  graphql: "graphql gql",
  groovy: "groovy gradle",
  haskell: "hs",
  hcl: "tf hcl",
  ini: "ini cfg conf properties",
  java: "java",
  javascript: "js mjs cjs",
  json: "json jsonl ndjson",
  json5: "json5",
  jsonc: "jsonc",
  jsx: "jsx",
  julia: "jl",
  kotlin: "kt kts",
  latex: "tex sty",
  less: "less",
  lisp: "lisp el",
  lua: "lua",
  makefile: "mk",
  nix: "nix",
  objectivec: "m mm",
  ocaml: "ml mli",
  perl: "pl pm",
  php: "php",
  powershell: "ps1 psm1",
  protobuf: "proto",
  python: "py pyi pyx",
  r: "r",
  ruby: "rb rake",
  rust: "rs",
  scala: "scala",
  scss: "scss",
  solidity: "sol",
  sql: "sql",
  svelte: "svelte",
  swift: "swift",
  toml: "toml",
  tsx: "tsx",
  typescript: "ts mts cts",
  vue: "vue",
  xml: "xml xsd xsl",
  yaml: "yaml yml",
  zig: "zig",
});

const LANGUAGES_BY_NAME = table({
  cmake: "cmakelists.txt",
  dockerfile: "dockerfile containerfile",
  groovy: "jenkinsfile",
  makefile: "makefile gnumakefile",
  ruby: "gemfile rakefile",
});

export type Format = "markdown" | "text" | "code" | "html" | "subtitles" | "notebook" | "csv" | "pdf" | "office";

const FORMATS = table({
  markdown: "md markdown mdx mdown mkd qmd rmd",
  text: "txt text rst adoc asciidoc org",
  html: "html htm xhtml",
  subtitles: "vtt srt",
  notebook: "ipynb",
  csv: "csv tsv",
  pdf: "pdf",
  office: "docx docm doc pptx pptm ppsx ppt xlsx xlsm xls odt ods odp rtf epub",
}) as ReadonlyMap<string, Format>;

const TEXT_NAMES = new Set("readme license licence copying notice changelog contributing authors".split(" "));

function baseNameOf(fileName: string): string {
  return fileName.slice(Math.max(fileName.lastIndexOf("/"), fileName.lastIndexOf("\\")) + 1).toLowerCase();
}

/** In lower case and without its dot; empty where there is none. */
function extensionOf(fileName: string): string {
  const name = baseNameOf(fileName);
  const dot = name.lastIndexOf(".");
  return dot > 0 ? name.slice(dot + 1) : "";
}

/** The fence language of a source file, by its extension or a well-known name such as `Makefile`. */
export function languageOf(fileName: string): string | undefined {
  return LANGUAGES_BY_NAME.get(baseNameOf(fileName)) ?? LANGUAGES.get(extensionOf(fileName));
}

export function formatByName(fileName: string): Format | undefined {
  if (languageOf(fileName)) return "code";
  return TEXT_NAMES.has(baseNameOf(fileName)) ? "text" : FORMATS.get(extensionOf(fileName));
}

/** Whether a name or path is that of a lock file or of minified code, which only programs read. */
export function isGenerated(fileName: string): boolean {
  return /[.-]lock\.(?:json|yaml)$|\.min\.(?:[cm]?js|css)$/.test(fileName);
}

/** Whether a file of this name or path is of a kind that Nova reads. */
export function isReadable(fileName: string): boolean {
  return formatByName(fileName) !== undefined;
}
