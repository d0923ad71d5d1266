// Shows the JSON-RPC messages of a connection, without secrets.
import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import type { ServerConfig } from "../../config/servers.ts";

export type Trace = (server: string, direction: "sent" | "received", message: string) => void;

const SECRET_NAME = /(api[_-]?key|(?<!progress)token|secret|password|passwd|authorization|cookie|credential)s?$/i;
const HIDDEN = "[secret]";
/** A shorter value, such as `1` or `true`, would hide half of every message. */
const SHORTEST_SECRET = 6;

/** Any header may be a key, with or without a scheme such as `Bearer` before it. */
function secretsOf({ env, headers = {}, oauth }: ServerConfig): string[] {
  const variables = Object.entries(env ?? {}).flatMap(([name, value]) =>
    SECRET_NAME.test(name) || /_KEY$/.test(name) || /:\/\/.*:.*@/.test(value) ? value : [],
  );
  const values = [
    ...variables,
    ...Object.values(headers).map((value) => value.replace(/^\w+ /, "")),
    oauth?.clientSecret ?? "",
  ];
  return values.filter(({ length }) => length >= SHORTEST_SECRET);
}

export function withoutSecrets(text: string, config: ServerConfig): string {
  return secretsOf(config).reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
}

/** Hides the values that the server was configured with, and any text under a name that sounds like a secret's. */
export function redacted(message: unknown, config: ServerConfig): string {
  return JSON.stringify(message, (name, value) => {
    if (typeof value !== "string") return value;
    return SECRET_NAME.test(name) ? HIDDEN : withoutSecrets(value, config);
  });
}

export function traced<T extends Transport>(transport: T, server: string, config: ServerConfig, trace: Trace): T {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    trace(server, "sent", redacted(message, config));
    return send(message, options);
  };
  // The SDK sets its handler later, more than once, and may call the one that it replaces.
  const seen = new WeakSet<JSONRPCMessage>();
  let handler: Transport["onmessage"];
  function watch(next: Transport["onmessage"]): void {
    handler =
      next &&
      ((message, extra) => {
        if (!seen.has(message)) trace(server, "received", redacted(message, config));
        seen.add(message);
        next(message, extra);
      });
  }
  return Object.defineProperty(transport, "onmessage", { get: () => handler, set: watch });
}
