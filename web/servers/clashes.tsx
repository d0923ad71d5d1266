import type { VNode } from "preact";
import type { RackView } from "../../src/serve/ui/rack.ts";
import { Empty } from "../parts/empty.tsx";
import { Icon } from "../parts/icon.tsx";

function Route({ name, to }: { name: string; to: string }): VNode {
  return (
    <p class="row">
      <code>{name}</code> <Icon name="forth" /> <span class="unseen">goes to</span> <b>{to}</b>
    </p>
  );
}

export function Clashes({ clashes }: Pick<RackView, "clashes">): VNode {
  if (clashes.length === 0)
    return (
      <Empty icon="check" title="No names clash">
        Each tool that is on has a name of its own, so a call goes to the same server with or without prefixes.
      </Empty>
    );
  return (
    <ul class="stack">
      {clashes.map(({ tool, servers, last, bare }) => (
        <li key={tool} class="card padded stack tight">
          <h2>
            <code>{tool}</code>
          </h2>
          <h3 class="label">With prefixes, as in Nova</h3>
          {servers.map((server) => (
            <Route key={server} name={`${server}__${tool}`} to={server} />
          ))}
          <small>The bare name is refused: {bare}</small>
          <h3 class="label">In a host without prefixes</h3>
          <Route name={tool} to={last} />
          <small>The server that is listed last wins, and the others' tool cannot be called.</small>
        </li>
      ))}
    </ul>
  );
}
