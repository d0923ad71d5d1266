import { expect, test } from "vitest";
import { describeIssues, fromJsonSchema } from "./schema.ts";

const draft = (number) => `http://json-schema.org/draft-0${number}/schema#`;
const holding = (a, more) => ({ type: "object", properties: { a }, ...more });
const faults = async (schema, value) =>
  describeIssues((await fromJsonSchema(schema)["~standard"].validate(value)).issues ?? []);

test.each([
  ["draft 6", holding({ type: "number" }, { $schema: draft(6) }), 1, "1"],
  ["draft 4", holding({ maximum: 9, exclusiveMaximum: true }, { $schema: draft(4) }), 8, 9],
  ["no draft in particular", holding({ type: "number" }, { $schema: "http://json-schema.org/schema#" }), 1, "1"],
  ["a part in another draft", holding({ $schema: draft(7), type: "number" }), 1, "1"],
  ["a property named $schema", holding({ properties: { $schema: { type: "string" } } }), {}, { $schema: 1 }],
  ["a pattern that Unicode mode forbids", holding({ pattern: "^[\\w-.]+\\_$" }), "a-b_", "a b_"],
  ["a pattern that needs Unicode mode", holding({ pattern: "^\\p{L}$" }), "é", "1"],
])("a schema with %s tells right from wrong", async (_, schema, right, wrong) => {
  expect(await faults(schema, { a: right })).toBe("");
  expect(await faults(schema, { a: wrong })).toMatch(/^a[.:]/);
});

test("a fault names the property as it is written, and the values that would do", async () => {
  const schema = {
    properties: { "größe a/b": { $ref: "#/$defs/size" }, kind: { const: "tea" } },
    $defs: { size: { enum: ["S", "L"] } },
  };
  expect(await faults(schema, { "größe a/b": "M", kind: "coffee" })).toBe(
    'größe a/b: It must be one of ["S","L"].; kind: It must be "tea".',
  );
});

test("a schema whose references double at each level is given up", async () => {
  const twice = (level) => ({ allOf: Array(2).fill({ $ref: `#/$defs/${level + 1}` }) });
  const $defs = { ...Array.from({ length: 40 }, (_, level) => twice(level)), 40: {} };
  await expect(faults({ $defs, $ref: "#/$defs/0" }, 1)).rejects.toThrow("evaluations");
});
