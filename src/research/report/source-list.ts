import { clip } from "../../core/text.ts";
import { type ReadSource, storedFile } from "../folder/source.ts";
import { destination, literal } from "./inert.ts";
import { addressOf } from "./places.ts";

export function titleOf({ document, origin }: ReadSource): string {
  return clip(document.title ?? origin, 200);
}

function entry(source: ReadSource, original?: number): string {
  const { author, date, fetchedAt, writtenBy, unread } = source.document;
  const address = source.path
    ? `[${literal(source.path)}](${destination(addressOf(source))})`
    : `<${source.origin.replace(/[\s<>]/g, encodeURIComponent)}>`;
  const facts = [
    `**${literal(titleOf(source))}**`,
    author && literal(clip(author, 200)),
    date && literal(date),
    address,
    `${source.path ? "read" : "fetched"} ${fetchedAt.slice(0, 16).replace("T", " ")} UTC`,
    `[stored text](${storedFile(source.id)})`,
    original && `the same text as source ${original}`,
    source.marked && "marked out by the brief",
    source.group === "snippet" && "**search snippet**, not the whole page",
    unread && `**read in part**: ${literal(unread)}`,
    writtenBy && `**model-written** (${literal(writtenBy)}), not a copy of the source`,
  ];
  return facts.filter(Boolean).join(" · ");
}

export function sourceList(sources: ReadSource[], originals: Map<ReadSource, number>): string {
  return `## Sources\n\n${sources.map((source, at) => `${at + 1}. ${entry(source, originals.get(source))}`).join("\n")}`;
}
