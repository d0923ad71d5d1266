// Checks values against JSON Schema as servers really write it, which is seldom just as a draft has it.
import { type OutputUnit, Validator } from "@cfworker/json-schema";
import { clip } from "./text.ts";

export interface Issue {
  path: string[];
  message: string;
}

/** References that double at each level let a small schema take hours. */
const MOST_EVALUATIONS = 5_000_000;
const MOST_ERRORS = 1000;
const MOST_ISSUES = 8;
const LONGEST_CHOICES = 400;
/** An error under one of these only says that there is another beneath it. */
const CONTAINERS = new Set(["properties", "items", "$ref", "false"]);

function draftOf(declared: unknown): "4" | "7" | "2019-09" | "2020-12" {
  const [name] = /draft-0[467]|2019-09/.exec(String(declared)) ?? [];
  if (name === "draft-04") return "4";
  if (name === "2019-09") return name;
  return name ? "7" : "2020-12";
}

/** Patterns such as `[\w-.]` and `\_` are common, and are errors in Unicode mode alone. */
function regExp(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "u");
  } catch {
    return new RegExp(pattern);
  }
}

function stepsOf(pointer: string): string[] {
  const steps = pointer.split("/").slice(1);
  return steps.map((step) => decodeURI(step).replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** The checker gives no issues for a valid value. It throws if the schema is at fault. */
export function checkerFor(given: Record<string, unknown>): (value: unknown) => Issue[] {
  // The validator refuses a dialect that it does not know, draft 6 too, and a part that declares another than the whole.
  const schema = JSON.parse(JSON.stringify(given), (key, value) =>
    key === "$schema" && typeof value === "string" ? undefined : value,
  );
  const patterns = new Map<string, RegExp>();
  const validator = new Validator(schema, {
    defaultDraft: draftOf(given.$schema),
    shortCircuit: false,
    maxErrors: MOST_ERRORS,
    maxEvaluations: MOST_EVALUATIONS,
    regExp: (pattern) => patterns.getOrInsertComputed(pattern, regExp),
  });

  /** The validator's own words do not say which values would do. */
  function messageOf({ keyword, keywordLocation, error }: OutputUnit): string {
    if (keyword !== "enum" && keyword !== "const") return error;
    const wanted = stepsOf(keywordLocation).reduce(
      (part, step) =>
        step === "$ref" && typeof part?.$ref === "string" ? validator.resolve(part.$ref, part) : part?.[step],
      schema,
    );
    if (wanted === undefined) return error;
    return `It must be ${keyword === "enum" ? "one of " : ""}${clip(JSON.stringify(wanted), LONGEST_CHOICES)}.`;
  }

  return (value) => {
    // The validator cannot take `undefined`, at any depth.
    const { errors } = validator.validate(JSON.parse(JSON.stringify(value ?? null)));
    const causes = errors.filter(({ keyword }) => !CONTAINERS.has(keyword));
    return (causes.length > 0 ? causes : errors)
      .slice(0, MOST_ISSUES)
      .map((error) => ({ path: stepsOf(error.instanceLocation), message: messageOf(error) }));
  };
}
