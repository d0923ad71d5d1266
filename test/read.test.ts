import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { startGitHub } from "./support/github.ts";
import { page, redirect, startSite } from "./support/site.ts";

const NOVA = fileURLToPath(new URL("../dist/nova.js", import.meta.url));
const TEXT = "A kettle brings a litre of water to the boil in about three minutes, and then switches itself off.";

/** A working folder with these files, and `nova read` in it. */
function workspace(files = {}) {
  const cwd = mkdtempSync(path.join(tmpdir(), "nova-read-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    writeFileSync(path.join(cwd, name), text);
  }
  function read(...args) {
    const env = { NOVA_HOME: path.join(cwd, ".home") };
    const running = promisify(execFile)(process.execPath, [NOVA, "read", ...args], { cwd, env });
    const ended = ({ stdout, stderr }) => ({ code: running.child.exitCode, stdout, stderr });
    return Object.assign(running.then(ended, ended), { child: running.child });
  }
  const texts = (folder) =>
    Object.fromEntries(
      readdirSync(path.join(cwd, folder)).map((name) => [name, readFileSync(path.join(cwd, folder, name), "utf8")]),
    );
  return { cwd, read, texts };
}

test("one source is printed as its Markdown alone, with no escape sequences", async () => {
  const { read } = workspace({ "a.md": "# Tea\r\n\r\nIt is \x1b[31mhot\x1b]0;title\x07.\r\n" });
  const { code, stdout, stderr } = await read("a.md");
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toMatch(/^# Tea\n\nIt is hot\P{Cc}*\n$/u);
});

test("a typed address may be private, and another server that it leads to must be allowed", async () => {
  const other = await startSite({ "/": page("Other", TEXT) });
  const site = await startSite({ "/a": redirect("/b"), "/b": page("Kettles", TEXT), "/out": redirect(other.url) });
  const { read } = workspace();
  expect((await read(`${site.url}/a`)).stdout).toContain(TEXT);
  expect(await read(`${site.url}/out`)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("--allow-host"),
  });
  expect(other.requests).toEqual([]);
  expect((await read(`${site.url}/out`, "--allow-host", other.host)).code).toBe(0);
});

test("one failure stops nothing, and --json lists every source in order", async () => {
  const site = await startSite({ "/slow": { body: page("Kettles", TEXT), delayMs: 100 } });
  const github = await startGitHub({ "a/b": { branches: { main: { "README.md": "Read me." } } } });
  const { read } = workspace({
    "a.py": "x = 1",
    "c.json": JSON.stringify({ services: { github: { url: github.url } } }),
  });
  const sources = [`${site.url}/slow`, `${site.url}/none`, "none.md", "file:///a.py", "a.py", "https://github.com/a/b"];
  const { code, stdout } = await read(...sources, "--json", "--config", "c.json");
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([
    { origin: sources[0], status: "read", title: "Kettles" },
    { origin: sources[1], status: "failed", reason: expect.stringContaining("404") },
    { status: "failed", reason: expect.stringContaining("no such file") },
    { status: "failed", reason: expect.stringContaining("only http") },
    { status: "read", kind: "code" },
    { status: "read", kind: "repository" },
  ]);
});

test("--out numbers clashing names, replaces no file, and adds nothing when repeated", async () => {
  const site = await startSite(({ path }) => ({ type: "text/plain", body: `At ${path}` }));
  const { read, texts } = workspace({
    "a/notes.txt": "First",
    "b/Notes.md": "Second",
    "b/.env": "KEY=1",
    "out/mine.md": "Mine",
    "mine.txt": "New",
  });
  const urls = ["/", "/2401.17464", "/x/notes.txt?v=1", "/..%2F..%2Fup"].map((to) => site.url + to);
  const expected = {
    "notes.md": "First\n",
    "Notes-2.md": "Second\n",
    "notes-3.md": "At /x/notes.txt\n",
    "mine.md": "Mine",
    "mine-2.md": "New\n",
    "127.0.0.1.md": "At /\n",
    "2401.17464.md": "At /2401.17464\n",
    "up.md": "At /../../up\n",
  };
  for (const _run of [1, 2]) {
    expect((await read("a/notes.txt", "b", "mine.txt", ...urls, "--out", "out")).code).toBe(0);
    expect(texts("out")).toEqual(expected);
  }
});

test("hundreds of sources are read without a warning", async () => {
  const site = await startSite(({ path }) => ({ type: "text/plain", body: `At ${path}` }));
  const { read, texts } = workspace();
  const result = await read(...Array.from({ length: 200 }, (_, n) => `${site.url}/${n}`), "--out", "out");
  expect(result).toMatchObject({ code: 0, stderr: "" });
  expect(Object.keys(texts("out"))).toHaveLength(200);
});

test.skipIf(process.platform === "win32")("Ctrl-C ends a read that is waiting", async () => {
  const site = await startSite(() => "handled");
  const reading = workspace().read(site.url);
  await vi.waitFor(() => expect(site.requests).toHaveLength(1), 20_000);
  reading.child.kill("SIGINT");
  expect(await reading).toEqual({ code: 130, stdout: "", stderr: "" });
});

test("the library reads files and allowed addresses, and names the source in an error", async () => {
  const { cwd } = workspace({ "a.md": "Tea." });
  vi.stubEnv("NOVA_HOME", cwd);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { read, NovaError } = await import("../dist/index.js");
  const site = await startSite({ "/": page("Kettles", TEXT) });
  expect((await read(path.join(cwd, "a.md"))).markdown).toBe("Tea.");
  expect((await read(new URL(site.url), { allowHosts: [site.host] })).title).toBe("Kettles");
  await expect(read(site.url)).rejects.toThrow(NovaError);
  await expect(read(site.url)).rejects.toThrow(`${site.url}: refused`);
});
