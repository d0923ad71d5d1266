// All of tracing that is always loaded.
import type { Tracer } from "./tracing/tracer.ts";

/** W3C Trace Context: `traceparent`, and perhaps `tracestate`. It is JSON, so it can cross to another process. */
export type TraceContext = Record<string, string>;

export type Variables = Record<string, string | undefined>;

interface Tracing {
  /** It is there only where the `OTEL_*` variables ask for one. */
  tracer?: Tracer;
  starting?: Promise<void>;
  warn(message: string): void;
}

/** Registered, as a user's module may import another copy of the package, whose spans belong to the same trace. */
const TRACING = Symbol.for("nova.tracing");
const shared = globalThis as { [TRACING]?: Tracing };
shared[TRACING] ??= { warn: (message) => process.emitWarning(message) };
export const tracing = shared[TRACING];

/** A process has one tracer, set up by the first variables that ask for it. */
export function startTracing(env: Variables): Promise<void> | undefined {
  const exporter = env.OTEL_TRACES_EXPORTER?.trim().toLowerCase();
  const isAsked = exporter || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || env.OTEL_EXPORTER_OTLP_ENDPOINT;
  if (!isAsked || exporter === "none" || env.OTEL_SDK_DISABLED?.trim().toLowerCase() === "true") return undefined;
  tracing.starting ??= import("./tracing/tracer.ts")
    .then(({ Tracer }) => {
      tracing.tracer = new Tracer(env, (message) => tracing.warn(message));
    })
    .catch(({ message }) => tracing.warn(`No traces are sent: ${message}`));
  return tracing.starting;
}

/** Sends the spans that have ended. It never throws, and takes a second at most. */
export async function flushTraces(): Promise<void> {
  await tracing.tracer?.flush();
}

/** Where the running code stands in its trace. Nothing, when tracing is off. */
export function currentTrace(): TraceContext | undefined {
  return tracing.tracer?.current();
}

/** Runs `work` as a part of the trace that `context` came from or, with none, outside any trace. */
export function withinTrace<T>(context: TraceContext | undefined, work: () => T): T {
  return tracing.tracer ? tracing.tracer.within(context, work) : work();
}
