// A caller's message, as a tool's input or as the answer to a pause.
import type { Message } from "@a2a-js/sdk";
import { ContentTypeNotSupportedError, RequestMalformedError } from "@a2a-js/sdk/errors";
import { type JsonSchema, jsonSchemaOf } from "../../core/schema.ts";
import type { Answer, Pause, Tool } from "../../core/tool.ts";
import { isAgent } from "../listing.ts";

interface Said {
  text: string;
  data?: Record<string, unknown>;
}

function saidIn({ parts }: Message): Said {
  const texts: string[] = [];
  let data: Said["data"];
  for (const { content } of parts) {
    if (content?.$case === "text") texts.push(content.value);
    else if (content?.$case === "data" && content.value?.constructor === Object) data = { ...data, ...content.value };
    else throw new ContentTypeNotSupportedError("A part must be text or a JSON object. Files are not taken.");
  }
  const text = texts.join("\n").trim();
  if (!text && !data) throw new RequestMalformedError("The message is empty.");
  return { text, data };
}

/** The first of the arguments that take text and are still to be given, required ones first. */
function textArgumentOf(tool: Tool, given: object): string | undefined {
  const { properties = {}, required = [] } = jsonSchemaOf(tool.input) as {
    properties?: Record<string, JsonSchema>;
    required?: string[];
  };
  return [...required, ...Object.keys(properties)].find(
    (name) => properties[name]?.type === "string" && !(name in given),
  );
}

/** An agent gets only words, so data is shown to it as JSON. For any other tool, data is its arguments. */
export function inputIn(message: Message, tool: Tool): Record<string, unknown> {
  const { text, data } = saidIn(message);
  if (isAgent(tool)) return { input: [text, JSON.stringify(data)].filter(Boolean).join("\n") };
  const argument = text && textArgumentOf(tool, data ?? {});
  return { ...data, ...(argument && { [argument]: text }) };
}

/** Only a plain yes approves. "Yes, but half of it" is neither that nor a no, and so is no answer. */
export function answerIn(message: Message, pause: Pause): Answer | undefined {
  const { text, data } = saidIn(message);
  if (data?.approve === false) return { approved: false, text: text || undefined };
  if (pause.kind === "ask") return { approved: true, text: text || JSON.stringify(data) };
  if (data?.approve === true || /^(y|yes|approved?)[.!]?$/i.test(text)) return { approved: true };
  const refusal = /^(?:no|n|deny|denied)(?:$|[,:.!]\s*(.*))/is.exec(text);
  return refusal ? { approved: false, text: refusal[1] || undefined } : undefined;
}
