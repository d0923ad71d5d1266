// What still needs work, and what has been searched for.
import type { VNode } from "preact";
import { count } from "../format.ts";
import { Empty } from "../parts/empty.tsx";
import { Few } from "../parts/few.tsx";
import { Status } from "../parts/status.tsx";
import { Failure } from "./failure.tsx";
import { Gap } from "./gap.tsx";
import { useReading } from "./reading.ts";

function Group({
  title,
  look = "stack tight",
  children,
}: {
  title: string;
  look?: string;
  children: VNode[];
}): VNode | null {
  if (children.length === 0) return null;
  return (
    <section class="stack tight">
      <h2 class="label">{title}</h2>
      <Few most={5} look={look}>
        {children}
      </Few>
    </section>
  );
}

export function Overview(): VNode {
  const { sources, sections, rounds } = useReading().dossier;
  return (
    <div class="overview">
      <Group title="Failed sources">
        {sources
          .filter(({ status }) => status === "failed")
          .map((source) => (
            <li key={source.id}>
              <Failure source={source} />
            </li>
          ))}
      </Group>
      <Group title="Gaps">
        {sections.flatMap(({ title, gaps }) =>
          gaps.map((gap) => (
            <li key={title + gap}>
              <Gap gap={gap} caption={gap === title ? undefined : title} />
            </li>
          )),
        )}
      </Group>
      {rounds.map((round, at) => (
        <Group key={at} title={`Search round ${at + 1}`} look="items">
          {round.map(({ query, results = 0, error }) => (
            <li key={query}>
              <Status status={error ? "failed" : "done"} />
              <span>{query}</span>
              <small>{error ?? count(results, "result")}</small>
            </li>
          ))}
        </Group>
      ))}
      <Empty icon="page" title="Check any quote">
        Choose one, and its source opens here with the passage marked.
      </Empty>
    </div>
  );
}
