import type { VNode } from "preact";
import type { Exchange, Span } from "../../src/serve/ui/timeline.ts";
import { api, withQuery } from "../api.ts";
import { dollars, duration, number, percent } from "../format.ts";
import { useLoad } from "../hooks/load.ts";
import { Code } from "../parts/code.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import { Few } from "../parts/few.tsx";
import { Icon } from "../parts/icon.tsx";
import { Notice } from "../parts/notice.tsx";
import { Status } from "../parts/status.tsx";

function Exchanged({ id, span: { key, status } }: { id: string; span: Span }): VNode {
  const { value = {}, error } = useLoad(() => api<Exchange>(withQuery("runs/call", { id, key })), [status]);
  const parts = Object.entries({ Arguments: value.input, Result: value.output }).filter(([, text]) => text);
  return (
    <>
      <Notice tone="bad">{error ?? value.error}</Notice>
      {parts.map(([title, text]) => (
        <div key={title}>
          <small>{title}</small>
          <Code>{text}</Code>
        </div>
      ))}
    </>
  );
}

function Details({ id, span }: { id: string; span: Span }): VNode {
  const { kind, usage, note, start } = span;
  const spent = usage.calls > 0 && `${number(usage.inputTokens)} tokens in, ${number(usage.outputTokens)} out`;
  return (
    <>
      <p class="muted">{[`Began at ${duration(start)}`, note, spent].filter(Boolean).join(" · ")}</p>
      {(kind === "tool" || kind === "step") && <Exchanged id={id} span={span} />}
    </>
  );
}

function Row({ id, span, whole }: { id: string; span: Span; whole: number }): VNode {
  const { kind, name, depth, status, start, ms, usage } = span;
  const tokens = usage.inputTokens + usage.outputTokens;
  return (
    <Disclosure details={() => <Details id={id} span={span} />}>
      <span class="span-name" style={{ paddingLeft: `${depth * 14}px` }}>
        {kind === "paid" ? <Icon name={tokens > 0 ? "spark" : "search"} /> : <Status status={status} />}
        <span class="clipped" title={name}>
          {name}
        </span>
      </span>
      <span class={`track ${kind} ${status}`}>
        <span style={{ marginLeft: `min(${percent(start, whole)}, 100% - 3px)`, width: percent(ms, whole) }} />
      </span>
      <small>{kind !== "answer" && duration(ms)}</small>
      <small>
        {tokens > 0 && number(tokens)}
        {tokens > 0 && <span class="unseen"> tokens</span>}
      </small>
      <small>{usage.calls > 0 && dollars(usage.costUsd)}</small>
    </Disclosure>
  );
}

export function Timeline({ id, spans, ms }: { id: string; spans: Span[]; ms: number }): VNode {
  return (
    <section class="card timeline" aria-label="Timeline">
      <header>
        <small>Call</small>
        <span />
        <small>Time</small>
        <small>Tokens</small>
        <small>Cost</small>
      </header>
      <Few most={200} look="spans">
        {spans.map((span) => (
          <li key={span.key}>
            <Row id={id} span={span} whole={ms} />
          </li>
        ))}
      </Few>
    </section>
  );
}
