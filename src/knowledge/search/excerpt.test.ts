import { expect, test } from "vitest";
import { excerptOf } from "./excerpt.ts";

test("an excerpt ends between words", () => {
  const text = "The refund takes up to 150 days in all, or so they say.";
  expect(excerptOf(text, "refund", 26)).toBe("The refund takes up to…");
  expect(excerptOf(text, "refund", 27)).toBe("The refund takes up to 150…");
});
