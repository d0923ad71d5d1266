import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { workspace } from "../../test/support/workspace.ts";
import { writeWhole } from "./stored.ts";

test.skipIf(process.platform === "win32")("a file keeps its mode and the link to it, and a secret is private", () => {
  const { cwd, read } = workspace({ real: "old" });
  const [real, link] = ["real", "link"].map((name) => path.join(cwd, name));
  fs.chmodSync(real, 0o666);
  fs.symlinkSync(real, link);
  writeWhole(link, "new", { durable: true });
  expect([read("real"), fs.statSync(real).mode & 0o777]).toEqual(["new", 0o666]);
  writeWhole(real, "key", { secret: true });
  expect([read("link"), fs.statSync(real).mode & 0o777, fs.readdirSync(cwd).length]).toEqual(["key", 0o600, 2]);
});
