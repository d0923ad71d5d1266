import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { commandReference } from "./reference.ts";

test("the command reference is up to date (npm run generate)", () => {
  expect(readFileSync(new URL("../../docs/commands.md", import.meta.url), "utf8")).toBe(commandReference());
});
