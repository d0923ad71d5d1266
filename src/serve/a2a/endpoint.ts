// A2A's JSON-RPC over HTTP. The server has checked the request's names, its caller and its size already.
import { A2A_VERSION_HEADER, formatSSEErrorEvent, formatSSEEvent, SSE_HEADERS } from "@a2a-js/sdk";
import { LegacyJsonRpcTransportHandler } from "@a2a-js/sdk/compat/v0_3/server";
import { VersionNotSupportedError } from "@a2a-js/sdk/errors";
import { JsonRpcTransportHandler, ServerCallContext } from "@a2a-js/sdk/server";
import { UsageError } from "../../core/errors.ts";
import type { ServerDefinition } from "../../core/server.ts";
import { withinTrace } from "../../core/trace.ts";
import type { Calls } from "../calls.ts";
import { cardOf, VERSIONS } from "./card.ts";
import { Handler, type Requester } from "./handler.ts";

export interface A2aEndpoint {
  card(request: Request, url: URL): Response;
  handle(request: Request, body: unknown, requester: Requester): Promise<Response>;
}

/** Without its patch number. */
const versionOf = ({ headers }: Request): string | undefined =>
  headers.get(A2A_VERSION_HEADER)?.split(".", 2).join(".") || undefined;

/** What goes wrong before the first event is thrown, and so is an ordinary reply. */
async function streamOf(events: AsyncGenerator<unknown>, failureOf: (error: unknown) => object): Promise<Response> {
  const first = await events.next();
  async function* chunks(): AsyncGenerator<Buffer> {
    try {
      yield Buffer.from(formatSSEEvent(first.value));
      for await (const event of events) yield Buffer.from(formatSSEEvent(event));
    } catch (error) {
      yield Buffer.from(formatSSEErrorEvent(failureOf(error)));
    }
  }
  return new Response(ReadableStream.from(chunks()), { headers: SSE_HEADERS });
}

export function a2aEndpoint({ name, tools }: ServerDefinition, calls: Calls, needsToken: boolean): A2aEndpoint {
  const allowed = new Set(calls.gate.list().map((tool) => tool.name));
  // A task needs no tool to follow it, and an agent's own tools are its to call.
  const offered = tools.filter(
    (tool) =>
      allowed.has(tool.name) && !tool.servedFor?.primary && !tools.some(({ followedBy }) => followedBy === tool.name),
  );
  const skills = offered.toSorted((one, other) => Number(!one.inner) - Number(!other.inner));
  if (skills.length === 0) throw new UsageError("There is nothing to serve over A2A: the policy denies every tool.");
  const listing = { name, skills, needsToken };

  async function handle(request: Request, body: unknown, requester: Requester): Promise<Response> {
    const { id = null, method } = Object(body);
    // No version means 0.3, but only that version's methods have a slash.
    const version = versionOf(request) ?? (String(method).includes("/") ? "0.3" : "1.0");
    const Transport = version === "0.3" ? LegacyJsonRpcTransportHandler : JsonRpcTransportHandler;
    const failureOf = (error: unknown): object => ({
      jsonrpc: "2.0",
      id,
      error:
        "mapToJSONRPCError" in Transport
          ? Transport.mapToJSONRPCError(error)
          : Transport.mapToLegacyJSONRPCError(error),
    });
    try {
      if (!VERSIONS.includes(version))
        throw new VersionNotSupportedError(`This server speaks ${VERSIONS.join(" and ")}.`);
      const transport = new Transport(new Handler(calls, listing, requester));
      const reply = await transport.handle(Object(body), new ServerCallContext({ requestedVersion: version }));
      return Symbol.asyncIterator in reply ? await streamOf(reply, failureOf) : Response.json(reply);
    } catch (error) {
      return Response.json(failureOf(error));
    }
  }

  return {
    card: (request, { href }) =>
      Response.json(cardOf(listing, href, (versionOf(request) ?? "0.3") === "0.3"), {
        headers: { vary: A2A_VERSION_HEADER },
      }),
    handle: (request, body, requester) =>
      withinTrace(Object.fromEntries(request.headers), () => handle(request, body, requester)),
  };
}
