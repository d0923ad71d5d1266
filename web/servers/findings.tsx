import type { VNode } from "preact";
import type { RackView } from "../../src/serve/ui/rack.ts";
import { Empty } from "../parts/empty.tsx";
import { Few } from "../parts/few.tsx";

const TONES = { error: "bad", warning: "warn", info: "plain" };

export function Findings({ findings }: Pick<RackView, "findings">): VNode {
  if (findings.length === 0)
    return (
      <Empty icon="check" title="No findings">
        The lint of <code>nova inspect</code> finds nothing wrong with the tools that are on.
      </Empty>
    );
  return (
    <Few most={30} look="stack tight">
      {findings.map(({ rule, severity, server, tool, message, fix }, at) => (
        <li key={at} class="card padded stack tight">
          <p class="row">
            <span class={`badge ${TONES[severity]}`}>{severity}</span>
            <code>{tool ? `${server}__${tool}` : server}</code>
            <small>{rule}</small>
          </p>
          <p>{message}</p>
          <small>{fix}</small>
        </li>
      ))}
    </Few>
  );
}
