import type { JsonSchema } from "./schema.ts";

/** The values that a form's field may have, where its schema lists them all. */
export function choicesOf(field: JsonSchema): unknown[] {
  if (Array.isArray(field.enum)) return field.enum;
  const options = (field.oneOf ?? field.anyOf ?? []) as JsonSchema[];
  return options.every((option) => option.const !== undefined) ? options.map((option) => option.const) : [];
}
