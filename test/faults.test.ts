// The research side on a disk that refuses writes, and with state that is damaged or too new.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { research, TEA } from "./support/research.ts";
import { startSearch } from "./support/search.ts";
import { NOVA, workspace } from "./support/workspace.ts";

const LONG = "The leaves wither on racks in the sun.\n\n".repeat(50_000);

/** A limit on the size of files cuts a write short, just as a full disk does. */
function cramped({ cwd, env }, command) {
  const script = `ulimit -f 1000; "${process.execPath}" "${NOVA}" ${command}`;
  return promisify(execFile)("/bin/sh", ["-c", script], { cwd, env }).catch((error) => error);
}

describe.skipIf(process.platform === "win32")("when a write is cut short", () => {
  test("research stops before it pays for a search, and every file stays whole", async () => {
    const search = await startSearch("perplexity", () => []);
    const work = workspace(TEA, { services: { perplexity: { url: search.url } } });
    const { sources } = await research(work);
    const kept = () => ["research.md", sources[0].file].map((file) => work.read(`tea/${file}`));
    const before = kept();
    work.env.PERPLEXITY_API_KEY = "pplx-secret";
    work.write({ "tea/making.md": LONG });
    expect(await cramped(work, "research tea")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/nova: .*making.* cannot be written: .*size of a file\.\n$/),
    });
    expect([kept(), search.queries]).toEqual([before, []]);
    expect(fs.readdirSync(path.join(work.cwd, "tea/.nova/sources"))).toHaveLength(4);
  });

  test("read leaves no half of a file, and says so of its output", async () => {
    const work = workspace({ "long.md": LONG });
    expect((await cramped(work, "read long.md --out out")).code).toBe(1);
    expect(fs.readdirSync(path.join(work.cwd, "out"))).toEqual([]);
    expect(await cramped(work, "read long.md > copy.md")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("the output cannot be written"),
    });
  });

  test("search names the index, and works once there is room", async () => {
    const work = workspace({ "docs/long.md": LONG });
    expect((await cramped(work, "search docs racks")).stderr).toMatch(/\.db cannot be written: .*NOVA_HOME/);
    expect((await work.nova("search", "docs", "racks")).stdout).toContain("wither");
  });
});

test("a home that cannot be made is named", async () => {
  const work = workspace({ "docs/a.md": "Tea.", blocked: "" });
  work.env.NOVA_HOME = path.join(work.cwd, "blocked");
  const { code, stderr } = await work.nova("search", "docs", "tea");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^nova: .*blocked.*\n$/)]);
});

test("a newer Nova's findings are left as they are, and damaged ones are written again", async () => {
  const work = workspace({ ...TEA, "tea/.nova/research.json": '{ "version": 99 }' });
  expect(await work.nova("research", "tea")).toMatchObject({ code: 1, stderr: expect.stringContaining("newer Nova") });
  expect(fs.readdirSync(path.join(work.cwd, "tea/.nova")).sort()).toEqual(["lock", "research.json"]);
  work.write({ "tea/.nova/research.json": '{ "vers' });
  expect((await work.nova("search", "tea", "leaves")).stderr).toContain("damaged. Run nova research");
  await research(work);
  expect((await work.nova("verify", "tea")).code).toBe(0);
});

test("the index of a deleted folder goes when another is indexed", async () => {
  const work = workspace({ "old/a.md": "Tea.", "new/a.md": "Tea.", "drive/docs/a.md": "Tea." });
  for (const folder of ["old", "drive/docs"]) await work.nova("index", folder);
  for (const folder of ["old", "drive"]) fs.rmSync(path.join(work.cwd, folder), { recursive: true });
  await work.nova("search", "new", "tea");
  const kept = fs.readdirSync(path.join(work.env.NOVA_HOME, "cache", "knowledge")).map((name) => name.split("-")[0]);
  expect(new Set(kept)).toEqual(new Set(["docs", "new"]));
});
