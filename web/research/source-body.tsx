import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { draw } from "../markdown/markdown.tsx";
import { marksFor } from "../markdown/marks.ts";
import { leavesOf, parse } from "../markdown/parse.ts";
import { Button } from "../parts/button.tsx";
import { Notice } from "../parts/notice.tsx";
import type { Spot } from "./reading.ts";

/** A book is drawn this many blocks at a time, on each side of the passage. */
const BLOCKS = 200;

export function SourceBody({ markdown, spot }: { markdown: string; spot: Spot }): VNode {
  const blocks = useMemo(() => parse(markdown), [markdown]);
  const { marks, middle } = useMemo(() => {
    const marks = spot.text ? marksFor(blocks, { ...spot, text: spot.text }) : undefined;
    const holder = marks?.size ? blocks.findIndex((block) => leavesOf(block).some((leaf) => marks.has(leaf))) : 0;
    return { marks, middle: holder };
  }, [blocks, spot]);
  const [reach, setReach] = useState({ before: BLOCKS, after: BLOCKS });
  const [start, end] = [Math.max(0, middle - reach.before), middle + reach.after];

  const text = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const mark = text.current?.querySelector("mark");
    const pane = text.current?.parentElement;
    if (!pane) return;
    const below = mark ? mark.getBoundingClientRect().top - pane.getBoundingClientRect().top : -pane.scrollTop;
    pane.scrollTop += below - pane.clientHeight / 3;
  }, [marks]);

  const drawn = useMemo(
    () =>
      blocks
        .slice(start, end)
        .map((block, at) => <Fragment key={start + at}>{draw(block, { marks, hasLinks: true })}</Fragment>),
    [blocks, marks, start, end],
  );
  return (
    <>
      <Notice tone="warn">
        {spot.text && !marks && "The passage was not found in this text, which may have changed since it was quoted."}
      </Notice>
      {start > 0 && (
        <Button onClick={() => setReach({ ...reach, before: 2 * reach.before })}>Show what comes before</Button>
      )}
      <div class="prose" ref={text}>
        {drawn}
      </div>
      {end < blocks.length && (
        <Button onClick={() => setReach({ ...reach, after: 2 * reach.after })}>Show what comes after</Button>
      )}
    </>
  );
}
