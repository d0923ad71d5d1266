import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { number } from "../format.ts";
import { Button } from "./button.tsx";

/** A list that shows its first items, and the rest when asked. */
export function Few({ most, look, children }: { most: number; look: string; children: VNode[] }): VNode {
  const [isWhole, setWhole] = useState(false);
  return (
    <>
      <ul class={look}>{isWhole ? children : children.slice(0, most)}</ul>
      {children.length > most && (
        <div>
          <Button look="small quiet" onClick={() => setWhole(!isWhole)}>
            {isWhole ? "Show fewer" : `Show all ${number(children.length)}`}
          </Button>
        </div>
      )}
    </>
  );
}
