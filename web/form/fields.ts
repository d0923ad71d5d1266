// The fields of a form, from a JSON Schema. What a plain control cannot hold is typed as JSON.
import { choicesOf } from "../../src/core/choices.ts";
import { messageOf } from "../../src/core/errors.ts";
import type { JsonSchema } from "../../src/core/schema.ts";

export interface Field {
  name: string;
  description?: string;
  kind: "text" | "number" | "choice" | "json";
  choices: unknown[];
  isRequired: boolean;
  /** Its default, or else its type. */
  hint: string;
}

const KINDS: Record<string, Field["kind"]> = { string: "text", number: "number", integer: "number" };

export const shown = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

/** Python's servers write an optional field as "this or null", and put each enum in `$defs`. */
function plain(field: JsonSchema, root: JsonSchema): JsonSchema {
  const options = ((field.anyOf ?? []) as JsonSchema[]).filter((option) => option.type !== "null");
  const merged = { ...(options.length === 1 ? options[0] : {}), ...field };
  const name = /^#\/\$defs\/(.+)/.exec(String(merged.$ref))?.[1] ?? "";
  return { ...(root.$defs as Record<string, JsonSchema> | undefined)?.[name], ...merged };
}

export function fieldsOf(schema: JsonSchema): Field[] {
  return Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>).map(([name, given]) => {
    const field = plain(given, schema);
    const type = [field.type ?? "value"]
      .flat()
      .filter((one) => one !== "null")
      .join(" or ");
    const choices = type === "boolean" && !field.enum ? [true, false] : choicesOf(field);
    const kind = choices.length > 0 ? "choice" : (KINDS[type] ?? "json");
    const hasDefault = field.default !== undefined && field.default !== null;
    const unset = kind === "json" ? `JSON ${type}` : "";
    return {
      name,
      description: typeof field.description === "string" ? field.description : undefined,
      kind,
      choices,
      isRequired: [schema.required].flat().includes(name),
      hint: hasDefault ? `Default: ${shown(field.default)}` : unset,
    };
  });
}

export function parseJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${name}: not valid JSON (${messageOf(error)}).`);
  }
}

function typed({ name, kind, choices }: Field, text: string): unknown {
  if (kind === "choice") return choices[Number(text)];
  if (kind === "number") return Number(text);
  return kind === "json" ? parseJson(name, text) : text;
}

/** A field that was left empty is left out. Whether the values are valid is for the gate to say. */
export function valuesOf(fields: Field[], data: FormData): Record<string, unknown> {
  const pairs = fields.flatMap((field, at) => {
    const text = String(data.get(String(at)) ?? "");
    return text === "" ? [] : [[field.name, typed(field, text)]];
  });
  return Object.fromEntries(pairs);
}
