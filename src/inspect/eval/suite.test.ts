import { expect, test } from "vitest";
import { workspace } from "../../../test/support/workspace.ts";
import { readSuite } from "./suite.ts";

test("text that looks like a number is kept as it was typed, and an argument stays a number", () => {
  const { cwd } = workspace({
    "suite.yaml": `tasks:
  - name: 007
    prompt: Which version?
    calls: [{ tool: get, args: { name: 5, code: { contains: [1.50, true], matches: 50 } } }]
    answer: 1.10`,
  });
  expect(readSuite(`${cwd}/suite.yaml`).tasks).toMatchObject([
    {
      name: "007",
      calls: [{ args: { name: { equals: 5 }, code: { contains: ["1.50", "true"], matches: "50" } } }],
      answer: { contains: ["1.10"] },
    },
  ]);
});
