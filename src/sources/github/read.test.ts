import { expect, test } from "vitest";
import { COMMIT, startGitHub, tarball } from "../../../test/support/github.ts";
import { redirect, startSite } from "../../../test/support/site.ts";
import { testSources } from "../../../test/support/sources.ts";

const main = {
  "README.md": "# Kettle\n\nBoils water on demand.\n",
  "src/boil.py": "import time\n\n\ndef boil():\n    return 100\n",
  "docs/guide.md": "---\ntitle: Guide\n---\n\nFill it first.\n",
  "docs-old/guide.md": "An outdated guide.\n",
  "logo.png": new Uint8Array([0x89, 0x50, 0, 0]),
  "package-lock.json": '{ "locked": true }',
  ".env": "PASSWORD=hunter2",
  ".github/notes.md": "hunter2",
  "config/credentials.json": '{ "key": "hunter2" }',
  "link.md": { link: ".env" },
};
const repositories = {
  "acme/kettle": {
    description: "A kettle.",
    branches: { main, "feature/x": { "docs/new page.md": "Now with a whistle.\n", "other.md": "Elsewhere.\n" } },
  },
};
const KETTLE = "https://github.com/acme/kettle";

async function open(repos = repositories, extra = undefined, settings = {}) {
  const github = await startGitHub(repos, extra);
  return { github, sources: testSources({ services: { github: { url: github.url } }, ...settings }) };
}

/** The file and line that a locator gives for some text. */
function placeOf(document, text) {
  const offset = document.markdown.indexOf(text);
  const locator = document.locators.findLast((candidate) => candidate.offset <= offset);
  const lines = document.markdown.slice(locator.offset, offset).split("\n").length - 1;
  return { file: locator.file, url: locator.url, line: locator.line + lines };
}

test("a repository has a summary, a tree and its files, each located by file and line", async () => {
  const { github, sources } = await open();
  const document = await sources.document(KETTLE);

  expect(document).toMatchObject({ kind: "repository", title: "acme/kettle", author: "acme", date: "2026-03-09" });
  expect(document.markdown).toMatch(/^# acme\/kettle\n\nA kettle\.\n[\s\S]*logo\.png[\s\S]*src\/\n {2}boil\.py/);
  expect(document.locators.find(({ file }) => file).file).toBe("README.md");
  const url = `${KETTLE}/blob/${COMMIT}`;
  expect(placeOf(document, "def boil")).toEqual({ file: "src/boil.py", url: `${url}/src/boil.py`, line: 4 });
  expect(placeOf(document, "Fill it")).toEqual({ file: "docs/guide.md", url: `${url}/docs/guide.md?plain=1`, line: 5 });
  expect(github.requests.filter(({ path }) => path.startsWith("/repos/"))).toHaveLength(1);
  expect(github.requests.some(({ headers }) => headers.authorization)).toBe(false);
});

test("dotfiles, key files, links and lock files are not read", async () => {
  const { sources } = await open();
  expect((await sources.document(KETTLE)).markdown).not.toMatch(/hunter2|\.env|link\.md|locked/);
  await expect(sources.read(`${KETTLE}/blob/main/.env`)).rejects.toThrow("key files are never read");
});

test("two links into one repository share a download, and give different documents", async () => {
  const { github, sources } = await open();
  const [whole, docs] = await Promise.all([sources.document(KETTLE), sources.document(`${KETTLE}/tree/main/docs`)]);
  expect(whole.markdown).toContain("def boil");
  expect(docs.markdown).toContain("Fill it first.");
  expect(docs.markdown).not.toMatch(/def boil|outdated/);
  expect(github.requests).toHaveLength(2);
});

test("one reader's abort does not fail another of the same repository", async () => {
  const controller = new AbortController();
  const { sources } = await open(repositories, ({ path }) => {
    if (path.includes("tar.gz")) controller.abort(new Error("stopped"));
  });
  const reads = [sources.read(KETTLE, { signal: controller.signal }), sources.read(`${KETTLE}/tree/main/src`)];
  expect(await Promise.allSettled(reads)).toMatchObject([{ reason: { message: "stopped" } }, { status: "fulfilled" }]);
});

test("a branch with a slash is resolved, for a folder and for a file", async () => {
  const { sources } = await open();
  const folder = await sources.document(`${KETTLE}/tree/feature/x/docs`);
  expect(folder.markdown).toContain("Now with a whistle.");
  expect(folder.markdown).not.toContain("Elsewhere");
  const file = await sources.document(`${KETTLE}/blob/feature/x/docs/new%20page.md`);
  expect(file.markdown).toBe("Now with a whistle.");
});

test.each([
  `${KETTLE}/blob/main/src/boil.py#L4`,
  `${KETTLE}/tree/main/src/boil.py`,
  "https://raw.githubusercontent.com/acme/kettle/refs/heads/main/src/boil.py",
])("%s is one file", async (url) => {
  const { sources } = await open();
  const document = await sources.document(url);
  expect(document).toMatchObject({ kind: "code", origin: url, url: `${KETTLE}/blob/main/src/boil.py` });
  expect(placeOf(document, "def boil")).toEqual({ url: document.url, line: 4 });
});

test.each([
  `https://github.com/acme/none`,
  `${KETTLE}/tree/none/docs`,
  `${KETTLE}/tree/main/none`,
  `${KETTLE}/blob/main/a.py`,
])("%s is missing, or private", async (url) => {
  const { sources } = await open();
  await expect(sources.read(url)).rejects.toThrow(/no such .*404.*GITHUB_TOKEN/);
});

test("a file in Large File Storage is fetched, and its pointer is never taken for it", async () => {
  const files = { "a.txt": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "b.md": "Small." };
  const media = ({ path }) => (path === "/media/a/b/main/a.txt" ? { body: "The text." } : undefined);
  const { sources } = await open({ "a/b": { branches: { main: files } } }, media);
  expect((await sources.document("https://github.com/a/b/blob/main/a.txt")).markdown).toBe("The text.");
  expect((await sources.document("https://github.com/a/b")).markdown).not.toContain("git-lfs");
});

test("contents are chosen by relevance within the budget", async () => {
  const filler = "value = 1\n".repeat(5000);
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`f${n}.py`, filler]));
  const { sources } = await open({ "a/b": { branches: { main: { ...files, "z/z/z.py": `${filler}whistle()` } } } });

  expect((await sources.document("https://github.com/a/b")).markdown).not.toContain("whistle");
  const { markdown } = await sources.document("https://github.com/a/b", {
    relevance: (text) => +text.includes("whistle"),
  });
  expect(markdown).toContain("whistle()");
  expect(markdown.length).toBeLessThan(310_000);
});

test("a fence that one file leaves open does not swallow the next", async () => {
  const { sources } = await open({
    "a/b": { branches: { main: { "README.md": "Run:\n```sh\nmake", "b.md": "Prose." } } },
  });
  const document = await sources.document("https://github.com/a/b");
  expect(document.markdown).toContain("make\n````\n\n# b.md");
  expect(placeOf(document, "make").line).toBe(3);
});

test("when the API's allowance is spent, code is still read, and an issue says so", async () => {
  const reset = String(Math.round(Date.now() / 1000) + 1800);
  const spent = { status: 403, headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset }, json: {} };
  const { sources } = await open(repositories, ({ path }) => (path.startsWith("/repos/") ? spent : undefined));
  expect((await sources.document(KETTLE)).markdown).toContain("def boil");
  await expect(sources.read(`${KETTLE}/issues/1`)).rejects.toThrow(/rate limited.*3[01] minutes.*GITHUB_TOKEN/);
});

test("the token goes to GitHub, and does not follow the archive's redirect", async () => {
  const archives = await startSite({ "/signed": { body: tarball(main) } });
  const elsewhere = ({ path }) => (path.includes("/tarball/") ? redirect(`${archives.url}/signed`) : undefined);
  const settings = { env: { GITHUB_TOKEN: "ghp_secret" }, allowHosts: [archives.host] };
  const { github, sources } = await open(repositories, elsewhere, settings);

  expect((await sources.document(KETTLE)).markdown).toContain("def boil");
  expect(github.requests.map(({ headers }) => headers.authorization)).toEqual([
    "Bearer ghp_secret",
    "Bearer ghp_secret",
  ]);
  expect(archives.requests[0].headers.authorization).toBeUndefined();
});

test("a folder of a repository too large to download is read file by file", async () => {
  const huge = { headers: { "content-length": String(2 ** 30) }, body: "x" };
  const { sources } = await open(repositories, ({ path }) => (path.includes("/tar.gz/main") ? huge : undefined));
  const docs = await sources.document(`${KETTLE}/tree/main/docs`);
  expect(placeOf(docs, "Fill it")).toMatchObject({ file: "docs/guide.md", line: 5 });
  expect((await sources.document(KETTLE)).markdown).not.toMatch(/hunter2|link\.md/);
});

test("an archive that is cut short is a failure, not a smaller repository", async () => {
  const cut = { body: tarball(main).subarray(0, -40) };
  const { sources } = await open(repositories, ({ path }) => (path.includes("/tar.gz/") ? cut : undefined));
  await expect(sources.read(KETTLE)).rejects.toThrow("damaged");
});

test("an unchanged repository is not downloaded again", async () => {
  const { sources } = await open();
  const { validators } = await sources.document(KETTLE);
  expect(await sources.read(KETTLE, { validators })).toBe("unchanged");
});

test("a pull request has every page of comments in order of time, its reviews and its changes", async () => {
  const comment = (body, day) => ({ body, user: { login: "ann" }, created_at: `2026-01-0${day}T00:00:00Z` });
  const answers = {
    "issues/7": {
      ...comment("Adds a lid.", 1),
      title: "Lid",
      state: "closed",
      comments: 2,
      pull_request: { merged_at: "x" },
    },
    "pulls/7/reviews": [{ body: "Second.", user: null, submitted_at: "2026-01-03T00:00:00Z" }, { body: "" }],
    "pulls/7/comments": [{ ...comment("Fourth.", 5), path: "lid.py", html_url: `${KETTLE}/pull/7#discussion_r1` }],
    "pulls/7/files": [{ filename: "lid.py", patch: "+lid = True" }, { filename: "lid.png" }],
  };
  const { sources } = await open(repositories, ({ path, query }) => {
    const json = answers[path.replace("/repos/acme/kettle/", "")];
    if (json) return { json };
    if (query.get("page") === "2") return { json: [comment("Third.", 4)] };
    return { json: [comment("First.\r\n", 2)], headers: { link: '<https://api.github.com/x?page=2>; rel="next"' } };
  });
  const document = await sources.document(`${KETTLE}/pull/7/files`);
  expect(document).toMatchObject({ title: "Lid", author: "ann", date: "2026-01-01" });
  expect(document.markdown).toMatch(/merged.*Adds a lid.*First\.\n.*ghost.*Second.*Third.*Fourth.*\+lid = True/s);
  expect(placeOf(document, "Fourth").url).toBe(`${KETTLE}/pull/7#discussion_r1`);
});

test("a gist has its files, whole, and its comments", async () => {
  const raw_url = "https://gist.githubusercontent.com/ann/abc123/raw/big.txt";
  const files = {
    "a.py": { filename: "a.py", content: "print(1)" },
    "big.txt": { filename: "big.txt", content: "The start", truncated: true, raw_url },
  };
  const answers = {
    "/gists/abc123": { json: { description: "Snippets", owner: { login: "ann" }, comments: 1, files } },
    "/gists/abc123/comments": { json: [{ body: "Thanks.", user: { login: "bo" } }] },
    "/ann/abc123/raw/big.txt": { body: "The start and the end." },
  };
  const { sources } = await open({}, ({ path }) => answers[path]);
  const document = await sources.document("https://gist.github.com/ann/abc123");
  expect(document.title).toBe("Snippets");
  expect(document.markdown).toMatch(/# a\.py\n\n```python\nprint\(1\).*and the end\..*# bo\n\nThanks\./s);
});

test("a secondary rate limit with no header is waited out, and not taken for a bad token", async () => {
  const site = await startSite(() => ({ status: 403, json: { message: "You have exceeded a secondary rate limit." } }));
  const sources = testSources({ services: { github: { url: site.url } } });
  await expect(sources.read(`${KETTLE}/issues/1`, { signal: AbortSignal.timeout(1500) })).rejects.toThrow("timeout");
  expect(site.requests).toHaveLength(1);
});
