import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Dossier, SourceText } from "../../src/serve/ui/dossier.ts";
import { type Actions, ReadingContext, type Spot } from "./reading.ts";
import { SourcePane } from "./source-pane.tsx";

interface Props {
  dossier: Dossier;
  actions?: Actions;
  textOf(id: string): Promise<SourceText>;
  /** What stands beside the work while no source is open. */
  side: ComponentChildren;
  children: ComponentChildren;
}

/** The research on one side, and the source that was last chosen on the other. */
export function Reader({ dossier, actions, textOf, side, children }: Props): VNode {
  const [spot, setSpot] = useState<Spot>();
  const opener = useRef<Element | null>(null);
  const sources = useMemo(() => new Map(dossier.sources.map((one) => [one.id, one])), [dossier]);
  const source = spot && sources.get(spot.source);

  function open(next: Spot, from = document.activeElement): void {
    opener.current = from;
    setSpot(next);
  }
  useLayoutEffect(() => {
    if (!source && opener.current instanceof HTMLElement) opener.current.focus({ preventScroll: true });
  }, [source]);
  // A new run is shown where the source is.
  useLayoutEffect(() => {
    if (actions?.isBusy) setSpot(undefined);
  }, [actions?.isBusy]);

  return (
    <ReadingContext.Provider value={{ dossier, sources, spot, open, actions }}>
      <div class="split reader">
        <div class="column">{children}</div>
        {source ? (
          <SourcePane key={source.id} source={source} spot={spot} textOf={textOf} onClose={() => setSpot(undefined)} />
        ) : (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, and may hold no control.
          <aside class="column side" aria-label="Overview" tabIndex={0}>
            {side}
          </aside>
        )}
      </div>
    </ReadingContext.Provider>
  );
}
