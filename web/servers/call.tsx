// One call of one tool, from a form.
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { textOfOutput } from "../../src/core/content.ts";
import type { ServerView, ToolView } from "../../src/serve/ui/rack.ts";
import type { Message, Question } from "../../src/serve/ui/servers.ts";
import { SchemaForm } from "../form/schema-form.tsx";
import { customValues, useEvents } from "../hooks/events.ts";
import { Button } from "../parts/button.tsx";
import { Code } from "../parts/code.tsx";
import { Notice } from "../parts/notice.tsx";
import { Messages } from "./messages.tsx";
import { ServerQuestion } from "./question.tsx";

export function Call({ server, tool }: { server: ServerView; tool: ToolView }): VNode {
  const { events, isRunning, error, finished, start, leave } = useEvents("servers/call");
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => title.current?.focus(), []);
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (finished || error) outcome.current?.scrollIntoView({ block: "nearest" });
  }, [finished, error]);
  const isOff = !server.isOn || !tool.isOn;
  const isCancelled = events.length > 0 && !isRunning && !finished && !error;
  const question = isRunning && customValues<Question>(events, "question").at(-1);
  return (
    <>
      <h2 ref={title} tabIndex={-1}>
        <code>
          {server.name}__{tool.name}
        </code>
      </h2>
      <p class="description">{tool.description}</p>
      <Notice tone="warn">{isOff && "It is switched off. Switch it on to call it."}</Notice>
      <SchemaForm schema={tool.inputSchema} onSend={(input) => start({ server: server.name, tool: tool.name, input })}>
        <Button look="primary" icon={isRunning ? "spinner" : "play"} isOff={isRunning || isOff}>
          Call the tool
        </Button>
        {isRunning && <Button onClick={leave}>Cancel</Button>}
      </SchemaForm>
      <small>The call is real. Sending it is your approval, and a deny rule still holds.</small>
      {question && <ServerQuestion key={question.id} question={question} />}
      <Notice tone="bad">{error}</Notice>
      <Notice tone="info">{isCancelled && "Cancelled. The server may have done some of it already."}</Notice>
      <div role="status" ref={outcome}>
        {finished?.outcome?.type === "success" && (
          <section class="stack tight" aria-label="Result">
            <h3 class="label">Result</h3>
            <Code>{textOfOutput(finished.result)}</Code>
          </section>
        )}
      </div>
      <Messages messages={customValues<Message>(events, "message")} />
    </>
  );
}
