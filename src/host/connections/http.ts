// The transports to a remote server.
import {
  INTERNAL_ERROR,
  isJSONRPCRequest,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type StreamableHTTPClientTransportOptions,
} from "@modelcontextprotocol/client";
import { Agent, fetch as request } from "undici";
import { untraced } from "./trace.ts";

export type HttpTransport = StreamableHTTPClientTransport | SSEClientTransport;

/** Node's own fetch ends a reply that is silent for five minutes, whatever time the policy gives the call. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, maxResponseSize: 64 * 2 ** 20 });
const patientFetch = ((...[url, init]: Parameters<typeof request>) =>
  request(url, { ...init, dispatcher })) as unknown as typeof fetch;

/** When a call's stream ends for good with no result, as its server dies, the SDK waits on until the time limit. */
class WatchfulTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>): Promise<void> {
    if (!isJSONRPCRequest(message) || message.method !== "tools/call") return super.send(message, options);
    const error = {
      code: INTERNAL_ERROR,
      message: "the connection ended before the result came. The call may have run.",
    };
    const onRequestStreamEnd = (): void => {
      options?.onRequestStreamEnd?.();
      // The SDK drops a second answer to one request.
      this.onmessage?.(untraced({ jsonrpc: "2.0", id: message.id, error }));
    };
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}

export function httpTransport(
  url: string,
  kind: "sse" | undefined,
  options: Pick<StreamableHTTPClientTransportOptions, "authProvider" | "requestInit">,
): HttpTransport {
  const Kind = kind === "sse" ? SSEClientTransport : WatchfulTransport;
  return new Kind(new URL(url), { ...options, fetch: patientFetch });
}
