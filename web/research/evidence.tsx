import type { VNode } from "preact";
import { Coverage, sectionId } from "./coverage.tsx";
import { Gap } from "./gap.tsx";
import { PassageCard } from "./passage-card.tsx";
import { nameOf, type Section, useReading } from "./reading.ts";

/** What a model wrote, with a button for each quote that it rests on. */
function Statements({ title, statements = [] }: { title: string; statements: Section["summary"] }): VNode | null {
  const { sources, open } = useReading();
  if (statements.length === 0) return null;
  return (
    <div class="statements">
      <h3>{title}</h3>
      {statements.map(({ text, cites }) => (
        <p key={text}>
          {text}
          {cites.map((cite, at) => {
            const source = sources.get(cite.source);
            return (
              source && (
                <button key={at} type="button" class="number" title={nameOf(source)} onClick={() => open(cite)}>
                  {source.number}
                </button>
              )
            );
          })}
        </p>
      ))}
    </div>
  );
}

export function Evidence(): VNode {
  const { sections } = useReading().dossier;
  return (
    <>
      <Coverage />
      {sections.map(({ title, quotes, gaps, summary, disagreements }, at) => (
        <section key={at} class="section stack">
          <h2 id={sectionId(at)} tabIndex={-1}>
            {title}
          </h2>
          <Statements title="A model's summary" statements={summary} />
          <Statements title="Where a model found the sources at odds" statements={disagreements} />
          {quotes.map((quote, place) => (
            <PassageCard key={place} passage={quote} />
          ))}
          {gaps.map((gap) => (
            <Gap key={gap} gap={gap} caption="Nothing was found on" />
          ))}
        </section>
      ))}
    </>
  );
}
