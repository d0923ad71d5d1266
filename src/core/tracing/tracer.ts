// Spans, and the context that joins them. Nothing is registered with OpenTelemetry's global API, which is left to the
// program that Nova may be running in.
import { AsyncLocalStorage } from "node:async_hooks";
import {
  type Attributes,
  type Context,
  defaultTextMapGetter,
  defaultTextMapSetter,
  context as programs,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { messageOf } from "../errors.ts";
import type { Outcome, Tool } from "../tool.ts";
import type { TraceContext, Variables } from "../trace.ts";
import { VERSION } from "../version.ts";
import { type Export, openExport } from "./export.ts";
import { recordOutcome, toolSpan } from "./tool-span.ts";
import { variablesForChildren } from "./variables.ts";

export interface SpanStart {
  name: string;
  kind: "INTERNAL" | "CLIENT" | "SERVER";
  attributes: Attributes;
}

/** What users and models wrote can reach a span only by `content` and by `fail`'s message, and only with leave. */
export interface Span {
  set(attributes: Attributes): void;
  /** Each value is written as JSON. */
  content(values: () => Record<string, unknown>): void;
  /** The first failure stands. */
  fail(type: string, message?: string): void;
}

const propagator = new W3CTraceContextPropagator();

export class Tracer {
  /** For the stdio servers that Nova starts. */
  readonly childVariables: Record<string, string>;
  readonly #export: Export;
  readonly #takesContent: boolean;
  readonly #active = new AsyncLocalStorage<Context>();
  #hasUnsent = false;

  constructor(env: Variables, warn: (message: string) => void) {
    this.#export = openExport(env, warn);
    this.childVariables = variablesForChildren(env);
    this.#takesContent = /^\s*(true|span_only|span_and_event)\s*$/i.test(
      env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? "",
    );
    process.on("beforeExit", () => this.#hasUnsent && this.flush());
  }

  flush(): Promise<void> {
    this.#hasUnsent = false;
    return this.#export.flush();
  }

  current(): TraceContext | undefined {
    const carrier: TraceContext = {};
    propagator.inject(this.#context(), carrier, defaultTextMapSetter);
    return carrier.traceparent ? carrier : undefined;
  }

  /** `carrier` may be a stranger's: MCP's `_meta`, or a request's headers. */
  within<T>(carrier: object | undefined, work: () => T): T {
    const texts = Object.fromEntries(Object.entries(carrier ?? {}).filter(([, value]) => typeof value === "string"));
    return this.#active.run(propagator.extract(ROOT_CONTEXT, texts, defaultTextMapGetter), work);
  }

  /** Adds to the span that the running code is in. */
  annotate(attributes: Attributes): void {
    trace.getSpan(this.#context())?.setAttributes(attributes);
  }

  async span<T>({ name, kind, attributes }: SpanStart, work: (span: Span) => Promise<T>): Promise<T> {
    const parent = this.#context();
    const started = this.#export.provider
      .getTracer("nova-agent", VERSION)
      .startSpan(name, { kind: SpanKind[kind], attributes }, parent);
    const takesContent = this.#takesContent && started.isRecording();
    let hasFailed = false;
    const span: Span = {
      set: (more) => started.setAttributes(more),
      content(values) {
        if (!takesContent) return;
        for (const [key, value] of Object.entries(values())) started.setAttributes({ [key]: jsonOf(value) });
      },
      fail(type, message) {
        if (hasFailed) return;
        hasFailed = true;
        started.setAttribute("error.type", type);
        started.setStatus({ code: SpanStatusCode.ERROR, message: takesContent ? message : undefined });
      },
    };
    try {
      return await this.#active.run(trace.setSpan(parent, started), () => work(span));
    } catch (error) {
      // A JSON-RPC code or an HTTP status says more than the error's class.
      const { code, statusCode, name: type = "_OTHER" } = Object(error);
      if (type !== "AbortError") span.fail(String([statusCode, code].find(Number.isInteger) ?? type), messageOf(error));
      throw error;
    } finally {
      started.end();
      this.#hasUnsent = true;
    }
  }

  /** One pass through the gate. `run` has an id only once it is stored. */
  toolCall(tool: Tool, input: unknown, run: { id?: string }, pass: () => Promise<Outcome>): Promise<Outcome> {
    return this.span(toolSpan(tool, input), async (span) => {
      const outcome = await pass();
      span.set({ "nova.run.id": run.id });
      recordOutcome(span, tool, input, outcome);
      return outcome;
    });
  }

  /** Outside Nova's own spans, it is that of the program's own OpenTelemetry, if it has any. */
  #context(): Context {
    return this.#active.getStore() ?? programs.active();
  }
}

/** A tool that only reads may return what JSON cannot hold, and being traced must not make it fail. */
function jsonOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}
