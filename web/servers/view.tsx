import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RackView } from "../../src/serve/ui/rack.ts";
import { api } from "../api.ts";
import { useLoad } from "../hooks/load.ts";
import { useTask } from "../hooks/task.ts";
import { Empty, Unloaded } from "../parts/empty.tsx";
import { Notice } from "../parts/notice.tsx";
import { Lasting, Tabs, Tally } from "../parts/tabs.tsx";
import { Call } from "./call.tsx";
import { Clashes } from "./clashes.tsx";
import { Findings } from "./findings.tsx";
import { Request } from "./request.tsx";
import { ServerCard } from "./server-card.tsx";
import { Summary } from "./summary.tsx";

const TABS = ["Request", "Clashes", "Findings", "Call"];

export function ServersView(): VNode {
  const [isConnecting, setConnecting] = useState(true);
  async function load(): Promise<RackView> {
    const rack = await api<RackView>("servers");
    setConnecting(rack.servers.some(({ state }) => state === "connecting"));
    return rack;
  }
  const { value: rack, error, reload } = useLoad(load, [], isConnecting ? 300 : 3000);
  const flip = useTask();
  const [tab, setTab] = useState("Request");
  const [chosen, setChosen] = useState<{ server: string; tool: string }>();
  if (!rack) return <Unloaded error={error} />;

  const server = rack.servers.find(({ name }) => name === chosen?.server);
  const tool = server?.tools.find(({ name }) => name === chosen?.tool);
  const largest = Math.max(0, ...rack.servers.flatMap(({ tools }) => tools.map(({ tokens }) => tokens)));
  const extras = {
    Clashes: <Tally of={rack.clashes.length} tone="warn" />,
    Findings: <Tally of={rack.findings.length} />,
  };
  return (
    <div class="split">
      <div class="column">
        <header class="heading">
          <h1>Servers</h1>
          <p class="muted">Try what a request would carry. The switches change no config.</p>
        </header>
        <Notice tone="bad">{error ?? flip.error}</Notice>
        <Summary rack={rack} />
        {rack.servers.map((one, at) => (
          <ServerCard
            key={one.name}
            server={one}
            at={at}
            largest={largest}
            chosen={one === server ? tool : undefined}
            onFlip={(tool, isOn) =>
              flip.run(() => api("servers/switch", { server: one.name, tool, isOn }).then(reload))
            }
            onChoose={(tool) => {
              setChosen({ server: one.name, tool });
              setTab("Call");
            }}
          />
        ))}
        {rack.servers.length === 1 && rack.servers[0]?.name === "nova" && (
          <Notice tone="info">
            These are Nova's own tools. Add your servers under <code>mcpServers</code> in <code>nova.json</code>, or
            name another host's file with <code>nova ui --config</code>.
          </Notice>
        )}
      </div>
      <aside class="column side" aria-label="Details">
        <Tabs label="Details" names={TABS} current={tab} extras={extras} onChoose={setTab}>
          {tab === "Request" && <Request rack={rack} />}
          {tab === "Clashes" && <Clashes clashes={rack.clashes} />}
          {tab === "Findings" && <Findings findings={rack.findings} />}
          <Lasting isShown={tab === "Call"}>
            {server && tool ? (
              <Call key={`${server.name}__${tool.name}`} server={server} tool={tool} />
            ) : (
              <Empty icon="plug" title="No tool is chosen">
                Choose a tool's name, to call it from a form and see the messages.
              </Empty>
            )}
          </Lasting>
        </Tabs>
      </aside>
    </div>
  );
}
