// Writes one paragraph from runs of styled text.
import { codeSpan, escapeText, type Surroundings, surroundingsOf } from "./escape.ts";

export interface Style {
  bold?: boolean;
  italic?: boolean;
  struck?: boolean;
  /** One object for each link, so that two links to one address stay two. */
  link?: { address: string; written?: boolean };
}

export interface Run {
  /** Text is escaped, code is put in backticks and markup is written as it is. A line break is the text "\n". */
  kind: "text" | "code" | "markup";
  text: string;
  style: Style;
}

const PUNCTUATION = /[\p{P}\p{S}]/u;
const EDGE = /[\s\p{P}\p{S}]/u;

/** The paragraph's Markdown, with "\n" for each line break. */
export function writeInline(runs: Run[]): string {
  const joined = joinRuns(runs);
  if (joined.length === 0) return "";
  const [first] = joined;
  const isPlain = joined.length === 1 && first?.kind === "text" && !first.style.link && !markOf(first);
  if (isPlain) return escapeText(first.text, surroundingsOf(first.text), false).trim();
  const whole = joined.map((run) => marked(run.kind === "code" ? codeSpan(run.text) : run.text, markOf(run))).join(" ");
  const around = surroundingsOf(whole);
  const linked = groupBy(joined, (run) => run.style.link).flatMap((group) => writeLink(group, around));
  return writeEmphasis(linked, around, false).trim();
}

/** Joins neighbours of one style, and collapses spaces across them as a browser does. */
function joinRuns(runs: Run[]): Run[] {
  const joined: Run[] = [];
  let afterSpace = true;
  for (const run of runs) {
    const text: string = afterSpace && run.text[0] === " " ? run.text.slice(1) : run.text;
    if (!text) continue;
    afterSpace = text.endsWith(" ") || text === "\n";
    const last = joined.at(-1);
    const continues = last?.kind === run.kind && run.kind !== "markup" && last.style.link === run.style.link;
    if (continues && (text === " " || run.kind === "code" || markOf(last) === markOf(run))) last.text += text;
    else joined.push({ kind: run.kind, text, style: run.style });
  }
  return joined;
}

function groupBy(runs: Run[], keyOf: (run: Run) => unknown): [Run, ...Run[]][] {
  const groups: [Run, ...Run[]][] = [];
  for (const run of runs) {
    const group = groups.at(-1);
    if (group && keyOf(group[0]) === keyOf(run)) group.push(run);
    else groups.push([run]);
  }
  return groups;
}

function markOf({ style }: Run): string {
  if (style.struck) return "~~";
  return (style.bold ? "**" : "") + (style.italic ? "*" : "");
}

const marked = (text: string, mark: string): string => mark + text + mark;

function splitSpaces(text: string): [before: string, core: string, after: string] {
  const core = text.trim();
  const start = text.length - text.trimStart().length;
  return [text.slice(0, start), core, text.slice(start + core.length)];
}

/** Makes the runs of one link into a single run. A link around several paragraphs is written on the first. */
function writeLink(group: [Run, ...Run[]], around: Surroundings): Run[] {
  const { link, ...style } = group[0].style;
  if (!link) return group;
  if (link.written) return group.map((run) => ({ ...run, style: { ...run.style, link: undefined } }));
  const isUniform = group.every((run) => markOf(run) === markOf(group[0]));
  const inner = isUniform ? group.map((run) => ({ ...run, style: {} })) : group;
  const [before, label, after] = splitSpaces(writeEmphasis(inner, around, true));
  if (!label) return [{ kind: "text", text: before, style }];
  link.written = group.some((run) => run.kind !== "markup" && run.text.trim());
  const text = `${before}[${label.replace(/\s*\n\s*/g, " ")}](${link.address})${after}`;
  return [{ kind: "markup", text, style: isUniform ? style : {} }];
}

/** Emphasis is left out where Markdown cannot express it, as in the middle of `a*"b"*c`. */
function writeEmphasis(runs: Run[], around: Surroundings, inLink: boolean): string {
  const groups = groupBy(runs, markOf);
  const texts = groups.map((group) =>
    group
      .map((run) => writeRun(run, around, inLink))
      .reduce(append, [])
      .join(""),
  );
  const parts: string[] = [];
  for (const [index, group] of groups.entries()) {
    const text = texts[index] ?? "";
    const mark = markOf(group[0]);
    const [before, core, after] = splitSpaces(text);
    const previous = before || parts.at(-1)?.at(-1) || " ";
    const next = after || texts[index + 1]?.[0] || " ";
    const opens = !/[*~]/.test(previous) && (EDGE.test(previous) || !PUNCTUATION.test(core[0] ?? ""));
    const closes = !/[*~]/.test(next) && (EDGE.test(next) || !PUNCTUATION.test(core.at(-1) ?? ""));
    const fits = mark && opens && closes && /[\p{L}\p{N}]/u.test(core) && !/^~|~$|\n\s*\n/.test(core);
    append(parts, fits ? before + marked(core, mark) + after : text);
  }
  return parts.join("");
}

/** Adds a part, and keeps it from forming markup with the end of the last. */
function append(parts: string[], part: string): string[] {
  if (!part) return parts;
  const last = parts.at(-1) ?? "";
  const formsMarkup = (last.endsWith("!") && part[0] === "[") || (last.endsWith("]") && part[0] === "(");
  if (formsMarkup && part[0] === "[") parts[parts.length - 1] = `${last.slice(0, -1)}\\!`;
  parts.push(formsMarkup && part[0] === "(" ? `\\${part}` : part);
  return parts;
}

function writeRun(run: Run, around: Surroundings, inLink: boolean): string {
  if (run.kind === "markup") return run.text;
  if (run.kind === "text") return escapeText(run.text, around, inLink);
  const [before, code, after] = splitSpaces(run.text);
  return code ? before + codeSpan(code) + after : before;
}
