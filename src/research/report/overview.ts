// The first part of research.md: what was read, what failed, and how well each section is covered.

import { count } from "../../core/text.ts";
import type { Evidence } from "../evidence/select.ts";
import type { Fallback } from "../findings.ts";
import type { Search } from "../folder/searches.ts";
import { type Group, isRead, type ReadSource, type Source } from "../folder/source.ts";
import type { Numbers } from "./evidence.ts";
import { literal } from "./inert.ts";

const NOUNS: Record<Group, [string, string?]> = {
  local: ["local file"],
  web: ["web page"],
  github: ["GitHub source"],
  video: ["video"],
  found: ["page that search found", "pages that search found"],
  snippet: ["search snippet"],
};

function whatWasRead(sources: Source[]): string {
  const read = sources.filter(isRead);
  const kinds = Object.entries(NOUNS).flatMap(([group, nouns]) => {
    const those = read.filter((source) => source.group === group).length;
    return those > 0 ? count(those, ...nouns) : [];
  });
  return `Read ${read.length} of ${count(sources.length, "source")}: ${kinds.join(", ")}.`;
}

function shortfallOf({ stale, document }: ReadSource): string | undefined {
  return stale ? `${stale} The earlier copy is used.` : document.unread && `read in part: ${document.unread}`;
}

function failures(sources: Source[]): string[] {
  const lines = sources.flatMap((source) => {
    const reason = source.status === "failed" ? source.reason : shortfallOf(source);
    return reason ? `- ${literal(source.origin)}: ${literal(reason)}` : [];
  });
  return lines.length > 0 ? ["**Failed:**", lines.join("\n")] : [];
}

function searched(searches: Search[]): string[] {
  if (searches.length === 0) return ["No search was run."];
  const lines = searches.map(({ query, provider, results, error = "" }) => {
    const ending = results
      ? results.length > 0
        ? count(results.length, "result")
        : "no results"
      : `**failed**: ${literal(error)}`;
    return `- ${literal(query)} (${provider}): ${ending}`;
  });
  return ["**Searched for:**", lines.join("\n")];
}

function withoutModel(fallbacks: Fallback[]): string[] {
  const lines = [...new Set(fallbacks.map(({ reason }) => reason))].map((reason) => {
    const steps = fallbacks.filter((fallback) => fallback.reason === reason).map(({ step }) => step);
    return `- ${steps.join(", ")}: ${literal(reason)}`;
  });
  return lines.length > 0
    ? ["**Done by retrieval and rules, wholly or in part, instead of by the model:**", lines.join("\n")]
    : [];
}

export function legend(evidence: Evidence[], model = ""): string {
  const quotes = "Every quote is copied exactly from its source, and links to its place there and in the stored text.";
  if (!evidence.some(({ byModel }) => byModel)) return quotes;
  return `${quotes} Only block quotes are the sources' words. A model (${literal(model)}) chose them, and wrote what is marked model-written; each such sentence links to the passages that it rests on.`;
}

function coverage(evidence: Evidence[], numbers: Numbers): string[] {
  const rows = evidence.map(({ section, quotes, gaps, seeAlso }) => {
    const cited = [...new Set(quotes.map(({ source }) => numbers.get(source) ?? 0))].sort((a, b) => a - b);
    const state =
      gaps.length === 0
        ? "Covered"
        : quotes.length + seeAlso.length > 0
          ? `Partly: ${count(gaps.length, "gap")}`
          : "**Gap**";
    return `| ${literal(section.title)} | ${state} | ${quotes.length} | ${cited.map((number) => `[${number}]`).join(" ")} |`;
  });
  return rows.length > 0
    ? [["| Section | Coverage | Quotes | Sources |", "| --- | --- | --- | --- |", ...rows].join("\n")]
    : [];
}

export function overview(
  sources: Source[],
  searches: Search[],
  fallbacks: Fallback[],
  evidence: Evidence[],
  numbers: Numbers,
): string {
  return [
    "## Overview",
    whatWasRead(sources),
    ...failures(sources),
    ...searched(searches),
    ...withoutModel(fallbacks),
    ...coverage(evidence, numbers),
  ].join("\n\n");
}
