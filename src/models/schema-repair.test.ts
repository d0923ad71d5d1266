import * as fc from "fast-check";
import { expect, test } from "vitest";
import { legalName, repairSchema } from "./schema-repair.ts";

const object = (properties, more = {}) => ({ type: "object", properties, ...more });

test.each([
  ["openai", { type: "object" }, object({})],
  ["openai", object({ list: { type: "array" } }), object({ list: { type: "array", items: {} } })],
  [
    "google",
    object({ additionalProperties: { type: "string" } }, { additionalProperties: false, required: ["gone"] }),
    object({ additionalProperties: { type: "string" } }, { required: [] }),
  ],
  [
    "anthropic",
    {
      oneOf: [
        object({ kind: { const: 1 }, a: {} }, { required: ["kind", "a"] }),
        object({ kind: { const: 2 } }, { required: ["kind"] }),
      ],
    },
    object({ kind: { anyOf: [{ const: 1 }, { const: 2 }] }, a: {} }, { required: ["kind"] }),
  ],
  [
    "anthropic",
    { $ref: "#/$defs/node", $defs: { node: object({ next: { $ref: "#/$defs/node" } }) } },
    object({ next: {} }),
  ],
  ["anthropic", { type: "string" }, undefined],
])("for %s, %j is repaired", (provider, schema, repaired) => {
  expect(repairSchema(schema, provider).schema).toEqual(repaired);
});

test("a repaired schema needs no more repair, and no input throws", async () => {
  const { schema } = fc.letrec((tie) => ({
    schema: fc.record(
      {
        type: fc.constantFrom("object", "array", "string", ["object", "null"]),
        properties: fc.dictionary(fc.constantFrom("a", "b"), tie("child"), { noNullPrototype: true }),
        required: fc.constantFrom(["a"], ["z"], true),
        items: tie("child"),
        anyOf: fc.array(tie("child"), { maxLength: 2 }),
        $ref: fc.constantFrom("#", "#/properties/a", "#/%"),
      },
      { requiredKeys: [], noNullPrototype: true },
    ),
    child: fc.oneof({ maxDepth: 2 }, fc.constantFrom({}, null, true), tie("schema")),
  }));
  const property = fc.property(schema, fc.constantFrom("google", "openai", "anthropic"), (given, provider) => {
    const repaired = repairSchema(given, provider).schema;
    if (repaired) expect(repairSchema(repaired, provider)).toEqual({ schema: repaired, faults: [] });
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("names are legal, distinct and stable", () => {
  const long = `${"server".repeat(8)}__${"tool".repeat(8)}`;
  const names = ["a.b", "a_b", "a b", "7up", "検索", "探索", `${long}1`, `${long}2`];
  expect(new Set(names.map(legalName)).size).toBe(names.length);
  for (const name of names) expect(legalName(name)).toMatch(/^[a-zA-Z_][\w-]{0,63}$/);
  expect(legalName("a_b")).toBe("a_b");
});
