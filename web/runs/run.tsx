import { EventType } from "@ag-ui/core";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Reply, RunRow, RunState } from "../../src/serve/ui/runs.ts";
import { api } from "../api.ts";
import { dollars, duration, moment, number } from "../format.ts";
import { useEvents } from "../hooks/events.ts";
import { linkTo } from "../hooks/route.ts";
import { useTask } from "../hooks/task.ts";
import { Button } from "../parts/button.tsx";
import { Unloaded } from "../parts/empty.tsx";
import { Figures } from "../parts/figures.tsx";
import { Icon } from "../parts/icon.tsx";
import { Notice } from "../parts/notice.tsx";
import { StatusBadge } from "../parts/status.tsx";
import { Approval } from "./approval.tsx";
import { Timeline } from "./timeline.tsx";

/** The stream ends when the run stops, and is joined again when the list shows that the run has moved. */
function useRunState(id: string, row?: RunRow): { state?: RunState; error?: string } {
  const { events, isRunning, error, start } = useEvents("runs/follow");
  const last = useRef<RunState | undefined>(undefined);
  last.current = events.findLast((event) => event.type === EventType.STATE_SNAPSHOT)?.snapshot ?? last.current;
  const isBehind = row && last.current && row.updatedAt > last.current.updatedAt;
  useEffect(() => void start({ id }), []);
  useEffect(() => {
    if (isBehind && !isRunning) void start({ id });
  }, [row]);
  return { state: last.current, error };
}

export function Run({ id, row, onAnswered }: { id: string; row?: RunRow; onAnswered(): Promise<void> }): VNode {
  const { state, error } = useRunState(id, row);
  const answering = useTask();
  if (!state) return <Unloaded error={error} />;

  const { tool, subject, status, startedAt, owner, waiting, ms, usage, spans } = state;
  const answer = (reply: Omit<Reply, "id">): unknown =>
    answering.run(() => api("runs/answer", { ...reply, id }).finally(onAnswered));
  const figures = {
    Time: duration(ms),
    "Tool calls": number(spans.filter(({ kind }) => kind === "tool").length),
    "Tokens in": number(usage.inputTokens),
    "Tokens out": number(usage.outputTokens),
    Cost: dollars(usage.costUsd),
  };
  return (
    <section class="column run" aria-label="Run">
      <a class="button small quiet back" href={linkTo("runs")}>
        <Icon name="back" /> All runs
      </a>
      <header class="heading">
        <div class="row">
          <h2>{tool}</h2>
          <span role="status">
            <StatusBadge status={status} />
          </span>
        </div>
        <p class="muted">{[subject, moment(startedAt), owner && `for ${owner}`, id].filter(Boolean).join(" · ")}</p>
      </header>
      <Notice tone="bad">{error ?? answering.error}</Notice>
      <Notice tone="info">{state.progress}</Notice>
      {waiting && <Approval key={waiting.mark} {...waiting} isBusy={answering.isBusy} onAnswer={answer} />}
      {(status === "interrupted" || status === "cancelled") && (
        <div class="row">
          <Button icon="play" isOff={answering.isBusy} onClick={() => answer({})}>
            Go on
          </Button>
          <small>It was cut short. What it finished is not done again.</small>
        </div>
      )}
      {spans.length > 0 && (
        <>
          <Figures of={figures} />
          <Timeline id={id} spans={spans} ms={ms} />
        </>
      )}
    </section>
  );
}
