// Every example of the manual: its programs, its `nova` commands, its configs and its suites.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parseConfig } from "../src/config/file.ts";
import { readSuite } from "../src/inspect/eval/suite.ts";
import { usePostgres } from "./support/cluster.ts";
import { blocksOf, MODULES, PAGES, readersFolder } from "./support/manual.ts";
import { freePort, hasServers } from "./support/postgres.ts";
import { serveHttp } from "./support/serving.ts";
import { workspace } from "./support/workspace.ts";

const postgres = usePostgres();

const commandsOf = (page) => blocksOf(page, "sh").flatMap((block) => block.match(/^nova .*/gm) ?? []);

/** A command that goes on serving is stopped once it is ready. */
async function typed(work, line) {
  const child = spawn("/bin/sh", ["-c", `exec ${line}`], {
    cwd: work.cwd,
    env: work.env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  let said = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => {
      said += text;
      if (!child.killed && /Serving MCP at|Working on|#token=/.test(said)) child.kill();
    });
  const [code] = await once(child, "close");
  return { code, said };
}

/** What a line leaves to its reader, and what would clash on a shared machine. */
async function filledIn(work, line) {
  let filled = line.replace(/\s+#.*/, "").replace(/ --port \d+/, "");
  if (/--transport http|--a2a|^nova ui/.test(filled)) filled += ` --port ${await freePort()}`;
  if (filled.includes("/mcp") && filled.includes("example.com"))
    filled = filled.replace(/https:\S+/, (await serveHttp(work, "files.mjs")).url);
  if (filled.startsWith("nova verify") && !existsSync(path.join(work.cwd, "draft.md"))) {
    await work.nova("research", "my-article", "--model", "none");
    const quotes = work.read("my-article/research.md").match(/^> .*/m)[0];
    work.write({ "draft.md": quotes, "my-article/draft.md": quotes });
  }
  if (!/\bID\b/.test(filled)) return filled;
  const folder = crypto.randomUUID();
  work.write({
    [`${folder}/article_guideline.md`]: `# Ice\n\nRead "notes.md".\n\n## How glaciers carve valleys\n`,
    [`${folder}/notes.md`]: "Snow falls in winter.",
  });
  const paused = await work.nova("research", folder, "--search=tavily", "--review", "--model=none", "--json");
  return filled.replace("ID", JSON.parse(paused.stdout).run);
}

describe.skipIf(process.platform === "win32")("the manual", () => {
  test.each(Object.keys(MODULES).filter((name) => !/^export /m.test(MODULES[name])))(
    "%s runs, and prints what its comments say",
    async (name) => {
      const { work } = await readersFolder();
      const running = work.node(name);
      running.child.stdin.end();
      const { code, stdout, stderr } = await running;
      const promised = [...MODULES[name].matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, line]) => line);
      expect({ code, stderr, lines: stdout.split("\n") }).toEqual({
        code: 0,
        stderr: "",
        lines: expect.arrayContaining(promised),
      });
    },
  );

  test.for(PAGES.filter((page) => commandsOf(page).length > 0))(
    "the commands of %s run",
    { timeout: 120_000 },
    async (page, { skip }) => {
      const needsDatabase = commandsOf(page).some((line) => line.startsWith("nova worker"));
      skip(needsDatabase && !hasServers);
      const { work, here } = await readersFolder();
      if (needsDatabase) work.env.NOVA_DATABASE_URL = await postgres().database();
      for (const line of commandsOf(page)) {
        const { code, said } = await typed(work, here(await filledIn(work, line)));
        // The scripted model fails a suite's tasks, and a review pauses a second time.
        const isAsExpected =
          (code === 1 && / of \d+ passed/.test(said)) || (code === 3 && line.startsWith("nova resume"));
        expect(isAsExpected ? 0 : code, `${line}\n${said}`).toBe(0);
      }
    },
  );
});

test("the manual's configs and suites are valid, and its links lead somewhere", async () => {
  const work = workspace();
  for (const page of PAGES) {
    for (const json of blocksOf(page, "json")) expect(await parseConfig("nova.json", json, "."), page).not.toEqual({});
    for (const yaml of blocksOf(page, "yaml")) {
      work.write({ "suite.yaml": yaml });
      expect(readSuite(path.join(work.cwd, "suite.yaml")).tasks, page).not.toEqual([]);
    }
    const prose = readFileSync(page, "utf8").replace(/^```.*?^```|`[^`\n]*`/gms, "");
    for (const [link, file, anchor] of prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? path.join(path.dirname(page), file) : page;
      expect(existsSync(target), `${page}: ${link}`).toBe(true);
      if (!anchor) continue;
      const headings = readFileSync(target, "utf8")
        .toLowerCase()
        .match(/(?<=^#+ ).*/gm);
      expect(
        headings.map((heading) => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-")),
        `${page}: ${link}`,
      ).toContain(anchor);
    }
  }
});
