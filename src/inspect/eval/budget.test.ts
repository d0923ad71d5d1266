import { expect, test } from "vitest";
import { sharedBudget } from "./budget.ts";

test("quick runs cannot spend what a slow one may still spend, and get back what it does not", () => {
  const lend = sharedBudget(2, 2);
  const slow = lend();
  const quick = Array.from({ length: 3 }, () => {
    const { usd, settle } = lend();
    settle(usd);
    return usd;
  });
  expect([slow.usd, ...quick]).toEqual([1, 1, 0, 0]);
  slow.settle(0.5);
  expect(lend().usd).toBe(0.25);
});
