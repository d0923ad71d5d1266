// Finds what a brief wants researched: its sections, and the points under each.
import { sentencesOf } from "../../knowledge/sentences.ts";
import { queryTerms } from "../../knowledge/terms.ts";
import { isDirection, withoutCrossReference } from "./directions.ts";
import { bareTitle, labelled, type Role, roleOf } from "./roles.ts";
import type { Node } from "./tree.ts";
import { withoutLength } from "./vocabulary.ts";

export interface Section {
  /** As the brief has it. */
  title: string;
  /** What the title is about, without its number. Empty for a bare introduction or conclusion. */
  topic: string;
  points: string[];
  /** What a model made of the topic and points. */
  questions?: string[];
}

export interface Outline {
  /** What the whole piece is about, if the brief says. */
  title?: string;
  sections: Section[];
}

/** Gives a node's words without the addresses and file names in them. */
type Prose = (node: Node) => string;

const NUMBERED = /^(section|chapter|part)\s+(\d+|[IVX]+)\b/i;
/** Labels that lead in a point rather than a direction, as in "Goal: show how retries work". */
const LEADS_A_POINT = /^(goals?|objectives?|purpose|aim|notes?|thesis)\s*:/i;

const isTitle = (node: Node): boolean => node.kind === "heading" || node.kind === "label";

function roleIn(node: Node): Role {
  if (NUMBERED.test(node.text)) return roleOf(node.text) === "frame" ? "frame" : "topic";
  const role = roleOf(node.text);
  if (role !== "topic") return role;
  const { role: byLabel, rest } = labelled(node.text);
  // "Conclusion: choosing a framework" has a topic after all.
  return rest && (byLabel === "frame" || (byLabel === "outline" && isTitle(node))) ? "topic" : byLabel;
}

/** An introduction or a conclusion, even one with a subtitle. */
export const isFrame = ({ title }: Section): boolean =>
  labelled(bareTitle(title)).role === "frame" || roleOf(title) === "frame";

const isResearched = (node: Node): boolean => ["topic", "frame"].includes(roleIn(node));

function sentencesIn(text: string): string[] {
  return sentencesOf(text).map(({ start, end }) => text.slice(start, end));
}

function pointIn(text: string): string[] {
  const point = sentencesIn(withoutLength(text))
    .map(withoutCrossReference)
    .filter((sentence) => !isDirection(sentence) && labelled(sentence).role !== "directions")
    .join(" ");
  return point ? [point.replace(/\s*:$/, "")] : [];
}

function pointsUnder(nodes: Node[], prose: Prose): string[] {
  return nodes.flatMap((node) => {
    const role = roleIn(node);
    const leads = LEADS_A_POINT.test(node.text) && !isTitle(node);
    if (node.kind === "code" || (!leads && ["directions", "sources", "marked"].includes(role))) return [];
    const own = roleOf(node.text) === "topic" ? pointIn(labelled(prose(node)).rest) : [];
    return [...own, ...pointsUnder(node.children, prose)];
  });
}

/** The title in bold that opens an item, as in "**Oolong:** rolling" or "**Oolong** - rolling". */
function boldLead({ spans: [lead] }: Node, text: string): string | undefined {
  if (lead?.kind !== "bold" || !text.startsWith(lead.text)) return undefined;
  const isSetOff = lead.text.endsWith(":") || /^\s*(:|[–—-]\s|$)/.test(text.slice(lead.text.length));
  return isSetOff ? lead.text : undefined;
}

function sectionFrom(node: Node, children: Node[], prose: Prose): Section {
  let title = node.text;
  let rest = "";
  if (!isTitle(node)) {
    // A list item may hold its points too: after a title in bold, or after its first sentence.
    const text = prose(node) || node.text;
    title = boldLead(node, text) ?? sentencesIn(text)[0] ?? text;
    rest = text.slice(title.length).replace(/^[\s:–—-]+/, "");
  }
  const bare = bareTitle(title);
  const topic = roleOf(title) === "frame" ? "" : labelled(bare).rest;
  return {
    title: withoutLength(title).replace(/\s*:$/, ""),
    topic: roleOf(topic) === "frame" ? "" : topic,
    points: [...new Set([...pointIn(rest), ...pointsUnder(children, prose)])],
  };
}

/** A heading is a section, and so is each below it; "Section 3" keeps its subheadings as points. */
function sectionsOfHeading(node: Node, prose: Prose): Section[] {
  const below =
    NUMBERED.test(node.text) && !node.children.some((child) => NUMBERED.test(child.text))
      ? []
      : node.children.filter((child) => child.kind === "heading");
  const own = sectionFrom(
    node,
    node.children.filter((child) => !below.includes(child)),
    prose,
  );
  const inner = below.filter(isResearched).flatMap((child) => sectionsOfHeading(child, prose));
  return inner.length > 0 && own.points.length === 0 ? inner : [own, ...inner];
}

/** The sections that a list gives; with no list, those that labels or bare lines do. */
function sectionsListedIn(nodes: Node[], prose: Prose): Section[] {
  const labels = nodes.filter((node) => node.kind === "label" && isResearched(node));
  // One label leads in the list ("The article goes like this:"). Several are the sections themselves.
  const candidates =
    labels.length === 1
      ? nodes.flatMap((node) => (node === labels[0] && node.children.length > 0 ? node.children : node))
      : nodes;
  const listed = candidates.filter((node) => node.kind === "item" || node.kind === "label");
  return (listed.length > 0 ? listed : candidates.filter((node) => node.kind === "line"))
    .filter(
      (node) =>
        isResearched(node) && (roleIn(node) === "frame" || pointIn(prose(node)).length > 0 || node.children.length > 0),
    )
    .map((node) => sectionFrom(node, node.children, prose));
}

function likeness(a: Section, b: Section): number {
  const [left, right] = [a, b].map(({ title }) => new Set(queryTerms(bareTitle(title)))) as [Set<string>, Set<string>];
  return [...left].filter((term) => right.has(term)).length / Math.max(left.size, right.size, 1);
}

/** A brief often lists its sections, and then gives each a heading with the details. */
function merged(listed: Section[], headed: Section[]): Section[] {
  const numbered = headed.filter(({ title }) => NUMBERED.test(title));
  const left = new Set(headed);
  const sections = listed.flatMap((section, at) => {
    const twin =
      numbered.length === listed.length ? numbered[at] : [...left].find((other) => likeness(section, other) >= 0.6);
    if (!twin) return section;
    left.delete(twin);
    return {
      ...twin,
      topic: twin.topic || (roleOf(twin.title) === "frame" ? "" : section.topic),
      points: [...new Set([...section.points, ...twin.points])],
    };
  });
  // Where the two disagree, numbered headings are the fuller account.
  return numbered.length > 1 && numbered.some((section) => left.has(section)) ? headed : [...sections, ...left];
}

/** The brief's title, and the nodes beneath it. */
function unwrap(root: Node): { title?: string; nodes: Node[] } {
  const headings = root.children.filter((node) => node.kind === "heading");
  const [first, ...others] = headings;
  const standsAlone =
    others.every((other) => roleIn(other) !== "topic") ||
    (first?.level === 1 && (first.children.length === 0 || others.some((other) => roleIn(other) === "outline")));
  if (!first || !standsAlone || NUMBERED.test(first.text)) return { nodes: root.children };
  // A brief may be no more than a question.
  if (first.level === 1 && first.text.endsWith("?") && headings.length === 1)
    return { title: first.text, nodes: first.children };
  const role = roleIn(first);
  const isTitleOfBrief = first.level === 1 && (role === "topic" || (role === "directions" && others.length === 0));
  if (!isTitleOfBrief) return { nodes: root.children };
  const title = roleOf(first.text) === "topic" ? labelled(first.text).rest : undefined;
  return { title, nodes: root.children.flatMap((node) => (node === first ? first.children : node)) };
}

/** Outlines stand at the top, or inside background: never inside a section, where "Key points:" leads only points. */
function outlinesIn(nodes: Node[], depth = 0): Node[] {
  return nodes.flatMap((node) => {
    const role = roleIn(node);
    if (role === "outline" && (depth === 0 || /\boutline\b/i.test(node.text))) return node;
    return role === "directions" || role === "frame" ? outlinesIn(node.children, depth + 1) : [];
  });
}

export function outlineOf(root: Node, prose: Prose): Outline {
  const { title, nodes } = unwrap(root);
  const outlines = outlinesIn(nodes);
  const headingsOf = (among: Node[]): Node[] => among.filter((node) => node.kind === "heading" && isResearched(node));
  const listed = outlines.flatMap(({ children }) => {
    const items = sectionsListedIn(
      children.filter((node) => node.kind !== "line" || headingsOf(children).length === 0),
      prose,
    );
    return merged(
      items,
      headingsOf(children).flatMap((node) => sectionsOfHeading(node, prose)),
    );
  });
  // What comes before the outline, or before "Section 1", is background.
  const start = nodes.findIndex(
    (node) =>
      (node.kind === "heading" && NUMBERED.test(node.text)) ||
      (listed.length > 0 && /\b(outline|contents)\b/i.test(node.text) && outlines.includes(node)),
  );
  const headed = headingsOf(nodes.slice(Math.max(0, start))).flatMap((node) => sectionsOfHeading(node, prose));

  const worthwhile = (sections: Section[]): Section[] =>
    sections.filter(({ topic, points }) => topic || points.length > 0);
  const sections = worthwhile(merged(listed, headed));
  if (sections.some(({ topic }) => topic)) return { title, sections };
  const loose = nodes.filter((node) => node.kind !== "heading");
  const hasList = loose.some((node) => node.kind === "item" || (node.kind === "label" && isResearched(node)));
  const fromList = hasList || !title ? worthwhile(sectionsListedIn(loose, prose)) : [];
  if (fromList.length > 0 || !title) return { title, sections: [...fromList, ...sections] };
  return { title, sections: [{ title, topic: title, points: pointsUnder(loose, prose) }, ...sections] };
}
