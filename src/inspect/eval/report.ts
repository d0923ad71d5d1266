import { literal } from "../../research/report/inert.ts";
import type { Evaluation } from "./run.ts";

type TaskResult = Evaluation["tasks"][number];

const cost = (usd: number | null): string => (usd === null ? "unknown" : `$${usd.toFixed(4)}`);
const rate = ({ passes, runs }: Pick<TaskResult, "passes" | "runs">): number => passes / runs;

function firstWrongStep({ attempts }: TaskResult): string {
  const mistake = attempts.find((attempt) => attempt.mistake)?.mistake;
  return mistake ? `${mistake.step}, ${mistake.kind}: ${mistake.message}` : "";
}

/** The tasks whose share of passes has changed. */
export function compare(now: Evaluation, earlier: Evaluation): { better: string[]; worse: string[] } {
  const change = (task: TaskResult): number =>
    rate(task) - rate(earlier.tasks.find(({ name }) => name === task.name) ?? task);
  const those = (sign: number): string[] =>
    now.tasks.filter((task) => Math.sign(change(task)) === sign).map(({ name }) => name);
  return { better: those(1), worse: those(-1) };
}

export function markdown(now: Evaluation, earlier?: Evaluation): string {
  const summary = ({ model, passes, runs, tokens, costUsd }: Evaluation): string =>
    `${passes} of ${runs} passed with ${literal(model)}: ${tokens.toLocaleString("en-US")} tokens, cost ${cost(costUsd)}.`;
  const rows = now.tasks.map(
    (task) =>
      `| ${literal(task.name)} | ${task.passes}/${task.runs} | ${task.tokens} | ${cost(task.costUsd)} | ${literal(firstWrongStep(task))} |`,
  );
  const parts = [
    ["| Task | Passes | Tokens | Cost | First wrong step |", "| --- | --- | --- | --- | --- |", ...rows].join("\n"),
    summary(now),
  ];
  if (!earlier) return parts.join("\n\n");
  const { better, worse } = compare(now, earlier);
  const list = (names: string[]): string => names.map(literal).join("; ") || "none";
  return [...parts, `Earlier, ${summary(earlier)}`, `- Better: ${list(better)}\n- Worse: ${list(worse)}`].join("\n\n");
}

/** XML 1.0 has no way to write most control characters. */
const attribute = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ").replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

export function junit({ tasks, runs, passes }: Evaluation, suite: string): string {
  const cases = tasks.flatMap(({ name, attempts }) =>
    attempts.map(({ mistake }, at) => {
      const failure = mistake
        ? `<failure type="${mistake.kind}" message="${attribute(`Step ${mistake.step}: ${mistake.message}`)}"/>`
        : "";
      return `    <testcase classname="${attribute(suite)}" name="${attribute(attempts.length > 1 ? `${name} (${at + 1})` : name)}">${failure}</testcase>`;
    }),
  );
  const head = `  <testsuite name="${attribute(suite)}" tests="${runs}" failures="${runs - passes}">`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    "<testsuites>",
    head,
    ...cases,
    "  </testsuite>",
    "</testsuites>",
    "",
  ].join("\n");
}
