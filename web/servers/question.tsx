import type { VNode } from "preact";
import { visibleText } from "../../src/core/text.ts";
import type { Question } from "../../src/serve/ui/servers.ts";
import { api } from "../api.ts";
import { SchemaForm } from "../form/schema-form.tsx";
import { useTask } from "../hooks/task.ts";
import { Button } from "../parts/button.tsx";
import { OutsideLink } from "../parts/link.tsx";
import { Notice } from "../parts/notice.tsx";

/** What a server asks in the middle of a call: fields to fill in, or a page to visit. */
export function ServerQuestion({ question: { id, pause } }: { question: Question }): VNode | null {
  const { result, error, run } = useTask();
  const answer = (approved: boolean, values?: unknown): unknown =>
    run(() => api("servers/answer", { id, approved, values }));
  if (result) return null;
  const form = pause.kind === "form" ? pause : undefined;
  const decline = <Button onClick={() => answer(false)}>Decline</Button>;
  return (
    <section class="card padded stack asking" aria-label="The server's question">
      <p role="status">
        <b>{form?.server ?? "The server"} asks:</b> {visibleText(pause.question)}
      </p>
      {form?.url && <OutsideLink href={form.url}>{form.url}</OutsideLink>}
      {form?.schema ? (
        <SchemaForm schema={form.schema} onSend={(values) => answer(true, values)}>
          <Button look="primary">Answer</Button>
          {decline}
        </SchemaForm>
      ) : (
        <div class="row">
          <Button look="primary" onClick={() => answer(true)}>
            Go on
          </Button>
          {decline}
        </div>
      )}
      <Notice tone="bad">{error}</Notice>
    </section>
  );
}
