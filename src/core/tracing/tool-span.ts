// A pass through the gate, in OpenTelemetry's GenAI conventions.
import { hasParts, textOfOutput } from "../content.ts";
import type { Outcome, Tool } from "../tool.ts";
import type { Span, SpanStart } from "./tracer.ts";

function spanOf(operation: string, name: string, attributes: SpanStart["attributes"]): SpanStart {
  return {
    name: `${operation} ${name}`,
    kind: "INTERNAL",
    attributes: { "gen_ai.operation.name": operation, ...attributes },
  };
}

export function toolSpan(tool: Tool, input: unknown): SpanStart {
  const { name, inner, remote } = tool;
  if ("kind" in tool && tool.kind === "agent") {
    const { conversation } = Object(input);
    return spanOf("invoke_agent", name, {
      "gen_ai.agent.name": name,
      "gen_ai.conversation.id": typeof conversation === "string" ? conversation : undefined,
    });
  }
  if (inner && !remote) return spanOf("invoke_workflow", name, { "gen_ai.workflow.name": name });
  const start = spanOf("execute_tool", name, {
    "gen_ai.tool.name": name,
    "gen_ai.tool.type": remote ? "extension" : "function",
  });
  return remote ? { ...start, kind: "CLIENT" } : start;
}

export function recordOutcome(span: Span, { inner, remote }: Tool, input: unknown, outcome: Outcome): void {
  span.set({ "nova.outcome": outcome.status });
  if (outcome.status === "denied") span.fail("denied", outcome.error);
  if (outcome.status === "failed") span.fail(outcome.badInput ? "invalid_input" : "tool_error", outcome.error);
  span.content(() => {
    const output = outcome.status === "done" ? outcome.output : undefined;
    if (!inner || remote)
      return {
        "gen_ai.tool.call.arguments": input,
        "gen_ai.tool.call.result": hasParts(output) ? textOfOutput(output) : output,
      };
    const partsOf = (value: unknown): object[] => [{ type: "text", content: textOfOutput(value) }];
    return {
      "gen_ai.input.messages": [{ role: "user", parts: partsOf(Object(input).input ?? input) }],
      "gen_ai.output.messages":
        output === undefined ? undefined : [{ role: "assistant", parts: partsOf(output), finish_reason: "stop" }],
    };
  });
}
