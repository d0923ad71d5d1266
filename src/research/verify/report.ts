// Of research.md, only the evidence and the source list claim anything.
import { QUOTATION_MARKS } from "./marks.ts";

const HEADING_OR_POINT = /^#|^- /;
const NOVAS_OWN_LINE = /^(\*\*(Gap\.|Questions)|Its evidence is)/;
const CREDIT_OR_NUMBERED = /^(— \[\d+\]|\d+\.) /;
const ENDS_INSIDE_AN_ADDRESS = /\]\([^)]*$|<[^>]*$/;

/** Titles, questions and the brief's points may have quotation marks of their own. */
function withoutMarks(line: string): string {
  return line.replace(QUOTATION_MARKS, (mark, at) => (ENDS_INSIDE_AN_ADDRESS.test(line.slice(0, at)) ? mark : ""));
}

/** Every other line is left empty, so the lines keep their numbers. */
export function claimsOfReport(markdown: string): string {
  let inOverview = false;
  let inFullTexts = false;
  const lines = markdown.split("\n").map((line) => {
    inFullTexts ||= line === "## Research Results";
    if (/^#{2,3} /.test(line)) inOverview = line === "## Overview";
    if (inFullTexts || inOverview || HEADING_OR_POINT.test(line) || NOVAS_OWN_LINE.test(line)) return "";
    return CREDIT_OR_NUMBERED.test(line) ? withoutMarks(line) : line;
  });
  return lines.join("\n");
}
