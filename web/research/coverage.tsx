// Sections against sources. It is one stop for the Tab key, and the arrow keys move within it.
import type { VNode } from "preact";
import { count } from "../format.ts";
import { nameOf, type Quote, type Source, useReading } from "./reading.ts";

/** With more, a source's name is in its cells' tooltips and in the Sources tab. */
const MOST_IN_LEGEND = 12;

export const sectionId = (at: number): string => `section-${at}`;

function moveFocus(event: KeyboardEvent): void {
  const from = event.target as HTMLElement;
  const row = from.closest("tr");
  const inRow = [...(row?.querySelectorAll("button") ?? [])];
  const at = inRow.indexOf(from as HTMLButtonElement);
  const to = {
    ArrowLeft: inRow[at - 1],
    ArrowRight: inRow[at + 1],
    ArrowUp: row?.previousElementSibling?.querySelector("button"),
    ArrowDown: row?.nextElementSibling?.querySelector("button"),
  }[event.key];
  if (!to) return;
  event.preventDefault();
  to.focus();
}

/** Each click opens the next of its quotes. */
function Cell({ quotes, source }: { quotes: Quote[]; source: Source }): VNode {
  const { spot, open } = useReading();
  const at = quotes.indexOf(spot as Quote);
  const label = `${count(quotes.length, "quote")} from ${nameOf(source)}`;
  return (
    <button
      type="button"
      class={`cell depth-${Math.min(quotes.length, 3)}`}
      tabIndex={-1}
      title={label}
      aria-label={label}
      aria-current={at >= 0 || undefined}
      onClick={() => open(quotes[(at + 1) % quotes.length] as Quote)}
    >
      {quotes.length}
    </button>
  );
}

export function Coverage(): VNode {
  const { sections, sources } = useReading().dossier;
  const quoted = new Set(sections.flatMap(({ quotes }) => quotes.map(({ source }) => source)));
  const columns = sources.filter(({ id }) => quoted.has(id));
  const unquoted = sources.filter(({ id, status }) => status === "read" && !quoted.has(id)).length;
  return (
    <section class="card coverage" aria-labelledby="coverage">
      <header>
        <h2 id="coverage">Coverage</h2>
        <span class="muted">Quotes by source{unquoted > 0 && `; ${count(unquoted, "source")} gave none`}</span>
      </header>
      <div class="scroller">
        <table onKeyDown={moveFocus}>
          <thead>
            <tr>
              <th scope="col">Section</th>
              {columns.map((source) => (
                <th key={source.id} scope="col" title={nameOf(source)}>
                  {source.number}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sections.map(({ title, quotes, gaps }, at) => (
              <tr key={at}>
                <th scope="row">
                  <button
                    type="button"
                    tabIndex={at === 0 ? 0 : -1}
                    title={title}
                    onClick={() => document.getElementById(sectionId(at))?.focus()}
                  >
                    <span>{title}</span>
                    {gaps.length > 0 && <span class="badge warn">{count(gaps.length, "gap")}</span>}
                  </button>
                </th>
                {columns.map((source) => {
                  const own = quotes.filter((quote) => quote.source === source.id);
                  return <td key={source.id}>{own.length > 0 && <Cell quotes={own} source={source} />}</td>;
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {columns.length <= MOST_IN_LEGEND && (
        <ul class="legend">
          {columns.map((source) => (
            <li key={source.id}>
              <span class="number">{source.number}</span> <small class="clipped">{nameOf(source)}</small>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
