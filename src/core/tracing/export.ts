// From ended spans to the collector.
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from "@opentelemetry/sdk-trace-base";
import { codeOf } from "../errors.ts";
import type { Variables } from "../trace.ts";
import { VERSION } from "../version.ts";
import { destinationIn, otlpSetting, withVariables } from "./variables.ts";

/** An export keeps the process alive while it waits or retries, which the SDK would do for 10 s. This allows one retry. */
const EXPORT_MS = 2000;
/** Less than the SDK's shortest wait before a retry, so a refused connection costs a flush nothing. */
const FLUSH_MS = 750;
const LONGEST_FLUSH_MS = 1000;
const LONGEST_ATTRIBUTE = "100000";

export interface Export {
  provider: BasicTracerProvider;
  flush(): Promise<void>;
}

export function openExport(env: Variables, warn: (message: string) => void): Export {
  const { url, protocol } = destinationIn(env);
  const Exporter = protocol === "http/json" ? JsonExporter : ProtobufExporter;
  const exporterWithin = (ms: number): SpanExporter =>
    withVariables(env, () => new Exporter({ timeoutMillis: otlpSetting(env, "TIMEOUT") ? undefined : ms }));
  const patient = exporterWithin(EXPORT_MS);
  const hasty = exporterWithin(FLUSH_MS);
  let flushes = 0;
  let isFailing = false;

  const exporter: SpanExporter = {
    export(spans, done) {
      (flushes > 0 ? hasty : patient).export(spans, (result) => {
        const { error } = result;
        const reason = codeOf(error)?.replace(/^\d+$/, "HTTP $&").replace("undefined", "") || error?.message;
        if (error && !isFailing) warn(`Traces could not be sent to ${url.origin} (${reason}).`);
        isFailing = error !== undefined;
        done(result);
      });
    },
    shutdown: async () => {},
  };

  const provider = withVariables({ OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT: LONGEST_ATTRIBUTE, ...env }, () => {
    const resource = defaultResource()
      .merge(resourceFromAttributes({ "service.name": "nova", "service.version": VERSION }))
      .merge(detectResources({ detectors: [envDetector] }));
    return new BasicTracerProvider({ resource, spanProcessors: [new BatchSpanProcessor(exporter)] });
  });

  async function flush(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise((resolve) => {
      timer = setTimeout(resolve, LONGEST_FLUSH_MS);
    });
    flushes += 1;
    const sent = Promise.allSettled([provider.forceFlush(), patient.forceFlush?.(), hasty.forceFlush?.()]);
    await Promise.race([sent, late]);
    flushes -= 1;
    clearTimeout(timer);
  }

  return { provider, flush };
}
