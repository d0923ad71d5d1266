// What the standard OTEL_* variables say.
import { existsSync } from "node:fs";
import { UsageError } from "../errors.ts";
import type { Variables } from "../trace.ts";

export interface Destination {
  url: URL;
  protocol: "http/protobuf" | "http/json";
}

/** The name and value of an exporter's setting. The one for traces beats the general one. */
export function otlpSetting(env: Variables, setting: string): { name: string; value: string } | undefined {
  return [`OTEL_EXPORTER_OTLP_TRACES_${setting}`, `OTEL_EXPORTER_OTLP_${setting}`]
    .map((name) => ({ name, value: env[name]?.trim() ?? "" }))
    .find(({ value }) => value);
}

/** Without a word, the SDK would send to localhost for an address that it cannot read, and do without a missing file. */
export function destinationIn(env: Variables): Destination {
  const exporters = env.OTEL_TRACES_EXPORTER?.trim() || "otlp";
  if (!/(^|,)\s*otlp\s*(,|$)/i.test(exporters))
    throw new UsageError(`OTEL_TRACES_EXPORTER=${exporters} is not supported. Use otlp.`);
  const { name, value: protocol = "http/protobuf" } = otlpSetting(env, "PROTOCOL") ?? {};
  if (protocol !== "http/protobuf" && protocol !== "http/json")
    throw new UsageError(`${name}=${protocol} is not supported. Use http/protobuf or http/json, usually on port 4318.`);
  const endpoint = otlpSetting(env, "ENDPOINT");
  const url = URL.parse(endpoint?.value ?? "http://localhost:4318");
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UsageError(`${endpoint?.name} must be an http or https address, such as http://localhost:4318.`);
  for (const setting of ["CERTIFICATE", "CLIENT_CERTIFICATE", "CLIENT_KEY"]) {
    const file = otlpSetting(env, setting);
    // Its value is not shown, as it may be the key itself.
    if (file && !existsSync(file.value))
      throw new UsageError(`${file.name} must name a file, and there is none there.`);
  }
  return { url, protocol };
}

/**
 * What a stdio server is given, so that its spans join the trace. It gets no credentials, and so no address that needs
 * them; nor the service's name, nor leave to record content.
 */
export function variablesForChildren(env: Variables): Record<string, string> {
  const { url } = destinationIn(env);
  const needsSecret = otlpSetting(env, "HEADERS") || otlpSetting(env, "CLIENT_KEY");
  if (needsSecret || url.username || url.password || url.search) return {};
  const passed = /^OTEL_(EXPORTER_OTLP_(TRACES_)?(ENDPOINT|PROTOCOL|CERTIFICATE)|TRACES_(EXPORTER|SAMPLER(_ARG)?))$/;
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value && passed.test(name) ? [[name, value]] : [])),
  );
}

/** The SDK reads only `process.env`, as its parts are made, and Nova's variables may come from a `.env` file. */
export function withVariables<T>(env: Variables, make: () => T): T {
  const { env: own } = process;
  process.env = env;
  try {
    return make();
  } finally {
    process.env = own;
  }
}
