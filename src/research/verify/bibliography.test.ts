import { expect, test } from "vitest";
import { cslItems } from "./bibliography.ts";

test.each([
  ["Ann Leaf, Bo Kettle", ["Leaf", "Kettle"]],
  ["Ann Leaf, Bo Kettle, and Cy van Pot", ["Leaf", "Kettle", "van Pot"]],
  ["Leaf, Ann; Kettle, Bo", ["Leaf", "Kettle"]],
  ["van Pot, Cy Bo", ["van Pot"]],
  ["Tea and Coffee Institute", ["Tea and Coffee Institute"]],
])("the authors in %s are told apart", (author, families) => {
  const [item] = cslItems([{ origin: "a.md", document: { kind: "text", author, fetchedAt: "2024-03-09" } }]);
  expect(item.author.map((name) => name.family ?? name.literal)).toEqual(families);
});
