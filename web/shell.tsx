import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { api } from "./api.ts";
import { useLoad } from "./hooks/load.ts";
import { useRoute } from "./hooks/route.ts";
import { Empty } from "./parts/empty.tsx";
import { Brand } from "./parts/icon.tsx";
import { Tally } from "./parts/tabs.tsx";
import { ResearchView } from "./research/view.tsx";
import { RunsView } from "./runs/view.tsx";
import { ServersView } from "./servers/view.tsx";
import { token } from "./token.ts";

const VIEWS = { research: "Research", runs: "Runs", servers: "Servers" };
type View = keyof typeof VIEWS;

/** Where each view was left, so that its link leads back there. */
const lastAddress = new Map<string, string>();

function Waiting(): VNode {
  const { value = 0 } = useLoad(() => api<number>("runs/waiting"), [], 2000);
  return <Tally of={value} tone="warn" says="waiting" />;
}

export function Shell(): VNode {
  const { path, query } = useRoute();
  const view = Object.hasOwn(VIEWS, path) ? (path as View) : "research";
  if (path === "research") lastAddress.set(view, location.hash);
  useEffect(() => {
    document.title = `${VIEWS[view]} · Nova`;
  }, [view]);

  if (!token())
    return (
      <main>
        <Empty icon="lock" title="This page needs its token" isPage>
          Open the whole address that <code>nova ui</code> printed in your terminal.
        </Empty>
      </main>
    );
  return (
    <>
      <header class="bar">
        <Brand />
        <nav aria-label="Views">
          {Object.entries(VIEWS).map(([name, title]) => (
            <a key={name} href={lastAddress.get(name) ?? `#/${name}`} aria-current={name === view ? "page" : undefined}>
              {title}
              {name === "runs" && <Waiting />}
            </a>
          ))}
        </nav>
      </header>
      <main>
        {view === "research" && <ResearchView folder={query.folder} isNew={"new" in query} />}
        {view === "runs" && <RunsView id={query.id} />}
        {view === "servers" && <ServersView />}
      </main>
    </>
  );
}
