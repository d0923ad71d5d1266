// An OTLP receiver on loopback. It decodes protobuf with protobufjs, which shares no code with the exporter's encoder.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import protobuf from "protobufjs";
import { onTestFinished } from "vitest";

/** The fields that the tests read, under their numbers in opentelemetry-proto. */
const Request = protobuf
  .parse(`syntax = "proto3";
  message Request { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message Resource { repeated Pair attributes = 1; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span {
    bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5; int32 kind = 6;
    repeated Pair attributes = 9; Status status = 15;
  }
  message Status { string message = 2; int32 code = 3; }
  message Pair { string key = 1; Value value = 2; }
  message Value { oneof value { string text = 1; bool flag = 2; int64 whole = 3; double real = 4; List list = 5; } }
  message List { repeated Value values = 1; }`)
  .root.lookupType("Request");

const KINDS = ["", "internal", "server", "client"];
const plain = (value) => value.list?.values.map(plain) ?? Object.values(value)[0];
const objectOf = (pairs) => Object.fromEntries(pairs.map(({ key, value }) => [key, plain(value)]));
const hex = (bytes = []) => Buffer.from(bytes).toString("hex");

export async function startCollector() {
  const spans = [];
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    requests.push({ url: request.url, headers: request.headers, body });
    const isJson = request.headers["content-type"] === "application/json";
    const decoded = isJson
      ? JSON.parse(body.toString())
      : Request.toObject(Request.decode(body), { longs: Number, arrays: true });
    for (const { resource, scopeSpans } of decoded.resourceSpans) {
      for (const span of scopeSpans.flatMap((scope) => scope.spans)) {
        spans.push({
          trace: hex(span.traceId),
          id: hex(span.spanId),
          parent: hex(span.parentSpanId),
          name: span.name,
          kind: KINDS[span.kind],
          status: span.status,
          attributes: objectOf(span.attributes),
          resource: objectOf(resource.attributes),
        });
      }
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  /** The names from the root down to `span`. A parent that never arrived is `?`. */
  function pathTo(span): string[] {
    if (!span) return ["?"];
    const parent = spans.find(({ trace, id }) => trace === span.trace && id === span.parent);
    return [...(span.parent ? pathTo(parent) : []), span.name];
  }
  const named = (name: string) => spans.find((span) => span.name === name);
  return { url: `http://127.0.0.1:${server.address().port}`, spans, requests, named, pathTo };
}
