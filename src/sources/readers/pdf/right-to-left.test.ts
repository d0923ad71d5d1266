import { expect, test } from "vitest";
import { pageOf } from "./page.ts";
import { inWords } from "./right-to-left.ts";

test.each([
  ["forwards", ["עולם", "to", "be", "שלום"]],
  ["backwards", ["םלוע", "to", "be", "םולש"]],
])("Hebrew stored %s is read from the right, and English inside it from the left", (_, texts) => {
  const words = texts.map((text, index) => ({ text, x: 100 + 24 * index, y: 100, width: 20, height: 10 }));
  const item = { text: texts.join(" "), x: 100, y: 100, width: 92, height: 10, words };

  const { lines } = pageOf({ pageNum: 1, width: 612, height: 792, textItems: inWords([item]) });
  expect(lines[0].text).toBe("שלום to be עולם");
});
