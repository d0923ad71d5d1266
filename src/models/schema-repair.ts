// One tool that a provider cannot take fails every request. These rules find what it would reject, and mend it in the
// copy that the model is sent. Arguments are still validated against the original.
import type { JsonSchema } from "../core/schema.ts";
import { sha256 } from "../core/text.ts";
import type { ModelProvider } from "./providers.ts";

export interface Repair {
  /** Absent if it is beyond repair. */
  schema?: JsonSchema;
  /** What the provider would have rejected. */
  faults: string[];
}

interface Rule {
  fault: string;
  /** The providers that reject it. */
  providers: ModelProvider[];
  applies(node: JsonSchema, isRoot: boolean): boolean;
  mend(node: JsonSchema): JsonSchema;
}

const MOST_DEPTH = 32;
const MOST_NODES = 20_000;
const UNIONS = ["anyOf", "oneOf", "allOf"];
const LIKE_OPENAI: ModelProvider[] = ["openai", "ollama", "openai-compatible"];

const isSchema = (value: unknown): value is JsonSchema =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isOfType = (node: JsonSchema, type: string): boolean => [node.type].flat().includes(type);
const propertiesOf = (node: JsonSchema): JsonSchema => (isSchema(node.properties) ? node.properties : {});
const requiredOf = (node: JsonSchema): string[] => (Array.isArray(node.required) ? node.required : []);
const without =
  (...keywords: string[]) =>
  (node: JsonSchema): JsonSchema =>
    Object.fromEntries(Object.entries(node).filter(([keyword]) => !keywords.includes(keyword)));

/** One object with every branch's properties. It requires only what every choice of branches does. */
function flattened(root: JsonSchema): JsonSchema {
  const branches = (keyword: string): JsonSchema[] => [root[keyword] ?? []].flat().filter(isSchema).map(flattened);
  const [choices, parts] = [
    [...branches("anyOf"), ...branches("oneOf")],
    [root, ...branches("allOf")],
  ];
  const properties: JsonSchema = {};
  for (const [name, schema] of [...parts, ...choices].flatMap((branch) => Object.entries(propertiesOf(branch)))) {
    const earlier = properties[name];
    properties[name] =
      !earlier || JSON.stringify(earlier) === JSON.stringify(schema) ? schema : { anyOf: [earlier, schema] };
  }
  const shared = requiredOf(choices[0] ?? {}).filter((name) =>
    choices.every((choice) => requiredOf(choice).includes(name)),
  );
  return {
    ...without(...UNIONS)(root),
    type: "object",
    properties,
    required: [...new Set([...parts.flatMap(requiredOf), ...shared])],
  };
}

const RULES: Rule[] = [
  {
    fault: "anyOf, oneOf or allOf at the root",
    providers: ["anthropic", "google", ...LIKE_OPENAI],
    applies: (node, isRoot) => isRoot && UNIONS.some((keyword) => keyword in node),
    mend: flattened,
  },
  {
    fault: 'no "type": "object" at the root',
    providers: ["anthropic", "google", ...LIKE_OPENAI],
    applies: (node, isRoot) => isRoot && node.type !== "object",
    mend: (node) => ({ ...node, type: "object" }),
  },
  {
    fault: "no properties at the root",
    providers: LIKE_OPENAI,
    applies: (node, isRoot) => isRoot && !isSchema(node.properties),
    mend: (node) => ({ ...node, properties: {} }),
  },
  {
    fault: "an array with no items",
    providers: ["google", ...LIKE_OPENAI],
    applies: (node) => isOfType(node, "array") && !isSchema(node.items),
    mend: (node) => ({
      ...node,
      items: Array.isArray(node.items) && node.items.length > 0 ? { anyOf: node.items } : {},
    }),
  },
  {
    fault: "properties on something that is no object",
    providers: ["google"],
    applies: (node) =>
      node.type !== undefined && !isOfType(node, "object") && ("properties" in node || "required" in node),
    mend: without("properties", "required"),
  },
  {
    fault: "a required property that is not defined",
    providers: ["google"],
    applies: (node) => "properties" in node && requiredOf(node).some((name) => !(name in propertiesOf(node))),
    mend: (node) => ({ ...node, required: requiredOf(node).filter((name) => name in propertiesOf(node)) }),
  },
  {
    fault: "required is not a list",
    providers: ["anthropic", "google", ...LIKE_OPENAI],
    applies: (node) => "required" in node && !Array.isArray(node.required),
    mend: without("required"),
  },
];

/** Every generator writes these and a model has no use for them, so they go without counting as faults. */
const dropNoise = (provider: ModelProvider) =>
  without("$schema", "$id", "$defs", "definitions", ...(provider === "google" ? ["additionalProperties"] : []));

function mapChildren(node: JsonSchema, map: (child: JsonSchema) => JsonSchema): JsonSchema {
  const each = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(each) : isSchema(value) ? map(value) : value;
  const entries = Object.entries(node).map(([keyword, value]) => {
    if (["properties", "patternProperties"].includes(keyword) && isSchema(value)) {
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, child]) => [name, each(child)]))];
    }
    return [
      keyword,
      [
        ...UNIONS,
        "items",
        "prefixItems",
        "additionalProperties",
        "propertyNames",
        "not",
        "if",
        "then",
        "else",
        "contains",
      ].includes(keyword)
        ? each(value)
        : value,
    ];
  });
  return Object.fromEntries(entries);
}

/** Providers differ on references, and all take a schema without any. One that leads to itself becomes "anything". */
function inlined(root: JsonSchema): JsonSchema {
  let nodes = 0;
  function inline(node: JsonSchema, trail: string[], depth: number): JsonSchema {
    if (depth > MOST_DEPTH || ++nodes > MOST_NODES) throw new Error("it is too large or too deeply nested");
    const { $ref, ...rest } = node;
    if (typeof $ref !== "string" || trail.includes($ref))
      return mapChildren(rest, (child) => inline(child, trail, depth + 1));
    const steps = $ref.split("/").map((step) => decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~"));
    const target = steps.reduce<unknown>((at, step) => (at as JsonSchema | undefined)?.[step], { "#": root });
    if (!isSchema(target)) throw new Error(`its reference ${$ref} leads nowhere in the schema`);
    return inline({ ...target, ...rest }, [...trail, $ref], depth);
  }
  return inline(root, ["#"], 0);
}

export function repairSchema(original: JsonSchema, provider: ModelProvider): Repair {
  const faults = new Set<string>();
  function mend(given: JsonSchema, isRoot = false): JsonSchema {
    let node = dropNoise(provider)(given);
    for (const rule of RULES) {
      if (!rule.providers.includes(provider) || !rule.applies(node, isRoot)) continue;
      faults.add(rule.fault);
      node = rule.mend(node);
    }
    return mapChildren(node, (child) => mend(child));
  }
  try {
    const root = inlined(original);
    const branches = [root.anyOf ?? root.oneOf ?? root].flat().filter(isSchema);
    if (!branches.some((branch) => branch.type === undefined || isOfType(branch, "object")))
      return { faults: ["its arguments are not an object"] };
    return { schema: mend(root, true), faults: [...faults] };
  } catch (error) {
    return { faults: [(error as Error).message] };
  }
}

/** A name that every provider takes. A changed one ends in a hash of the original, so it is distinct and stable. */
export function legalName(name: string): string {
  if (/^[a-zA-Z_][\w-]{0,63}$/.test(name)) return name;
  const plain = name.replace(/[^\w-]/g, "_").replace(/^(?=[\d-])/, "_");
  // The end of a long name is the tool's own, and says most.
  return `${plain.length > 55 ? `${plain.slice(0, 15)}_${plain.slice(-39)}` : plain}_${sha256(name).slice(0, 8)}`;
}
