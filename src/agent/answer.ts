// Structured output. The answer is the arguments of a tool, which works beside other tools on every provider.
import { fromJsonSchema, jsonSchemaOf, type Schema, type SchemaLike, toSchema } from "../core/schema.ts";
import type { Tool } from "../core/tool.ts";

/** A tool's arguments must be an object, so any other answer goes in a field. */
function boxed(schema: Schema<unknown>): Schema<unknown> {
  const { $defs, ...answer } = jsonSchemaOf(schema);
  const box = fromJsonSchema({ type: "object", properties: { answer }, required: ["answer"], $defs })["~standard"];
  return {
    "~standard": {
      ...box,
      validate: (value) => schema["~standard"].validate((value as { answer?: unknown } | null)?.answer),
    },
  };
}

export function answerToolFor(agent: string, output: SchemaLike<unknown>): Tool {
  const schema = toSchema(output, agent);
  return {
    name: "final_answer",
    description: "Use to give your final answer, once you have it. This ends your turn.",
    input: jsonSchemaOf(schema).type === "object" ? schema : boxed(schema),
    effects: "read",
    handle: async (answer) => answer,
  };
}

/** A model may write the answer as text instead. */
export async function parseAnswer({ input }: Tool, text: string): Promise<{ value: unknown } | undefined> {
  try {
    const checked = await input["~standard"].validate(
      JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)),
    );
    return checked.issues ? undefined : { value: checked.value };
  } catch {
    return undefined;
  }
}
