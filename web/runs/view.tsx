import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { RunRow } from "../../src/serve/ui/runs.ts";
import { api, withQuery } from "../api.ts";
import { moment } from "../format.ts";
import { useLoad } from "../hooks/load.ts";
import { linkTo } from "../hooks/route.ts";
import { Empty, Unloaded } from "../parts/empty.tsx";
import { Notice } from "../parts/notice.tsx";
import { Status } from "../parts/status.tsx";
import { Run } from "./run.tsx";

function RunList({ title, runs, current }: { title: string; runs: RunRow[]; current: string }): VNode | null {
  if (runs.length === 0) return null;
  return (
    <section class="stack tight" aria-label={title}>
      <h2 class="label">{title}</h2>
      <ul class="runs">
        {runs.map(({ id, tool, subject, status, startedAt }) => (
          <li key={id}>
            <a href={linkTo("runs", { id })} aria-current={id === current || undefined}>
              <Status status={status} />
              <span class="named">
                <b class="clipped">{tool}</b> <small class="clipped">{subject}</small>
              </span>
              <small>{moment(startedAt)}</small>
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function RunsView({ id }: { id?: string }): VNode {
  // A run that arrives must not take the place of the one whose buttons the user is about to press.
  const first = useRef<string | undefined>(undefined);
  const load = (): Promise<RunRow[]> => api(withQuery("runs", { shown: id ?? first.current }));
  const { value: runs, error, reload } = useLoad(load, [], 1000);
  if (!runs) return <Unloaded error={error} />;
  const waiting = runs.filter(({ status }) => status === "paused");
  first.current ??= (waiting[0] ?? runs[0])?.id;
  const current = id ?? first.current;
  if (!current)
    return (
      <Empty icon="clock" title="No runs yet" isPage>
        A run appears here once it changes something or waits for an answer, whether it began in this page, a terminal
        or an MCP host. <a href={linkTo("research")}>Start some research</a>.
      </Empty>
    );
  return (
    <div class={`split listed ${id ? "chosen" : ""}`}>
      <div class="column side">
        <h1>Runs</h1>
        <Notice tone="bad">{error}</Notice>
        <RunList title="Waiting for you" runs={waiting} current={current} />
        <RunList title="Recent" runs={runs.filter(({ status }) => status !== "paused")} current={current} />
      </div>
      <Run key={current} id={current} row={runs.find((run) => run.id === current)} onAnswered={reload} />
    </div>
  );
}
