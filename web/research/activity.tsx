// The run as it happens.
import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { ItemEvent } from "../../src/core/event.ts";
import { closingLine } from "../../src/research/summary.ts";
import type { Research } from "../../src/research/workflow.ts";
import type { Shelf } from "../../src/serve/ui/desk.ts";
import { count, dollars } from "../format.ts";
import { customValues, type Events } from "../hooks/events.ts";
import { linkTo } from "../hooks/route.ts";
import { Few } from "../parts/few.tsx";
import { Notice } from "../parts/notice.tsx";
import { Status } from "../parts/status.tsx";
import { type Phase, phasesOf, totalOf } from "./phases.ts";

const FIRST: ItemEvent["status"][] = ["unchanged", "done", "started", "skipped", "failed"];

function Step({ phase, isLive }: { phase: Phase; isLive: boolean }): VNode | null {
  const outcomes = [...phase.calls.values()];
  const lines = outcomes.flatMap((outcome) => (outcome && closingLine(outcome)) ?? []);
  const items = [...phase.items.values()].sort((a, b) => FIRST.indexOf(b.status) - FIRST.indexOf(a.status));
  const unfinished = isLive ? "running" : "cancelled";
  const status = outcomes.includes(undefined)
    ? unfinished
    : (outcomes.find((one) => one?.status !== "done")?.status ?? "done");
  if (status === "done" && lines.length + items.length === 0) return null;
  const ended = items.filter((item) => item.status !== "started").length;
  return (
    <li>
      <Status status={status} />
      <div class="stack tight">
        <div>
          <b>{phase.title}</b>
          <small>{lines.join(" ")}</small>
        </div>
        {status === "running" && items.length > 0 && (
          <progress aria-label={phase.title} value={ended} max={totalOf(phase)} />
        )}
        {items.length > 0 && (
          <Few most={6} look="items">
            {items.map(({ call, item, status, detail }) => (
              <li key={call + item}>
                <Status status={status === "started" ? unfinished : status} />
                <span>{item}</span>
                <small>{detail}</small>
              </li>
            ))}
          </Few>
        )}
      </div>
    </li>
  );
}

function Ending({ run: { finished, error } }: { run: Events }): VNode {
  const { outcome } = finished ?? {};
  const { backup, usage } = (finished?.result ?? {}) as Partial<Research>;
  const [pause] = outcome?.type === "interrupt" ? outcome.interrupts : [];
  const spent = usage?.calls ? ` ${count(usage.calls, "paid call")}: ${dollars(usage.costUsd)}.` : "";
  return (
    <>
      <Notice tone="bad">{error}</Notice>
      <Notice tone="good">{outcome?.type === "success" && `research.md is up to date.${spent}`}</Notice>
      <Notice tone="info">{outcome?.type === "cancelled" && "Stopped. What was finished is saved."}</Notice>
      <Notice tone="warn">{backup && `Your edited research.md is kept as ${backup}.`}</Notice>
      {pause && (
        <Notice tone="warn">
          {pause.message} <a href={linkTo("runs", { id: pause.id })}>Answer in Runs</a>
        </Notice>
      )}
    </>
  );
}

export function Activity({ run, stages }: { run: Events; stages: Shelf["stages"] }): VNode {
  const phases = useMemo(() => phasesOf(run.events, stages), [run.events]);
  const section = useRef<HTMLElement>(null);
  // On a narrow screen, the button that started it may be far below.
  useEffect(() => {
    if (run.isRunning) section.current?.scrollIntoView({ block: "nearest" });
  }, [run.isRunning]);
  return (
    <section ref={section} class="activity stack tight" aria-label="This run">
      <Ending run={run} />
      {customValues<{ message: string }>(run.events, "notice").map(({ message }, at) => (
        <Notice key={at} tone="info">
          {message}
        </Notice>
      ))}
      <details class="card" open={run.finished?.outcome?.type !== "success"}>
        <summary>{run.isRunning ? "Running" : "What this run did"}</summary>
        <ol class="steps">
          {phases.map((phase) => (
            <Step key={phase.title} phase={phase} isLive={run.isRunning} />
          ))}
        </ol>
      </details>
    </section>
  );
}
