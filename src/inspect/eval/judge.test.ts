import { expect, test } from "vitest";
import { firstMistake } from "./judge.ts";

const judged = (wanted, answer) => firstMistake({ forbid: [], answer: wanted }, { calls: [], answer })?.kind;

test("an accent matches however it was typed", () => {
  const apart = "café".normalize("NFD");
  expect(judged({ contains: [apart], matches: apart }, "At the Café.")).toBeUndefined();
  expect(judged({ excludes: ["café"] }, apart)).toBe("wrong-answer");
});

test("an empty answer is no number", () => {
  expect([judged({ max: 5 }, ""), judged({ max: 5 }, "0")]).toEqual(["wrong-answer", undefined]);
});
