import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { UsageError } from "./errors.ts";

export type JsonSchema = { [keyword: string]: unknown };

/** It can check a value, and describe itself. */
export type Schema<T> = StandardSchemaV1<unknown, T> & StandardJSONSchemaV1<unknown, T>;

/** What a developer may give as a schema. */
export type SchemaLike<T> = StandardSchemaV1<unknown, T> | (JsonSchema & { "~standard"?: never });

export function fromJsonSchema<T>(schema: JsonSchema): Schema<T> {
  let check: ((value: unknown) => StandardSchemaV1.Issue[]) | undefined;
  async function validate(value: unknown): Promise<StandardSchemaV1.Result<T>> {
    check ??= (await import("./json-schema.ts")).checkerFor(schema);
    const issues = check(value);
    if (issues.length === 0) return { value: value as T };
    // Models write null for an optional argument that they mean to leave out.
    const isOmission = ([name, one]: [string, unknown]): boolean =>
      one === null && ![schema.required].flat().includes(name);
    const entries = Object.entries(value ?? {});
    if (!Array.isArray(value) && entries.some(isOmission))
      return validate(Object.fromEntries(entries.filter((entry) => !isOmission(entry))));
    return { issues };
  }
  return {
    "~standard": { version: 1, vendor: "nova", validate, jsonSchema: { input: () => schema, output: () => schema } },
  };
}

export function toSchema<T>(given: SchemaLike<T>, owner: string): Schema<T> {
  const standard = given["~standard"];
  if (!standard) return fromJsonSchema(given as JsonSchema);
  if ("jsonSchema" in standard) return given as Schema<T>;
  throw new UsageError(
    `${owner}: its ${standard.vendor} schema cannot describe itself as JSON Schema, which a model needs. Use Zod 4.2 or ArkType, wrap a Valibot schema in toStandardJsonSchema, or give JSON Schema.`,
  );
}

const described = new WeakMap<object, JsonSchema>();

/** Of what the schema accepts. 2020-12 is MCP's default dialect, and some providers reject the keyword that names it. */
export function jsonSchemaOf(schema: Schema<unknown>): JsonSchema {
  return described.getOrInsertComputed(schema, () => {
    const { vendor, jsonSchema } = schema["~standard"];
    const json = jsonSchema.input({ target: "draft-2020-12" });
    const { $schema: _, ...generated } = json;
    return vendor === "nova" ? json : generated;
  });
}

export function describeIssues(issues: readonly StandardSchemaV1.Issue[]): string {
  return issues
    .map(({ path = [], message }) => {
      const place = path.map((part) => String(typeof part === "object" ? part.key : part)).join(".");
      return place ? `${place}: ${message}` : message;
    })
    .join("; ");
}
