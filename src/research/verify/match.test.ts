import { expect, test } from "vitest";
import { nearestIn } from "./match.ts";

const PASSAGE =
  "Salt Salt tightens gluten and slows fermentation. The acids slow the digestion of starch, and phytase frees minerals. A loaf is not safe for coeliacs.";

test.each([
  ["Salt loosens gluten and slows fermentation", "Salt [-tightens-]{+loosens+} gluten and slows fermentation"],
  ["a loaf is safe for coeliacs", "a loaf is [-not-] safe for coeliacs"],
  [
    "Salt tightens gluten ... A loaf is safe for coeliacs.",
    "Salt tightens gluten ... A loaf is [-not-] safe for coeliacs",
  ],
  [
    "The acids hasten the digestion [...] frees minerals",
    "The acids [-slow-]{+hasten+} the digestion ... frees minerals",
  ],
])("only the changed words are marked in: %s", (quotation, difference) => {
  expect(nearestIn(quotation, PASSAGE).difference).toBe(difference);
});
