// Holds what a model did against what a task expects, and names the first thing that was wrong.
import { isDeepStrictEqual } from "node:util";
import { clip, oneLine } from "../../core/text.ts";
import type { Conditions, Task } from "./suite.ts";

export interface Call {
  /** With its server's name. */
  tool: string;
  input?: unknown;
  /** Why the gate did not take its arguments. */
  invalid?: string;
}

export interface Mistake {
  kind:
    | "forbidden-call"
    | "unexpected-call"
    | "missing-call"
    | "wrong-tool"
    | "wrong-order"
    | "wrong-arguments"
    | "invalid-arguments"
    | "wrong-answer"
    | "error";
  /** Which call it was, from 1. One past the last means the answer. */
  step: number;
  message: string;
}

export interface Transcript {
  calls: Call[];
  answer?: string;
  error?: string;
}

const shown = (value: unknown): string => clip(oneLine(JSON.stringify(value) ?? "left out"), 120);

/** Words are compared without regard to case, or to whether an accent is typed as a character of its own. */
const folded = (text: string): string => text.normalize().toLowerCase();

function faultIn(
  value: unknown,
  { equals, contains = [], excludes = [], matches, min, max, absent }: Conditions,
): string | undefined {
  const text = folded(typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
  // Number() would make 0 of null and of an empty text.
  const number = value === null || text.trim() === "" ? Number.NaN : Number(value);
  const faults = [
    absent !== undefined && absent !== (value === undefined) && (absent ? "be left out" : "be given"),
    equals !== undefined && !isDeepStrictEqual(value, equals) && `be ${shown(equals)}`,
    ...contains.map((part) => !text.includes(folded(part)) && `contain ${shown(part)}`),
    ...excludes.map((part) => text.includes(folded(part)) && `not contain ${shown(part)}`),
    matches !== undefined && !new RegExp(matches.normalize(), "i").test(text) && `match /${matches}/`,
    min !== undefined && !(number >= min) && `be at least ${min}`,
    max !== undefined && !(number <= max) && `be at most ${max}`,
  ];
  const fault = faults.find(Boolean);
  return fault ? `should ${fault}, and is ${shown(value)}` : undefined;
}

function argumentFault({ input }: Call, checks: Record<string, Conditions>): string | undefined {
  for (const [name, conditions] of Object.entries(checks)) {
    const value = name.split(".").reduce((at, key) => (at as Record<string, unknown> | undefined)?.[key], input);
    const fault = faultIn(value, conditions);
    if (fault) return `${name} ${fault}`;
  }
  return undefined;
}

/** The expected calls must come in order. Others may come between them, so a model may correct itself. */
function sequenceMistake(expected: NonNullable<Task["calls"]>, calls: Call[]): Mistake | undefined {
  let from = 0;
  for (const [index, { tool, args }] of expected.entries()) {
    const isRight = (call: Call): boolean => call.tool === tool && !call.invalid && !argumentFault(call, args);
    const found = calls.findIndex((call, at) => at >= from && isRight(call));
    if (found >= 0) {
      from = found + 1;
      continue;
    }
    const early = calls.findIndex(isRight);
    const isSpare = calls.filter(isRight).length > expected.slice(0, index).filter((one) => one.tool === tool).length;
    if (isSpare)
      return { kind: "wrong-order", step: early + 1, message: `${tool} came before ${expected[index - 1]?.tool}.` };
    const tried = calls.findIndex((call, at) => at >= from && call.tool === tool);
    const attempt = calls[tried];
    if (attempt?.invalid) return { kind: "invalid-arguments", step: tried + 1, message: attempt.invalid };
    if (attempt)
      return { kind: "wrong-arguments", step: tried + 1, message: `${tool}: ${argumentFault(attempt, args)}.` };
    const other = calls[from];
    return other
      ? { kind: "wrong-tool", step: from + 1, message: `It called ${other.tool}, and never ${tool}.` }
      : { kind: "missing-call", step: from + 1, message: `It never called ${tool}.` };
  }
  return undefined;
}

/** The task's tools must have their whole names. */
export function firstMistake(
  { calls: expected, forbid, answer: wanted }: Task,
  { calls, answer, error }: Transcript,
): Mistake | undefined {
  const last = calls.length + 1;
  const forbidden = calls.findIndex(({ tool }) => forbid.includes(tool));
  const answerFault = wanted && faultIn(answer, wanted);
  const mistakes: (Mistake | false | undefined | "")[] = [
    forbidden >= 0 && { kind: "forbidden-call", step: forbidden + 1, message: `It called ${calls[forbidden]?.tool}.` },
    expected?.length === 0 &&
      calls[0] && { kind: "unexpected-call", step: 1, message: `It called ${calls[0].tool}, where no tool is needed.` },
    error !== undefined && { kind: "error", step: last, message: error },
    sequenceMistake(expected ?? [], calls),
    answerFault && { kind: "wrong-answer", step: last, message: `The answer ${answerFault}.` },
  ];
  return mistakes.filter((mistake) => typeof mistake === "object").sort((a, b) => a.step - b.step)[0];
}
