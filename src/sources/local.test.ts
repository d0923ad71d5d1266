import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sha256 } from "../core/text.ts";
import { listFiles, readFile } from "./local.ts";
import { isPrivatePath } from "./private-files.ts";

/** A root with these files and links, beside a file `outside.md`. */
function folder(files, links = {}) {
  const parent = mkdtempSync(path.join(tmpdir(), "nova-local-"));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  const root = path.join(parent, "root");
  for (const file of ["../outside.md", ...files]) {
    mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileSync(path.join(root, file), `Text of ${file}`);
  }
  for (const [link, target] of Object.entries(links)) symlinkSync(target, path.join(root, link));
  return root;
}

test("a folder means its readable files, sorted, and says which it refuses", async () => {
  const hidden = ["n/.git/a.md", "n/.env", "n/photo.jpg", "n/node_modules/a.js", "n/~$plan.docx"];
  const links = { "n/out.md": "../../outside.md", "n/loop": ".", "n/again.md": "b.md", "n/gone.md": "none" };
  const root = folder(["n/b.md", "n/a/z.py", "n/server.key", "other.md", ...hidden], links);
  const { files, refused } = await listFiles(root, "n/");
  expect(files).toEqual(["n/a/z.py", "n/b.md"]);
  expect(refused).toEqual([
    { path: "n/server.key", reason: expect.stringContaining("key files") },
    { path: "n/gone.md", reason: expect.stringContaining("no such file") },
    { path: "n/out.md", reason: expect.stringContaining("outside") },
  ]);
});

test.each([
  ["../outside.md", /outside/],
  ["a\\..\\..\\outside.md", /outside/],
  ["/notes/a.md", /absolute/],
  ["C:\\notes\\a.md", /absolute/],
  ["out.md", /link that leads outside/],
  ["up/outside.md", /link that leads outside/],
  [".env", /dotfiles/],
  ["plain.md", /dotfiles/],
  ["id_rsa", /key files/],
  ["none.md", /no such file/],
  ["id_rsa.md/a.md", /no such file/],
])("%s is refused", async (reference, reason) => {
  const root = folder([".env", "id_rsa"], { "out.md": "../outside.md", up: "..", "plain.md": ".env" });
  await expect(listFiles(root, reference)).rejects.toThrow(reason);
});

test("a name is found with backslashes, in other letter case and in either Unicode form", async () => {
  const name = "Notes/Résumé.md".normalize("NFD");
  expect((await listFiles(folder([name]), ".\\notes\\résumé.MD".normalize("NFC"))).files).toEqual([name]);
});

test.runIf(process.platform === "linux")("letter case matters where two names differ only in it", async () => {
  const root = folder(["a.md", "A.md"]);
  expect((await listFiles(root, "A.md")).files).toEqual(["A.md"]);
  await expect(listFiles(root, "a.MD")).rejects.toThrow("could mean");
});

test("key files are told from writing about keys", () => {
  const keys = ["a/tls.PEM", "prod.env", "client_secret_1.json", "secrets.yaml", "a/.ssh/config", "id_ed25519"];
  expect(keys.filter(isPrivatePath)).toEqual(keys);
  expect(["secrets.md", "src/token.py", "keys/index.ts", "./a.md", "tokens.json"].filter(isPrivatePath)).toEqual([]);
});

test("a file becomes a Document, within a size limit", async () => {
  const file = path.join(folder(["a.md"]), "a.md");
  expect(await readFile(file, "a.md")).toMatchObject({ origin: "a.md", hash: sha256("Text of a.md") });
  await expect(readFile(file, "a.md", AbortSignal.abort(new Error("stopped")))).rejects.toThrow("stopped");
  truncateSync(file, 201 * 2 ** 20);
  await expect(readFile(file, "a.md")).rejects.toThrow("limit of 200 MB");
});
