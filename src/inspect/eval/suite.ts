import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { isPair, isScalar, parseDocument, visit } from "yaml";
import * as z from "zod";
import { codeOf, messageOf, UsageError } from "../../core/errors.ts";
import { describeIssues } from "../../core/schema.ts";
import { notUtf8, withoutSmartQuotes } from "../../core/text.ts";

const text = z.string();
const texts = z.union([text.transform((one) => [one]), z.array(text)]);
const pattern = z.string().refine((source) => {
  try {
    return new RegExp(source);
  } catch {
    return false;
  }
}, "is no regular expression");

const conditions = z.strictObject({
  equals: z.unknown().optional(),
  contains: texts.optional(),
  excludes: texts.optional(),
  matches: pattern.optional(),
  min: z.number().optional(),
  max: z.number().optional(),
  absent: z.boolean().optional(),
});

/** A plain value is short for `equals`. */
const argumentCheck = z.preprocess(
  (given) => (typeof given === "object" && given && !Array.isArray(given) ? given : { equals: given }),
  conditions,
);
const call = z.preprocess(
  (given) => (typeof given === "string" ? { tool: given } : given),
  z.strictObject({ tool: z.string(), args: z.record(z.string(), argumentCheck).default({}) }),
);

const task = z.strictObject({
  name: text.optional(),
  prompt: z.string().min(1),
  calls: z.array(call).optional(),
  forbid: texts.default([]),
  answer: z
    .preprocess(
      (given) => (typeof given === "object" && !Array.isArray(given) ? given : { contains: given }),
      conditions,
    )
    .optional(),
});

const suiteSchema = z.strictObject({
  target: z.string().optional(),
  mcpServers: z.record(z.string(), z.looseObject({})).optional(),
  model: z.string().optional(),
  instructions: z.string().optional(),
  repeats: z.int().min(1).default(1),
  maxSteps: z.int().min(1).default(10),
  allow: texts.default([]),
  stubs: z.record(z.string(), z.unknown()).default({}),
  tasks: z.array(task.transform((one) => ({ ...one, name: one.name ?? one.prompt }))).min(1),
});

export type Suite = z.infer<typeof suiteSchema>;
export type Task = Suite["tasks"][number];
export type Conditions = z.infer<typeof conditions>;

const TEXT_FIELDS = new Set(["name", "prompt", "answer", "contains", "excludes", "matches"]);

/** YAML reads `1.10` as 1.1 and `007` as 7. Where text is meant, it is kept as it was typed. */
function parseKeepingText(source: string): unknown {
  const document = parseDocument(source);
  if (document.errors[0]) throw document.errors[0];
  visit(document, {
    Scalar(role, node, ancestors) {
      const keys = ancestors.filter(isPair).map(({ key }) => (isScalar(key) ? String(key.value) : ""));
      // Under these, the names are the tool's own, and a number is a number.
      const isData = keys[0] !== "tasks" || keys.at(-2) === "args" || keys.includes("equals");
      if (role !== "key" && node.value !== null && !isData && TEXT_FIELDS.has(keys.at(-1) ?? ""))
        node.value = node.source;
      if (node.type === "PLAIN" && typeof node.value === "string") node.value = withoutSmartQuotes(node.value);
    },
  });
  return document.toJS();
}

export function readSuite(file: string): Suite {
  let data: unknown;
  try {
    const bytes = readFileSync(file);
    if (!isUtf8(bytes)) throw new UsageError(notUtf8(file));
    data = parseKeepingText(bytes.toString());
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`${file}: ${codeOf(error) === "ENOENT" ? "no such file." : messageOf(error)}`);
  }
  const result = suiteSchema.safeParse(data);
  if (!result.success) throw new UsageError(`${file}: ${describeIssues(result.error.issues)}`);
  const names = result.data.tasks.map(({ name }) => name);
  const twice = names.find((name, at) => names.indexOf(name) !== at);
  if (twice) throw new UsageError(`${file}: two tasks are named "${twice}".`);
  return result.data;
}
