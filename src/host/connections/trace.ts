// Shows the JSON-RPC messages of a connection, without secrets.
import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import type { ServerConfig } from "../../config/servers.ts";

export type Trace = (server: string, direction: "sent" | "received", message: string) => void;

const SECRET_NAME =
  /((api|access|private|secret)[_-]?key|(?<!progress)token|secret|passw(or)?d|passphrase|authorization|cookie|credential)s?$/i;
/** Variables and flags have shorter names than fields do: `DB_PASS`, `GITHUB_PAT`, `--key`. */
const SECRET_SETTING = /(^|[_-])(key|pass|pat|auth|token|secret|header)([_-]|$)/i;
/** `"name": "value"`, in the JSON that a tool gives as text. */
const JSON_FIELD = /"([\w-]+)"(\s*:\s*)"[^"\\]*(?:\\.[^"\\]*)*"/g;
const HIDDEN = "[secret]";
/** A shorter value, such as `1` or `true`, would hide half of every message. */
const SHORTEST_SECRET = 6;

const isSecretSetting = (name: string): boolean => SECRET_NAME.test(name) || SECRET_SETTING.test(name);
/** The key alone, from `Bearer KEY` or `Authorization: Bearer KEY`. */
const withoutScheme = (value: string): string => value.replace(/^([\w-]+: *)?(\w+ )?(?!\/)/, "");

/** The flags of a command, written as `--name=value` or as `--name value`. */
function flagsIn(args: string[]): [name: string, value: string][] {
  return args.flatMap((word, at): [string, string][] => {
    const [name = "", ...value] = word.split("=");
    if (value.length > 0) return [[name, value.join("=")]];
    return word.startsWith("-") ? [[word, args[at + 1] ?? ""]] : [];
  });
}

function secretsInAddress(text: string): string[] {
  if (!URL.canParse(text)) return [];
  const { password, searchParams } = new URL(text);
  const keys = [...searchParams].flatMap(([name, value]) => (isSecretSetting(name) ? value : []));
  return password ? [text, password, ...keys] : keys;
}

/** Longest first, as one may hold another. Any header may be a key. */
function secretsOf({ env, args, url = "", headers = {}, oauth }: ServerConfig): string[] {
  const settings = [...Object.entries(env ?? {}), ...flagsIn(args)];
  const keys = settings.flatMap(([name, value]) => (isSecretSetting(name) ? [value, withoutScheme(value)] : []));
  const addresses = [url, ...args, ...settings.map(([, value]) => value)];
  return [
    ...keys,
    ...addresses.flatMap(secretsInAddress),
    ...Object.values(headers).map((value) => value.replace(/^\w+ /, "")),
    oauth?.clientSecret ?? "",
  ]
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
}

const hide = (text: string, secrets: string[]): string =>
  secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);

export function withoutSecrets(text: string, config: ServerConfig): string {
  return hide(text, secretsOf(config));
}

/** Hides the values that the server was configured with, and any text under a name that sounds like a secret's. */
export function redacted(message: unknown, config: ServerConfig): string {
  const secrets = secretsOf(config);
  return JSON.stringify(message, (name, value) => {
    if (SECRET_NAME.test(name) && [value].flat().some((one) => typeof one === "string")) return HIDDEN;
    if (typeof value !== "string") return value;
    return hide(value, secrets).replace(JSON_FIELD, (field, inner, colon) =>
      SECRET_NAME.test(inner) ? `"${inner}"${colon}"${HIDDEN}"` : field,
    );
  });
}

const seen = new WeakSet<JSONRPCMessage>();

/** For a message that Nova makes in a server's stead. */
export function untraced(message: JSONRPCMessage): JSONRPCMessage {
  seen.add(message);
  return message;
}

export function traced<T extends Transport>(transport: T, server: string, config: ServerConfig, trace: Trace): T {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    trace(server, "sent", redacted(message, config));
    return send(message, options);
  };
  // The SDK sets its handler later, more than once, and may call the one that it replaces.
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
