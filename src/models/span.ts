// A call to a model, in OpenTelemetry's GenAI conventions. It is loaded only when tracing is on.
import type { EmbedManyResult, LanguageModelUsage, ModelMessage } from "ai";
import type { Settings } from "../config/settings.ts";
import type { SpanStart, Tracer } from "../core/tracing/tracer.ts";
import type { Reply } from "./converse.ts";
import type { Plan } from "./model.ts";
import { costOf } from "./price.ts";
import type { Endpoint } from "./providers.ts";

type Said = { text: string; usage: LanguageModelUsage } & Partial<Pick<Reply, "message" | "calls" | "isCut" | "fault">>;

function modelSpan(operation: "chat" | "embeddings", { id, name, url }: Endpoint): SpanStart {
  const [provider] = id.split(":", 1);
  const { hostname, port, protocol } = new URL(url);
  return {
    name: `${operation} ${name}`,
    kind: "CLIENT",
    attributes: {
      "gen_ai.operation.name": operation,
      "gen_ai.provider.name": provider === "google" ? "gcp.gemini" : provider,
      "gen_ai.request.model": name,
      // A model that was given as an object does not tell its address.
      ...(!hostname.endsWith(".invalid") && {
        "server.address": hostname,
        "server.port": Number(port) || (protocol === "https:" ? 443 : 80),
      }),
    },
  };
}

/** Media is named by its type alone. */
function partsOf({ content }: ModelMessage): object[] {
  if (typeof content === "string") return [{ type: "text", content }];
  return content.map((part) => {
    switch (part.type) {
      case "text":
      case "reasoning":
        return { type: part.type, content: part.text };
      case "tool-call":
        return { type: "tool_call", id: part.toolCallId, name: part.toolName, arguments: part.input };
      case "tool-result": {
        const { output } = part;
        const shown =
          output.type === "content"
            ? output.value.map((one) => (one.type === "text" ? one.text : `[${one.type}]`))
            : undefined;
        return {
          type: "tool_call_response",
          id: part.toolCallId,
          response: shown ?? ("value" in output ? output.value : null),
        };
      }
      default:
        return { type: part.type };
    }
  });
}

function finishReasonOf({ isCut, fault, calls = [] }: Said): string {
  if (fault) return "error";
  if (isCut) return "length";
  return calls.length > 0 ? "tool_call" : "stop";
}

/** The span starts when the call's turn comes, under the span that asked for it. */
export function traced<Options extends { maxOutputTokens?: number }, T extends Said>(
  tracer: Tracer,
  { settings, endpoint, plan }: { settings: Settings; endpoint: Endpoint; plan: Plan },
  send: (options: Options) => Promise<T>,
): (options: Options) => Promise<T> {
  const parent = tracer.current();
  const call = (options: Options): Promise<T> =>
    tracer.span(modelSpan("chat", endpoint), async (span) => {
      span.set({
        "gen_ai.request.max_tokens": options.maxOutputTokens,
        "gen_ai.request.stream": plan.isStreamed,
        "nova.step": plan.step,
      });
      span.content(() => ({
        "gen_ai.system_instructions": plan.instructions ? [{ type: "text", content: plan.instructions }] : undefined,
        "gen_ai.input.messages": plan.messages.map((message) => ({ role: message.role, parts: partsOf(message) })),
      }));
      const said = await send(options);
      const { inputTokens: input, outputTokens: output, inputTokenDetails, outputTokenDetails } = said.usage;
      const { cacheReadTokens: cached, cacheWriteTokens: stored } = inputTokenDetails;
      span.set({
        "gen_ai.response.finish_reasons": [finishReasonOf(said)],
        "gen_ai.usage.input_tokens": input,
        "gen_ai.usage.output_tokens": output,
        "gen_ai.usage.cache_read.input_tokens": cached,
        "gen_ai.usage.cache_creation.input_tokens": stored,
        "gen_ai.usage.reasoning.output_tokens": outputTokenDetails.reasoningTokens,
        "nova.cost_usd": input && output ? costOf(settings, endpoint, { input, output, cached, stored }) : undefined,
      });
      span.content(() => {
        const parts = partsOf(said.message ?? { role: "assistant", content: said.text });
        return { "gen_ai.output.messages": [{ role: "assistant", parts, finish_reason: finishReasonOf(said) }] };
      });
      return said;
    });
  return (options) => tracer.within(parent, () => call(options));
}

export function tracedEmbedding(
  tracer: Tracer,
  endpoint: Endpoint,
  send: () => Promise<EmbedManyResult>,
): Promise<EmbedManyResult> {
  return tracer.span(modelSpan("embeddings", endpoint), async (span) => {
    const result = await send();
    span.set({
      "gen_ai.usage.input_tokens": result.usage.tokens || undefined,
      "gen_ai.embeddings.dimension.count": result.embeddings[0]?.length,
    });
    return result;
  });
}
