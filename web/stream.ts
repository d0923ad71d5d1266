import "./no-eval.ts";
import { runHttpRequest, transformHttpEventStream } from "@ag-ui/client";
import type { AGUIEvent, RunAgentInput } from "@ag-ui/core";
import { request } from "./api.ts";

/** Starts or joins an AG-UI run, and ends when it does. */
export function stream(
  path: string,
  forwardedProps: object,
  onEvent: (event: AGUIEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  const input: RunAgentInput = {
    threadId: path,
    runId: crypto.randomUUID(),
    messages: [],
    tools: [],
    context: [],
    forwardedProps,
  };
  return transformHttpEventStream(runHttpRequest(() => request(path, input, signal))).forEach((event) => {
    if (!signal.aborted) onEvent(event as AGUIEvent);
  });
}
