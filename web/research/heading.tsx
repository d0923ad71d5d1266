import type { ComponentChildren, VNode } from "preact";
import type { Dossier } from "../../src/serve/ui/dossier.ts";
import { count } from "../format.ts";

function Facts({ dossier: { sources, sections } }: { dossier: Dossier }): VNode {
  const failed = sources.filter(({ status }) => status === "failed").length;
  const gaps = sections.flatMap((section) => section.gaps).length;
  return (
    <p class="facts">
      <span>{count(sections.flatMap(({ quotes }) => quotes).length, "quote")}</span>
      <span>{count(sources.length - failed, "source")} read</span>
      {gaps > 0 && <span class="badge warn">{count(gaps, "gap")}</span>}
      {failed > 0 && <span class="badge bad">{failed} failed</span>}
    </p>
  );
}

interface Props {
  title: string;
  dossier?: Dossier;
  /** The controls. */
  children?: ComponentChildren;
}

export function Heading({ title, dossier, children }: Props): VNode {
  return (
    <header class="heading">
      <h1>{title}</h1>
      {dossier && <Facts dossier={dossier} />}
      {children}
    </header>
  );
}
