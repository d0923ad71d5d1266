// All of tracing that is always loaded.

/** W3C Trace Context: `traceparent`, and perhaps `tracestate`. It is JSON, so it can cross to another process. */
export type TraceContext = Record<string, string>;

interface Tracer {
  current(): TraceContext | undefined;
  within<T>(context: TraceContext | undefined, work: () => T): T;
}

/** Registered, as a user's module may import another copy of the package, whose spans belong to the same trace. */
const TRACING = Symbol.for("nova.tracing");
const shared = globalThis as { [TRACING]?: { tracer?: Tracer } };
shared[TRACING] ??= {};

/** It has a tracer only where the `OTEL_*` variables ask for one. */
export const tracing = shared[TRACING];

/** Where the running code stands in its trace. Nothing, when tracing is off. */
export function currentTrace(): TraceContext | undefined {
  return tracing.tracer?.current();
}

/** Runs `work` as a part of the trace that `context` came from or, with none, outside any trace. */
export function withinTrace<T>(context: TraceContext | undefined, work: () => T): T {
  return tracing.tracer ? tracing.tracer.within(context, work) : work();
}
