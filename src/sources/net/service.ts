import * as z from "zod";
import type { ServiceName, Settings } from "../../config/settings.ts";
import { NotSetUpError, NovaError } from "../../core/errors.ts";
import { cleanLine } from "../readers/markup.ts";
import { parseUrl, unescaped } from "../reference.ts";
import { keyOf, SERVICES } from "../services.ts";
import { portOf } from "./address.ts";
import type { Client, Reply, Request } from "./client.ts";
import { statusLine } from "./failures.ts";

const MAX_DETAIL = 200;
/** The last two are Tavily's own. */
const OUT_OF_CREDIT = [402, 432, 433];

/** Where services put the sentence that explains an error. */
const message = z.object({ message: z.string() }).transform((body) => body.message);
const error = z.object({ error: z.union([z.string(), message]) }).transform((body) => body.error);
const detail = z.object({ detail: z.union([z.string(), error]) }).transform((body) => body.detail);
const Complaint = z.union([error, detail, message]);

export interface ServiceRequest extends Omit<Request, "url" | "allow"> {
  /** From the base, with a leading slash and already escaped. */
  path: string;
  query?: Record<string, string | number>;
  /** For a service with several hosts: the one to ask, unless the user configured a base. */
  base?: string;
}

/** Asks a service, through its one limiter. An address that the user configured is allowed for this request. */
export function callService(client: Client, name: ServiceName, request: ServiceRequest): Promise<Reply> {
  const service = SERVICES[name];
  const { url: configured, concurrency = service.concurrency } = client.settings.services[name] ?? {};
  const url = parseUrl(configured ?? request.base ?? service.base ?? "");
  if (!url) throw new NotSetUpError(`${service.label} has no address. Set services.${name}.url in nova.json.`);

  url.pathname = url.pathname.replace(/\/$/, "") + request.path;
  for (const [key, value] of Object.entries(request.query ?? {})) url.searchParams.set(key, String(value));
  return client.fetch({
    lane: { name, concurrency },
    ...request,
    credentials: { ...takeLogin(url), ...request.credentials },
    url,
    allow: configured ? [`${url.hostname}:${portOf(url)}`] : [],
  });
}

/** Moves the `user:password@` of a configured address into a header. */
function takeLogin(url: URL): Record<string, string> {
  if (!url.username && !url.password) return {};
  const login = Buffer.from(unescaped(`${url.username}:${url.password}`)).toString("base64");
  url.username = "";
  url.password = "";
  return { authorization: `Basic ${login}` };
}

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

export function requireKey(settings: Settings, name: ServiceName): string {
  const key = keyOf(settings, name);
  if (key) return key;
  const { label, keys = [] } = SERVICES[name];
  throw new NotSetUpError(`${label} needs a key. Set ${keys[0]} in the environment or in .env.`);
}

/** The reply's body as JSON, or undefined if it is none. */
export function jsonOf(reply: Reply): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(reply.bytes));
  } catch {
    return undefined;
  }
}

/** The body of a successful reply. A failure, or a body of another shape, is an error and never "no results". */
export function parseReply<T>(client: Client, name: ServiceName, reply: Reply, shape: z.ZodType<T>): T {
  const parsed = reply.status === 200 ? shape.safeParse(jsonOf(reply)) : undefined;
  if (parsed?.success) return parsed.data;
  throw serviceFailure(client, name, reply);
}

export function serviceFailure({ settings }: Client, name: ServiceName, reply: Reply): NovaError {
  const { label, keys } = SERVICES[name];
  const key = keyOf(settings, name);
  const complaint = Complaint.safeParse(jsonOf(reply)).data ?? "";
  const said = cleanLine(key ? complaint.replaceAll(key, "[key]") : complaint).slice(0, MAX_DETAIL);

  const what = reply.status === 200 ? "with something that Nova does not understand" : statusLine(reply.status);
  let advice = "";
  if (keys && [401, 403].includes(reply.status)) advice = ` ${key ? "Check" : "Set"} ${keys[0]}.`;
  else if (OUT_OF_CREDIT.includes(reply.status))
    advice = " The account has reached its limit: check its plan and credit.";
  else if (reply.status >= 500) advice = " Try again later.";
  return new NovaError(`${label} answered ${what}${said ? ` (${said})` : ""}.${advice}`);
}
