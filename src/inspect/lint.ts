import type { Tool as ListedTool } from "@modelcontextprotocol/client";
import { wordsOf } from "../knowledge/terms.ts";
import type { Offering } from "./ledger.ts";
import { type Rule, type Severity, TEXT_RULES, TOOL_RULES } from "./tool-rules.ts";

export interface Finding {
  rule: string;
  severity: Severity;
  server: string;
  /** `null` where it is about the whole server. */
  tool: string | null;
  message: string;
  fix: string;
}

export const SEVERITIES: Severity[] = ["error", "warning", "info"];
const MANY_TOOLS = 40;
/** OpenAI's limit for one request. */
const MOST_TOOLS = 128;
const TWINS = 0.85;

function apply<Subject>(rules: Rule<Subject>[], subject: Subject, server: string, tool: string | null): Finding[] {
  return rules.flatMap(({ rule, severity, fix, check }) => {
    const message = check(subject);
    return message ? { rule, severity, server, tool, message, fix } : [];
  });
}

const wordsIn = ({ description = "" }: ListedTool): Set<string> => new Set(wordsOf(description.toLowerCase()));

/** Pairs such as `create_x` and `delete_x` share most of their words, and their first word tells them apart. */
function areTwins(a: ListedTool, b: ListedTool, words: Map<ListedTool, Set<string>>): boolean {
  const [left = [], right = []] = [a, b].map((tool) => [...(words.get(tool) ?? [])]);
  if (left.length === 0 || left[0] !== right[0]) return false;
  const shared = left.filter((word) => words.get(b)?.has(word)).length;
  return shared / (left.length + right.length - shared) >= TWINS;
}

function twinsIn({ name: server, tools }: Offering): Finding[] {
  const words = new Map(tools.map((tool) => [tool, wordsIn(tool)]));
  return tools.flatMap((tool, at) => {
    const twin = tools.slice(0, at).find((other) => areTwins(other, tool, words));
    const fix = "Merge them, or say in each description when the other is the better choice.";
    return twin
      ? {
          rule: "near-twins",
          severity: "warning" as const,
          server,
          tool: tool.name,
          message: `Its description is all but that of ${twin.name}.`,
          fix,
        }
      : [];
  });
}

export interface Clash {
  tool: string;
  servers: string[];
  /** The server that gets the call in a host without prefixes. */
  last: string;
}

export function clashesIn(offerings: Offering[]): Clash[] {
  const owners = new Map<string, string[]>();
  for (const { name: server, tools } of offerings) {
    for (const { name } of tools) owners.getOrInsert(name, []).push(server);
  }
  return [...owners].flatMap(([tool, servers]) =>
    servers.length > 1 ? { tool, servers, last: servers.at(-1) ?? "" } : [],
  );
}

function clashesAmong(offerings: Offering[]): Finding[] {
  return clashesIn(offerings).map(({ tool, servers, last }) => {
    const message = `${servers.join(" and ")} each have it. A host without prefixes keeps the one that it reads last, and so would silently use ${last}.`;
    const fix = "Rename one, or connect only one in such a host. Nova puts the server's name in front.";
    return { rule: "name-clash", severity: "warning" as const, server: last, tool, message, fix };
  });
}

function crowding(offerings: Offering[]): Finding[] {
  const total = offerings.reduce((count, { tools }) => count + tools.length, 0);
  const largest = offerings.toSorted((a, b) => b.tools.length - a.tools.length)[0];
  return offerings.flatMap((offering) => {
    const { length } = offering.tools;
    const isOverall = offering === largest && total > MOST_TOOLS;
    const message = isOverall
      ? `It has ${length} of ${total} tools in all, and OpenAI takes at most ${MOST_TOOLS} in a request.`
      : `It has ${length} tools, and models choose worse among more than ${MANY_TOOLS}.`;
    const fix = "Merge related tools, split the server, or deny the tools that you do not use.";
    return isOverall || length > MANY_TOOLS
      ? { rule: "too-many-tools", severity: "warning" as const, server: offering.name, tool: null, message, fix }
      : [];
  });
}

/** Worst first. */
export function lint(offerings: Offering[]): Finding[] {
  const within = offerings.flatMap((offering) => [
    ...apply(TEXT_RULES, offering.instructions, offering.name, null),
    ...offering.tools.flatMap((tool) => apply(TOOL_RULES, tool, offering.name, tool.name)),
    ...twinsIn(offering),
  ]);
  return [...within, ...clashesAmong(offerings), ...crowding(offerings)].sort(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
  );
}
