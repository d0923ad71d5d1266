import type { VNode } from "preact";
import type { RackView } from "../../src/serve/ui/rack.ts";
import { dollars, number, percent } from "../format.ts";
import { Figures } from "../parts/figures.tsx";

/** The class that gives a server its colour. */
export const hueOf = (at: number): string => `hue-${at % 6}`;

export function Summary({ rack: { servers, tokens, carried, prices } }: { rack: RackView }): VNode {
  const tools = servers.flatMap((server) => server.tools);
  const most = tools.reduce((sum, tool) => sum + tool.tokens, 0);
  return (
    <section class="card padded stack summary" aria-label="What each request carries">
      <div class="row spread">
        <div aria-live="polite" aria-atomic="true">
          <Figures of={{ "Tokens in each request": number(tokens), Tools: `${carried.length} of ${tools.length}` }} />
        </div>
        <table class="prices">
          <caption>Each 1,000 requests, uncached</caption>
          <tbody>
            {prices.map(({ model, thousandRequestsUsd }) => (
              <tr key={model}>
                <th scope="row">{model}</th>
                <td>{dollars(thousandRequestsUsd)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="track tall" aria-hidden="true">
        {servers.map((server, at) => (
          <span
            key={server.name}
            class={hueOf(at)}
            title={server.name}
            style={{ width: percent(server.tokens, most) }}
          />
        ))}
      </div>
    </section>
  );
}
