import type { VNode } from "preact";
import type { Dropped } from "../../src/research/folder/dropped.ts";
import { count } from "../format.ts";
import { Button } from "../parts/button.tsx";
import { Few } from "../parts/few.tsx";
import { Failure } from "./failure.tsx";
import { nameOf, type Source, useReading } from "./reading.ts";

function Row({ source, quotes }: { source: Source; quotes: number }): VNode {
  const { spot, open, actions } = useReading();
  const { id, origin, snippet, reason } = source;
  return (
    <li aria-current={spot?.source === id || undefined}>
      <span class="number">{source.number}</span>
      <button type="button" class="named" onClick={() => open({ source: id })}>
        <b>{nameOf(source)}</b> <small>{origin}</small>
        {reason && <small>An earlier copy: {reason}</small>}
      </button>
      {snippet && <span class="badge plain">snippet</span>}
      <small>{quotes > 0 ? count(quotes, "quote") : "not quoted"}</small>
      {actions && (
        <Button
          look="small quiet"
          label={`Drop ${nameOf(source)}`}
          isOff={actions.isBusy}
          onClick={() => actions.drop(id)}
        >
          Drop
        </Button>
      )}
    </li>
  );
}

function DroppedList({ dropped }: { dropped: Dropped[] }): VNode | null {
  const { actions } = useReading();
  if (!actions || dropped.length === 0) return null;
  return (
    <>
      <h2 class="label">Dropped</h2>
      <ul class="card rows">
        {dropped.map(({ id, origin, title }) => (
          <li key={id}>
            <span class="named">
              <b>{title ?? origin}</b> <small>{title && origin}</small>
            </span>
            <Button
              look="small"
              label={`Restore ${title ?? origin}`}
              isOff={actions.isBusy}
              onClick={() => actions.restore(id)}
            >
              Restore
            </Button>
          </li>
        ))}
      </ul>
    </>
  );
}

export function SourceList({ dropped }: { dropped: Dropped[] }): VNode {
  const { sources, sections } = useReading().dossier;
  const quoted = sections.flatMap(({ quotes }) => quotes.map(({ source }) => source));
  const [failed, read] = (["failed", "read"] as const).map((status) => sources.filter((one) => one.status === status));
  return (
    <>
      {failed?.map((source) => (
        <Failure key={source.id} source={source} />
      ))}
      <Few most={300} look="card rows">
        {(read ?? []).map((source) => (
          <Row key={source.id} source={source} quotes={quoted.filter((id) => id === source.id).length} />
        ))}
      </Few>
      <DroppedList dropped={dropped} />
    </>
  );
}
