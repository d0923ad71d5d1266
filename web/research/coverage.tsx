// Sections against sources. It is one stop for the Tab key, and the arrow keys move within it.
import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../format.ts";
import { nameOf, type Quote, type Source, useReading } from "./reading.ts";

/** A wider map would be nearly all blank. Past this, or past what fits, each row holds only its own sources, by number. */
const MOST_COLUMNS = 14;
/** In pixels, as the style sheet has them: a column with its spacing, and the least that the rest of the card takes. */
const COLUMN_WIDTH = 31;
const OTHER_WIDTH = 190;

export const sectionId = (at: number): string => `section-${at}`;

function moveFocus(event: KeyboardEvent): void {
  const from = event.target as HTMLButtonElement;
  const row = from.closest("tr");
  const inRow = [...(row?.querySelectorAll("button") ?? [])];
  const at = inRow.indexOf(from);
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

/** A section's quotes from one source. Each click opens the next. */
function Cell({
  quotes: all,
  source,
  isNumbered,
}: {
  quotes: Quote[];
  source: Source;
  isNumbered?: boolean;
}): VNode | null {
  const { spot, open } = useReading();
  const quotes = all.filter((quote) => quote.source === source.id);
  if (quotes.length === 0) return null;
  const at = quotes.indexOf(spot as Quote);
  const label = `${count(quotes.length, "quote")} from ${nameOf(source)}, source ${source.number}`;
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
      {isNumbered ? source.number : quotes.length}
    </button>
  );
}

/** With no `columns`, its own sources stand side by side. */
function Cells({ quotes, columns }: { quotes: Quote[]; columns?: Source[] }): VNode {
  const { sources } = useReading();
  if (columns)
    return (
      <>
        {columns.map((source) => (
          <td key={source.id}>
            <Cell quotes={quotes} source={source} />
          </td>
        ))}
      </>
    );
  const own = new Set(quotes.flatMap(({ source }) => sources.get(source) ?? []));
  return (
    <td class="packed">
      {[...own].map((source) => (
        <Cell key={source.id} quotes={quotes} source={source} isNumbered />
      ))}
    </td>
  );
}

function Legend({ sources }: { sources: Source[] }): VNode {
  return (
    <ul class="legend">
      {sources.map((source) => (
        <li key={source.id}>
          <span class="number">{source.number}</span> <small class="clipped">{nameOf(source)}</small>
        </li>
      ))}
    </ul>
  );
}

function useColumnsThatFit(card: RefObject<HTMLElement | null>): number {
  const [most, setMost] = useState(MOST_COLUMNS);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const room = (entry?.contentRect.width ?? 0) - OTHER_WIDTH;
      setMost(Math.min(MOST_COLUMNS, Math.floor(room / COLUMN_WIDTH)));
    });
    if (card.current) observer.observe(card.current);
    return () => observer.disconnect();
  }, []);
  return most;
}

export function Coverage(): VNode {
  const card = useRef<HTMLElement>(null);
  const most = useColumnsThatFit(card);
  const { sections, sources } = useReading().dossier;
  const ids = new Set(sections.flatMap(({ quotes }) => quotes.map(({ source }) => source)));
  const quoted = sources.filter(({ id }) => ids.has(id));
  const unquoted = sources.filter(({ id, status }) => status === "read" && !ids.has(id)).length;
  const columns = quoted.length <= most ? quoted : undefined;
  return (
    <section ref={card} class="card coverage" aria-labelledby="coverage">
      <header>
        <h2 id="coverage">Coverage</h2>
        <span class="muted">
          {columns ? "Quotes by source" : "A stronger colour means more quotes"}
          {unquoted > 0 && `; ${count(unquoted, "source")} gave none`}
        </span>
      </header>
      <div class="scroller">
        <table onKeyDown={moveFocus}>
          <thead>
            <tr>
              <th scope="col">Section</th>
              {columns?.map((source) => (
                <th key={source.id} scope="col" title={nameOf(source)}>
                  {source.number}
                </th>
              )) ?? <th scope="col">Sources</th>}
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
                <Cells quotes={quotes} columns={columns} />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {quoted.length > 0 && quoted.length <= MOST_COLUMNS && <Legend sources={quoted} />}
    </section>
  );
}
