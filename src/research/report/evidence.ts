import { clip } from "../../core/text.ts";
import { fence } from "../../sources/readers/markup.ts";
import type { Quote } from "../evidence/quoted.ts";
import type { Evidence } from "../evidence/select.ts";
import type { ReadSource } from "../folder/source.ts";
import { destination, inert, literal } from "./inert.ts";
import { placeOf } from "./places.ts";
import { titleOf } from "./source-list.ts";

/** Each source's number in the source list. */
export type Numbers = Map<ReadSource, number>;

function body({ text, block }: Quote): string {
  if (block.kind === "code") return fence(text, /[\w+#.-]+/.exec(block.opener ?? "")?.[0]);
  if (block.kind === "table") return inert(`${block.opener}\n${text}`.replace(/^[>\s]+/gm, ""));
  // Taken from the middle of a paragraph, its first characters must not begin a list or a heading.
  return inert(text.replace(/\s*\n[>\s]*/g, " ").replace(/^(?:[#>]|[-+*](?= )|`{3}|~{3})|(?<=^\d+)[.)](?= )/, "\\$&"));
}

function quotation(quote: Quote, numbers: Numbers): string {
  const { source, section, answers } = quote;
  const { label, link, storedLink } = placeOf(quote);
  const name = literal([clip(titleOf(source), 80), label].filter(Boolean).join(", "));
  const points = answers.filter((answer) => answer !== section.topic).map((answer) => literal(clip(answer, 70)));
  const facts = [
    `— [${numbers.get(source)}] [${name}](${destination(link)})`,
    source.group === "snippet" && "search snippet",
    source.document.writtenBy && "model-written transcript",
    `[stored](${storedLink})`,
    points.length > 0 && `on: ${points.join("; ")}`,
  ];
  return `${body(quote).replace(/^/gm, "> ").replace(/^> $/gm, ">")}\n\n${facts.filter(Boolean).join(" · ")}`;
}

function section({ section, quotes, gaps, seeAlso }: Evidence, numbers: Numbers): string[] {
  const parts = [`### ${literal(section.title)}`, ...quotes.map((quote) => quotation(quote, numbers))];
  if (seeAlso.length > 0)
    parts.push(`Its evidence is also quoted under ${seeAlso.map(({ title }) => `“${literal(title)}”`).join(" and ")}.`);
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
