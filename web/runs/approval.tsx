// A pause, of any kind that a stored run can have.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { visibleText } from "../../src/core/text.ts";
import type { Checklist, Pause } from "../../src/core/tool.ts";
import type { Reply } from "../../src/serve/ui/runs.ts";
import { Button } from "../parts/button.tsx";
import { Json } from "../parts/code.tsx";
import { Form } from "../parts/form.tsx";

function Ticks({ list: { items, editable } }: { list: Checklist }): VNode {
  return (
    <ul class="stack tight">
      {items.map(({ text, note, ticked }, at) => (
        <li key={text} class="tick">
          <input type="checkbox" name="ticked" value={at} defaultChecked={ticked} aria-label={text} />
          <input name="line" defaultValue={text} readOnly={!editable} aria-label={`Line ${at + 1}`} />
          <small>{note}</small>
        </li>
      ))}
    </ul>
  );
}

function tickedLines(fields: FormData): string {
  const lines = fields.getAll("line");
  return fields
    .getAll("ticked")
    .map((at) => `[x] ${lines[Number(at)]}`)
    .join("\n");
}

interface Props {
  pause: Pause;
  mark: string;
  isBusy: boolean;
  onAnswer(reply: Omit<Reply, "id">): void;
}

export function Approval({ pause, mark, isBusy, onAnswer }: Props): VNode {
  const [words, setWords] = useState("");
  const isAsk = pause.kind === "ask";
  const prompt = isAsk ? "Your answer" : "Reason, if you deny";
  function approve(fields: FormData): void {
    const text = pause.kind === "review" ? tickedLines(fields) : undefined;
    onAnswer({ mark, verdict: "approve", text: isAsk ? words : text });
  }
  return (
    <section class="card padded asking" aria-label="The run's question">
      <Form onSend={approve}>
        <p class="question">{visibleText(pause.question)}</p>
        {pause.kind === "approval" && pause.input !== undefined && <Json value={pause.input} />}
        {pause.kind === "request" && <Json value={pause.requests} />}
        {pause.kind === "review" && <Ticks list={pause} />}
        {(isAsk || pause.kind === "approval") && (
          // In an input, Enter after a reason to deny would send the form, and so approve.
          <textarea
            rows={1}
            required={isAsk}
            aria-label={prompt}
            placeholder={prompt}
            value={words}
            onInput={(event) => setWords(event.currentTarget.value)}
          />
        )}
        <div class="row">
          <Button look="primary" icon={isBusy ? "spinner" : "check"} isOff={isBusy}>
            {isAsk ? "Answer" : "Approve"}
          </Button>
          {pause.kind === "approval" && pause.rememberable && (
            <Button isOff={isBusy} onClick={() => onAnswer({ mark, verdict: "always" })}>
              Always allow
            </Button>
          )}
          <Button
            icon="close"
            isOff={isBusy}
            onClick={() => onAnswer({ mark, verdict: "deny", text: words || undefined })}
          >
            Deny
          </Button>
        </div>
      </Form>
    </section>
  );
}
