import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Excerpt } from "../markdown/markdown.tsx";
import { nameOf, type Spot, useReading } from "./reading.ts";

/** A quote or a search hit. A click anywhere on it opens its source, unless the click selected some words. */
export function PassageCard({ passage }: { passage: Spot & { text: string } }): VNode {
  const { sources, spot, open } = useReading();
  const source = sources.get(passage.source);
  const credit = useRef<HTMLButtonElement>(null);

  function choose({ target }: MouseEvent): void {
    if (!credit.current?.contains(target as Node) && !getSelection()?.isCollapsed) return;
    open(passage, credit.current);
  }
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: The keyboard has the button, whose click comes here.
    <figure class="passage" aria-current={spot === passage || undefined} onClick={choose}>
      <blockquote>
        <Excerpt text={passage.text} opener={passage.opener} />
      </blockquote>
      <figcaption>
        <button type="button" ref={credit}>
          <span class="number">{source?.number}</span> <span class="clipped">{nameOf(source)}</span>{" "}
          {passage.place && <span class="place">{passage.place}</span>}
        </button>
      </figcaption>
    </figure>
  );
}
