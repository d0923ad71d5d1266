// The manual's examples, and a folder in which all that they name exists. Loopback servers stand in for the services.
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { startChatModel, toolNames } from "./chat-model.ts";
import { startSearch } from "./search.ts";
import { startSite } from "./site.ts";
import { NOVA, workspace } from "./workspace.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const pagesIn = (folder: string): string[] =>
  readdirSync(path.join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => (folder === "docs" ? file.endsWith(".md") : file.endsWith("README.md")))
    .map((file) => path.join(folder, file));

export const PAGES = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...pagesIn("docs"), ...pagesIn("examples")];

export function blocksOf(page: string, language: string): string[] {
  const blocks = readFileSync(path.join(ROOT, page), "utf8").matchAll(/^```(\w*)\n(.*?)^```/gms);
  return [...blocks].flatMap(([, kind, code]) => (kind === language ? code : []));
}

/** Each TypeScript block is a file, which its first line names. */
export const MODULES = Object.fromEntries(
  PAGES.flatMap((page) => blocksOf(page, "ts")).map((code) => [/^\/\/ (\S+)/.exec(code)[1], code]),
);

const textOn = (topic: string): string =>
  `${topic} is what this page is about, from its first line to its last. `.repeat(40);
const postOn = (topic: string): string =>
  `<title>A post</title><meta name="citation_title" content="A post"><p>${textOn(topic)}</p>`;
const FILES = `import { server, tool } from "nova-agent";
  export default server({ name: "files", tools: [tool({ name: "read_text_file", description: "Reads.", run: () => "Text." })] });`;

export async function readersFolder() {
  const { config } = await startChatModel((request) => {
    if (toolNames(request).includes("final_answer")) return [["final_answer", { urgent: true }]];
    return JSON.stringify(request.messages).includes("You answer a question") ? '{"answer":[]}' : "Five days.\n";
  });
  // Whatever is searched for is found.
  const site = await startSite(({ query }) => postOn(query.get("q") ?? "A heat pump"));
  const tavily = await startSearch("tavily", (q) => [
    { url: `${site.url}/post?${new URLSearchParams({ q })}`, title: q, snippet: textOn(q) },
  ]);
  const served = (...args: string[]): object => ({ command: "nova", args: ["serve", ...args] });
  const mcpServers = { files: served("files.mjs"), shop: served("support.ts:support", "--name", "support") };
  const services = { tavily: { url: tavily.url }, arxiv: { url: site.url } };
  const here = (text: string): string => text.replaceAll("https://example.com", site.url);
  const work = workspace(
    {
      ...Object.fromEntries(Object.entries(MODULES).map(([name, code]) => [name, here(code)])),
      "package.json": '{ "type": "module" }',
      "files.mjs": FILES,
      "bot.ts": MODULES["support.ts"],
      ".cursor/mcp.json": JSON.stringify({ mcpServers: { files: mcpServers.files } }),
      ".env": "GEMINI_API_KEY=key\nANTHROPIC_API_KEY=key\n",
    },
    { ...config, services, mcpServers, allowHosts: [site.host] },
  );
  const at = (file: string): string => path.join(work.cwd, file);
  const nova = `#!/bin/sh\nNOVA_HOME="${work.env.NOVA_HOME}" exec "${process.execPath}" "${NOVA}"`;
  work.write({ "bin/nova": `${nova} "$@"`, "bin/npx": `${nova} serve files.mjs` });
  for (const program of ["nova", "npx"]) chmodSync(at(`bin/${program}`), 0o755);
  Object.assign(work.env, { PATH: at("bin"), HOME: work.cwd });

  cpSync(path.join(ROOT, "examples"), at("examples"), {
    recursive: true,
    filter: (file) => !/\.nova$|research[^/]*\.md$/.test(file),
  });
  const copies = {
    handbook: "handbook",
    docs: "handbook",
    notes: "handbook",
    "my-article": "tool-use",
    FOLDER: "tool-use",
    "paper.pdf": "tool-use/sources/failure-handling.pdf",
  };
  for (const [name, from] of Object.entries(copies)) cpSync(at(`examples/${from}`), at(name), { recursive: true });
  mkdirSync(at("node_modules"));
  symlinkSync(ROOT, at("node_modules/nova-agent"));
  for (const needed of ["zod"]) symlinkSync(path.join(ROOT, "node_modules", needed), at(`node_modules/${needed}`));
  return { work, here };
}
