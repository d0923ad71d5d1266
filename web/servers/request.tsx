import type { VNode } from "preact";
import type { RackView } from "../../src/serve/ui/rack.ts";
import { number } from "../format.ts";
import { Json } from "../parts/code.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import { Empty } from "../parts/empty.tsx";
import { Notice } from "../parts/notice.tsx";

export function Request({ rack: { carried, tokens, searchAbove } }: { rack: RackView }): VNode {
  if (carried.length === 0)
    return (
      <Empty icon="plug" title="A request carries no tools">
        Switch a server on, and its definitions appear here.
      </Empty>
    );
  return (
    <>
      <p class="muted">A host sends the model these definitions with every message.</p>
      <Notice tone="info">
        {tokens > searchAbove &&
          `Above about ${number(searchAbove)} tokens, nova chat sends one search tool in their place.`}
      </Notice>
      <div class="card">
        {carried.map((tool) => (
          <Disclosure key={tool.name} details={() => <Json value={tool} />}>
            <span class="named">
              <code>{tool.name}</code> <small class="clipped">{tool.description}</small>
            </span>
          </Disclosure>
        ))}
      </div>
    </>
  );
}
