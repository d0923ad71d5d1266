import { clip, count } from "../../core/text.ts";
import { fence } from "../../sources/readers/markup.ts";
import type { Quote } from "../evidence/quoted.ts";
import type { Evidence } from "../evidence/select.ts";
import type { ReadSource } from "../folder/source.ts";
import type { Statement } from "../model/synthesis.ts";
import { destination, inert, literal } from "./inert.ts";
import { placeOf } from "./places.ts";
import { titleOf } from "./source-list.ts";

/** Each source's number in the source list. */
export type Numbers = Map<ReadSource, number>;

const LINE_BREAK = /\s*\n[>\s]*/g;
/** The mark of a heading, a quote, a bullet or a fence, or the stop after a list's number. */
const OPENS_A_BLOCK = /^(?:[#>]|[-+*](?= )|`{3}|~{3})|(?<=^\d+)[.)](?= )/;

function body({ text, block }: Quote): string {
  if (block.kind === "code") return fence(text, /[\w+#.-]+/.exec(block.opener ?? "")?.[0]);
  if (block.kind === "table") return inert(`${block.opener}\n${text}`.replace(/^[>\s]+/gm, ""));
  // Taken from the middle of a paragraph, its first characters must not begin a list or a heading.
  return inert(text.replace(LINE_BREAK, " ").replace(OPENS_A_BLOCK, "\\$&"));
}

function quotation(quote: Quote, numbers: Numbers): string {
  const { source, section, answers } = quote;
  const { label, link, storedLink } = placeOf(quote);
  const name = literal([clip(titleOf(source), 80), label].filter(Boolean).join(", "));
  const named = (answer: string): string => {
    const number = (section.questions?.indexOf(answer) ?? -1) + 1;
    return number > 0 ? `question ${number}` : literal(clip(answer, 70));
  };
  const points = answers.filter((answer) => answer !== section.topic).map(named);
  const facts = [
    `— [${numbers.get(source)}] [${name}](${destination(link)})`,
    source.group === "snippet" && "search snippet",
    source.document.writtenBy && "model-written transcript",
    `[stored](${storedLink})`,
    points.length > 0 && `on: ${points.join("; ")}`,
  ];
  return `${body(quote).replace(/^/gm, "> ").replace(/^> $/gm, ">")}\n\n${facts.filter(Boolean).join(" · ")}`;
}

function statements(all: Statement<Quote>[], numbers: Numbers): string {
  const citation = (quote: Quote): string => `[[${numbers.get(quote.source)}]](${destination(placeOf(quote).link)})`;
  return all.map(({ text, cites }) => `${literal(text)} ${[...new Set(cites.map(citation))].join(" ")}`).join(" ");
}

function modelWritten({ section: { questions = [] }, byModel }: Evidence, numbers: Numbers): string[] {
  const { summary = [], disagreements = [], dropped = 0 } = byModel ?? {};
  const parts = [
    questions.length > 0 &&
      `**Questions (model-written):**\n\n${questions.map((question, at) => `${at + 1}. ${literal(question)}`).join("\n")}`,
    summary.length > 0 && `**Summary (model-written):** ${statements(summary, numbers)}`,
    disagreements.length > 0 && `**Where sources disagree (model-written):** ${statements(disagreements, numbers)}`,
    dropped > 0 && `*Left out: ${count(dropped, "model-written sentence")} that the cited passages did not bear out.*`,
  ];
  return parts.filter((part) => part !== false);
}

function section(evidence: Evidence, numbers: Numbers): string[] {
  const { section, quotes, gaps, seeAlso } = evidence;
  const parts = [
    `### ${literal(section.title)}`,
    ...modelWritten(evidence, numbers),
    ...quotes.map((quote) => quotation(quote, numbers)),
  ];
  if (seeAlso.length > 0)
    parts.push(`Its evidence is also quoted under ${seeAlso.map(({ title }) => `*${literal(title)}*`).join(" and ")}.`);
  if (gaps.length > 0)
    parts.push("**Gap.** Nothing was found in the sources on:", gaps.map((gap) => `- ${literal(gap)}`).join("\n"));
  return parts;
}

export function evidenceSections(evidence: Evidence[], numbers: Numbers): string {
  const none = "The brief has no outline, so there is nothing to quote for. Give it headings or a list of topics.";
  return ["## Evidence", ...(evidence.length > 0 ? evidence.flatMap((one) => section(one, numbers)) : [none])].join(
    "\n\n",
  );
}
