// From ended spans to the collector.

import { getNumberFromEnv } from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import {
  BatchSpanProcessor,
  ParentBasedSampler,
  type Sampler,
  type SpanExporter,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import { codeOf, UsageError } from "../errors.ts";
import type { Variables } from "../trace.ts";
import { VERSION } from "../version.ts";
import { destinationIn, otlpSetting, withVariables } from "./variables.ts";

/** An export keeps the process alive while it waits or retries, which the SDK would do for 10 s. This allows one retry. */
const EXPORT_MS = 2000;
/** Less than the SDK's shortest wait before a retry, so a refused connection costs a flush nothing. */
const FLUSH_MS = 750;
const LONGEST_FLUSH_MS = 1000;
const LONGEST_ATTRIBUTE = 100_000;

export interface Export {
  provider: TracerProvider;
  flush(): Promise<void>;
}

function samplerNamed(name?: string, ratio = 1): Sampler {
  const [, followsParent, kind = ""] =
    /^(parentbased_)?(.*)$/.exec(name?.toLowerCase() || "parentbased_always_on") ?? [];
  const share = { always_on: 1, always_off: 0, traceidratio: ratio }[kind];
  if (share === undefined)
    throw new UsageError(
      `OTEL_TRACES_SAMPLER=${name} is not supported. Use always_on, always_off or traceidratio, each with or without parentbased_.`,
    );
  const root = new TraceIdRatioBasedSampler(share);
  return followsParent ? new ParentBasedSampler({ root }) : root;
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

  const provider = withVariables(env, () => {
    const resource = defaultResource()
      .merge(resourceFromAttributes({ "service.name": "nova", "service.version": VERSION }))
      .merge(detectResources({ detectors: [envDetector] }));
    // This SDK leaves these variables to its caller.
    const batches = new BatchSpanProcessor({
      exporter,
      scheduledDelayMillis: getNumberFromEnv("OTEL_BSP_SCHEDULE_DELAY"),
      exportTimeoutMillis: getNumberFromEnv("OTEL_BSP_EXPORT_TIMEOUT"),
      maxQueueSize: getNumberFromEnv("OTEL_BSP_MAX_QUEUE_SIZE"),
      maxExportBatchSize: getNumberFromEnv("OTEL_BSP_MAX_EXPORT_BATCH_SIZE"),
    });
    return new TracerProvider({
      resource,
      sampler: samplerNamed(env.OTEL_TRACES_SAMPLER?.trim(), getNumberFromEnv("OTEL_TRACES_SAMPLER_ARG")),
      spanLimits: {
        attributeValueLengthLimit: getNumberFromEnv("OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT") ?? LONGEST_ATTRIBUTE,
      },
      spanProcessors: [batches],
    });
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
