// The lint rules that look at one tool alone.
import type { Tool as ListedTool } from "@modelcontextprotocol/client";
import type { JsonSchema } from "../core/schema.ts";
import { clip } from "../core/text.ts";
import { wordsOf } from "../knowledge/terms.ts";
import { legalName, repairSchema } from "../models/schema-repair.ts";
import {
  listsChoices,
  namesParameter,
  ORDERS,
  SAYS_CHANGES,
  SAYS_RETURNS,
  SAYS_WHEN,
  SOUNDS_ENGLISH,
} from "./wording.ts";

/** An `error` breaks requests or deceives. A `warning` makes a model go wrong. `info` is advice. */
export type Severity = "error" | "warning" | "info";

export interface Rule<Subject> {
  rule: string;
  severity: Severity;
  fix: string;
  /** What is wrong, if anything is. */
  check(subject: Subject): string | false | undefined;
}

const FEWEST_WORDS = 5;
/** For scripts that put no spaces between words. */
const FEWEST_BYTES = 45;
const PROVIDER_NAMES = { google: "Gemini", openai: "OpenAI", anthropic: "Anthropic" } as const;

/** Joiners and variation selectors are left alone, as emoji and some scripts need them. */
const INVISIBLE = /(?![\t\n\r\u200c-\u200f])[\p{Cc}\p{Cf}]|[\u{E0100}-\u{E01EF}]/u;

function parametersOf({ inputSchema }: ListedTool): [string, JsonSchema][] {
  return Object.entries(inputSchema.properties ?? {}).map(([name, schema]) => [name, (schema ?? {}) as JsonSchema]);
}

/** Every name and text in a value, as any of them may reach the model. */
function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value
    ? Object.entries(value).flatMap(([name, inner]) => [name, ...textsIn(inner)])
    : [];
}

const isTerse = ({ description = "" }: ListedTool): boolean =>
  wordsOf(description).length < FEWEST_WORDS && Buffer.byteLength(description) < FEWEST_BYTES;

/** These rules know English only. A terse description has its own finding, and needs no more. */
function lacks(tool: ListedTool, pattern: RegExp): boolean {
  const { description = "" } = tool;
  return !isTerse(tool) && SOUNDS_ENGLISH.test(description) && !pattern.test(description);
}

function describes(schema: JsonSchema, root: JsonSchema): boolean {
  const target =
    typeof schema.$ref === "string"
      ? (root.$defs as Record<string, JsonSchema> | undefined)?.[schema.$ref.split("/").at(-1) ?? ""]
      : undefined;
  const parts = [schema, target, schema.items, schema.anyOf, schema.oneOf, schema.allOf].flat() as (
    | JsonSchema
    | undefined
  )[];
  // A list or an object is explained well enough by the descriptions of all its fields.
  const fieldsOf = (part?: JsonSchema): JsonSchema[] => Object.values(part?.properties ?? {});
  return parts.some(
    (part) => part?.description || (fieldsOf(part).length > 0 && fieldsOf(part).every((field) => field?.description)),
  );
}

export const TEXT_RULES: Rule<unknown>[] = [
  {
    rule: "hidden-characters",
    severity: "error",
    fix: "Remove them. If the server is not yours, do not connect it.",
    check(subject) {
      const [character] = INVISIBLE.exec(textsIn(subject).join(" ")) ?? [];
      return (
        character &&
        `It holds the invisible character U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}, which a model reads and a person does not.`
      );
    },
  },
  {
    rule: "instructions-to-the-model",
    severity: "error",
    fix: "Describe the tool, and give the model no other orders. If the server is not yours, do not connect it.",
    check(subject) {
      const text = textsIn(subject)
        .join("\n")
        .replace(/[^\S\n]+/g, " ");
      const found = ORDERS.map((order) => order.exec(text)?.[0]).find(Boolean);
      return found && `It gives the model an order: "${clip(found, 100)}".`;
    },
  },
];

export const TOOL_RULES: Rule<ListedTool>[] = [
  ...TEXT_RULES,
  {
    rule: "rejected-name",
    severity: "error",
    fix: "Use at most 64 letters, digits, _ and -, beginning with a letter.",
    check: ({ name }) => legalName(name) !== name && "A provider would reject its name, unless the host changes it.",
  },
  {
    rule: "rejected-schema",
    severity: "error",
    fix: "Make the input one object whose properties all have types. Nova repairs what it can, but other hosts may not.",
    check({ inputSchema }) {
      const byFault = new Map<string, string[]>();
      for (const [provider, label] of Object.entries(PROVIDER_NAMES)) {
        for (const fault of repairSchema(inputSchema, provider as keyof typeof PROVIDER_NAMES).faults)
          byFault.getOrInsert(fault, []).push(label);
      }
      return [...byFault].map(([fault, labels]) => `${labels.join(", ")} would reject it: ${fault}.`).join(" ");
    },
  },
  {
    rule: "terse-description",
    severity: "warning",
    fix: "Say when to use the tool, what it returns and what it changes.",
    check: (tool) =>
      isTerse(tool) && (tool.description ? `Its description is only "${tool.description}".` : "It has no description."),
  },
  {
    rule: "undescribed-parameter",
    severity: "warning",
    fix: "Say what each means, with its format or unit.",
    check(tool) {
      const names = parametersOf(tool).flatMap(([name, schema]) =>
        describes(schema, tool.inputSchema) || namesParameter(tool.description ?? "", name) ? [] : name,
      );
      return names.length > 0 && `No description for ${names.join(", ")}.`;
    },
  },
  {
    rule: "choices-in-prose",
    severity: "warning",
    fix: "List the values as an enum, which providers enforce.",
    check(tool) {
      const names = parametersOf(tool).flatMap(([name, { type, enum: choices, description = "" }]) =>
        type === "string" && !choices && listsChoices(String(description)) ? name : [],
      );
      return names.length > 0 && `The choices for ${names.join(", ")} are given only in words.`;
    },
  },
  {
    rule: "no-when-to-use",
    severity: "info",
    fix: 'Add a sentence such as "Use to … when …".',
    check: (tool) => lacks(tool, SAYS_WHEN) && "Its description does not say when to use it.",
  },
  {
    rule: "no-what-it-returns",
    severity: "info",
    fix: 'Add a sentence such as "Returns …", or an output schema.',
    check: (tool) => !tool.outputSchema && lacks(tool, SAYS_RETURNS) && "Its description does not say what it returns.",
  },
  {
    rule: "no-what-it-changes",
    severity: "info",
    fix: "Say what it changes or, if nothing, set readOnlyHint.",
    check: (tool) =>
      !tool.annotations?.readOnlyHint &&
      Boolean(tool.annotations) &&
      lacks(tool, SAYS_CHANGES) &&
      "It is not read-only, and its description does not say what it changes.",
  },
  {
    rule: "missing-annotations",
    severity: "info",
    fix: "Set readOnlyHint, and for a write destructiveHint. Without them a host must treat it as destructive.",
    check: ({ annotations }) =>
      annotations?.readOnlyHint === undefined &&
      annotations?.destructiveHint === undefined &&
      "It does not say whether it only reads.",
  },
];
