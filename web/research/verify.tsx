import type { ComponentChild, VNode } from "preact";
import type { LinkCheck, QuoteCheck, Verification } from "../../src/research/verify/verify.ts";
import type { Desk } from "../../src/serve/ui/desk.ts";
import { api, withQuery } from "../api.ts";
import { count } from "../format.ts";
import { useKept } from "../hooks/kept.ts";
import { useTask } from "../hooks/task.ts";
import { Button } from "../parts/button.tsx";
import { Form } from "../parts/form.tsx";
import { Notice, type Tone } from "../parts/notice.tsx";
import { nameOf, useReading } from "./reading.ts";

type Check = QuoteCheck | LinkCheck;

const VERDICTS: Record<Check["status"], [string, Tone]> = {
  exact: ["Exact", "good"],
  altered: ["Altered", "bad"],
  misattributed: ["From another source", "bad"],
  "not-found": ["In no source", "bad"],
  read: ["A source", "good"],
  snippet: ["Only its snippet was read", "info"],
  failed: ["Could not be read", "bad"],
  "not-a-source": ["Not a source", "bad"],
};

/** A quotation may leave words out, or put its own in brackets. */
function longestUnbroken(quotation: string): string {
  return quotation.split(/…|\. ?\. ?\.|\[[^\]]*\](?!\()/).reduce((a, b) => (b.length > a.length ? b : a));
}

/** `difference` is as git writes it: `[-the source's words-]{+the draft's+}`. */
function Difference({ difference }: { difference: string }): VNode {
  const parts = difference.split(/\[-(.*?)-\]|\{\+(.*?)\+\}/s);
  const wording = (Tag: "ins" | "del", own: number): ComponentChild[] =>
    parts.map((part, at) => (at % 3 === 0 ? part : part && at % 3 === own && <Tag key={at}>{part}</Tag>));
  return (
    <>
      <p class="prose">{wording("del", 2)}</p>
      <div>
        <small>The source says</small>
        <p class="prose">{wording("ins", 1)}</p>
      </div>
    </>
  );
}

function QuoteDetails({ check: { text, original, difference, source: origin } }: { check: QuoteCheck }): VNode {
  const { dossier, open } = useReading();
  const source = dossier.sources.find((one) => one.origin === origin && one.status === "read");
  return (
    <>
      {difference ? <Difference difference={difference} /> : <p class="prose">{text}</p>}
      {source && (
        <div>
          <Button
            look="small"
            icon="page"
            onClick={() => open({ source: source.id, text: original ?? longestUnbroken(text) })}
          >
            <span class="clipped">Show in {nameOf(source)}</span>
          </Button>
        </div>
      )}
    </>
  );
}

function Checked({ check }: { check: Check }): VNode {
  const [verdict, tone] = VERDICTS[check.status];
  return (
    <li class="card padded stack tight">
      <p class="row">
        <span class={`badge ${tone}`}>{verdict}</span> <small>Line {check.line}</small>
      </p>
      {"href" in check ? (
        <p>{[check.href, check.reason].filter(Boolean).join(": ")}</p>
      ) : (
        <QuoteDetails check={check} />
      )}
    </li>
  );
}

/** A stale report keeps its list, to mend the draft by, and loses its verdict. */
function Report({ quotes, links, faults, isStale }: Verification & { isStale: boolean }): VNode {
  const rank = ({ status }: Check): number => Number(VERDICTS[status][1] !== "bad");
  const checks = [...quotes, ...links].sort((a, b) => rank(a) - rank(b) || a.line - b.line);
  const checked = `${count(quotes.length, "quote")} and ${count(links.length, "link")}`;
  function verdict(): [string, Tone] {
    if (isStale) return ["The draft or the sources have changed since this check. Verify it again.", "info"];
    if (checks.length === 0) return ["The draft has no quotations or links to check.", "info"];
    return faults > 0 ? [`${count(faults, "fault")} in ${checked}.`, "warn"] : [`No faults in ${checked}.`, "good"];
  }
  const [words, tone] = verdict();
  return (
    <>
      <Notice tone={tone}>{words}</Notice>
      <ul class="stack">
        {checks.map((check, at) => (
          <Checked key={at} check={check} />
        ))}
      </ul>
    </>
  );
}

export function Verify({ folder, desk: { id, stamp } }: { folder: string; desk: Desk }): VNode {
  const [draft = "", setDraft] = useKept<string>(`draft ${id}`);
  const { result, error, isBusy, run } = useTask<{ verification: Verification; draft: string; stamp: string }>();
  const verify = (): unknown =>
    run(async () => ({ verification: await api(withQuery("research/verify", { folder }), { draft }), draft, stamp }));
  return (
    <>
      <Form onSend={verify}>
        <textarea
          class="draft"
          required
          aria-label="Your draft"
          placeholder="Paste a draft. Its quotations and links are checked against the stored sources."
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
        />
        <div>
          <Button icon={isBusy ? "spinner" : "check"}>Verify the draft</Button>
        </div>
      </Form>
      <Notice tone="bad">{error}</Notice>
      {result && <Report {...result.verification} isStale={result.draft !== draft || result.stamp !== stamp} />}
    </>
  );
}
