import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SourceText } from "../../src/serve/ui/dossier.ts";
import { useLoad } from "../hooks/load.ts";
import { Button } from "../parts/button.tsx";
import { Icon } from "../parts/icon.tsx";
import { isWebAddress, OutsideLink } from "../parts/link.tsx";
import { Notice } from "../parts/notice.tsx";
import { nameOf, type Source, type Spot } from "./reading.ts";
import { SourceBody } from "./source-body.tsx";

interface Props {
  source: Source;
  spot: Spot;
  textOf(id: string): Promise<SourceText>;
  onClose(): void;
}

export function SourcePane({ source, spot, textOf, onClose }: Props): VNode {
  // Each time the research is written again, `source` is a new object, and its text may be new too.
  const { value: text, error } = useLoad(() => textOf(source.id), [source]);
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => body.current?.focus({ preventScroll: true }), [spot]);
  useLayoutEffect(() => {
    const closeOnEscape = ({ key }: KeyboardEvent): unknown => key === "Escape" && onClose();
    addEventListener("keydown", closeOnEscape);
    return () => removeEventListener("keydown", closeOnEscape);
  }, []);

  const original = spot.link ?? source.origin;
  const facts = [spot.place, text?.author, text?.date?.slice(0, 10)].filter(Boolean);
  return (
    <aside class="source" aria-label="Source">
      <header>
        <span class="number">{source.number}</span>
        <div>
          <h2>{nameOf(source)}</h2>
          {source.title && (
            <p class="muted clipped" title={source.origin}>
              {source.origin}
            </p>
          )}
          <p class="muted">{facts.join(" · ")}</p>
        </div>
        {isWebAddress(original) && (
          <OutsideLink href={original} look="button small">
            Original <Icon name="out" />
          </OutsideLink>
        )}
        <Button look="small quiet" icon="close" label="Close the source" onClick={onClose} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
      <div class="source-body stack" ref={body} tabIndex={0}>
        <Notice tone="bad">{error}</Notice>
        <Notice tone="info">{source.snippet && "Only a search snippet of this page was read."}</Notice>
        <Notice tone="info">
          {text?.writtenBy && `${text.writtenBy} wrote this transcript, so it may not be exact.`}
        </Notice>
        <Notice tone="warn">{text?.unread}</Notice>
        {text && <SourceBody markdown={text.markdown} spot={spot} />}
      </div>
    </aside>
  );
}
