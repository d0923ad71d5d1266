// Puts a pause to the user, a line at a time.
import { choicesOf } from "../core/choices.ts";
import { describeIssues, fromJsonSchema, type JsonSchema } from "../core/schema.ts";
import type { Answer, Form, Pause } from "../core/tool.ts";
import { visibleJson } from "./output.ts";

/** Gives nothing if the user breaks off, or the signal aborts. */
export type AskLine = (prompt: string, signal?: AbortSignal) => Promise<string | undefined>;

export interface Dialogue {
  say(text: string): void;
  ask: AskLine;
}

export function pauseText(pause: Pause): string {
  if (pause.kind === "review") return `${pause.question} Edit the list in ${pause.file}`;
  if (pause.kind === "form") return `${pause.server} asks: ${pause.question}${pause.url ? `\n${pause.url}` : ""}`;
  return pause.kind === "approval" && pause.input !== undefined
    ? `${pause.question}\n${visibleJson(pause.input)}`
    : pause.question;
}

/** Anything but a yes is a no, and words after the no are its reason. */
async function yesOrNo({ ask }: Dialogue, prompt: string, mayRemember = false): Promise<Answer | undefined> {
  const line = (await ask(prompt))?.trim();
  if (line === undefined) return undefined;
  if (/^(y|yes|once)$/i.test(line)) return { approved: true };
  if (/^(a|always)$/i.test(line)) return { approved: true, always: mayRemember };
  return { approved: false, text: line.replace(/^no?\b[\s,:.]*/i, "") || undefined };
}

function valueOfField({ type }: JsonSchema, line: string): unknown {
  if (type === "boolean") return /^(y|yes|true)$/i.test(line) || (/^(n|no|false)$/i.test(line) ? false : line);
  if (type === "array") return line.split(/\s*,\s*/);
  return (type === "number" || type === "integer") && !Number.isNaN(Number(line)) ? Number(line) : line;
}

async function fillIn({ schema = {} }: Form, dialogue: Dialogue): Promise<Answer | undefined> {
  const values: Record<string, unknown> = {};
  for (const [name, field] of Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>)) {
    const isNeeded = [schema.required].flat().includes(name) && field.default === undefined;
    const hints = [
      field.description,
      choicesOf((field.items as JsonSchema | undefined) ?? field).join(" | "),
      field.default === undefined ? !isNeeded && "optional" : `default ${field.default}`,
    ];
    const hint = hints.filter(Boolean).join("; ");
    while (!(name in values)) {
      const line = (await dialogue.ask(`${field.title ?? name}${hint && ` (${hint})`}: `))?.trim();
      if (line === undefined) return undefined;
      if (!line && !isNeeded) break;
      const checked = await fromJsonSchema({ minLength: 1, ...field })["~standard"].validate(valueOfField(field, line));
      if (checked.issues) dialogue.say(describeIssues(checked.issues));
      else values[name] = checked.value;
    }
  }
  return { approved: true, values };
}

export async function answerFor(pause: Pause, dialogue: Dialogue): Promise<Answer | undefined> {
  dialogue.say(pauseText(pause));
  switch (pause.kind) {
    case "ask": {
      const text = await dialogue.ask("Your answer: ");
      return text === undefined ? undefined : { approved: true, text };
    }
    case "approval":
      return yesOrNo(
        dialogue,
        `[y] once${pause.rememberable ? ", [a] always" : ""}, [n] no, or type why not: `,
        pause.rememberable,
      );
    case "form": {
      const consent = await yesOrNo(dialogue, pause.url ? "Have you been there? [y/n] " : "Answer it? [y/n] ");
      return consent?.approved && pause.schema ? fillIn(pause, dialogue) : consent;
    }
    default:
      return yesOrNo(dialogue, "[y/n] ");
  }
}

/** Calls that run side by side may each have a question. They are put one at a time. */
export function oneAtATime<Question, Reply>(
  ask: (question: Question) => Promise<Reply>,
): (question: Question) => Promise<Reply> {
  let last: Promise<unknown> = Promise.resolve();
  return (question) => {
    const reply = last.then(() => ask(question));
    last = reply.catch(() => {});
    return reply;
  };
}
