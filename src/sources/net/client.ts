import { setTimeout as sleep } from "node:timers/promises";
import type { Settings } from "../../config/settings.ts";
import { NovaError } from "../../core/errors.ts";
import { VERSION } from "../../core/version.ts";
import type { Validators } from "../document.ts";
import { MEGABYTE } from "../readers/input.ts";
import { namesHost } from "./address.ts";
import { DroppedError, statusLine } from "./failures.ts";
import { Limiter, type Pace } from "./limiter.ts";
import { type Exchange, type Limits, type Reply, Transport } from "./transport.ts";

export type { Reply };

/** The name by which a robots.txt addresses Nova. */
export const PRODUCT = "nova-agent";

const LIMITS: Limits = { maxBytes: 50 * MEGABYTE, totalMs: 90_000, silenceMs: 20_000 };
const HOST_PACE: Pace = { concurrency: 6 };
const MAX_AT_ONCE = 64;
const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const PASSING_FAULTS = new Set([408, 500, 502, 503, 504]);
const MAX_FAULT_RETRIES = 2;
const MAX_RATE_RETRIES = 4;
const FIRST_WAIT_MS = 300;
/** For all the retries of one request together. */
const MAX_WAIT_MS = 60_000;

export interface Request extends Partial<Limits> {
  url: URL;
  headers?: Record<string, string>;
  /** Headers that go to the origin of `url` alone, wherever it redirects. */
  credentials?: Record<string, string>;
  /** Makes it a POST, which follows no redirect to another origin. */
  json?: unknown;
  validators?: Validators;
  /** More `HOST:PORT`s that this request may reach, though they be private. */
  allow?: string[];
  /** The limiter to share, instead of the host's. */
  lane?: Pace & { name: string };
  /** Called before each address is asked for, redirects too. It throws to refuse. */
  permit?: (url: URL) => Promise<void>;
  /** For a service that says in the body, not in a header, how many seconds to wait. */
  retryAfter?: (reply: Reply) => number | undefined;
  /** False for a request that can be done without, and so is never waited for or tried again. */
  patient?: boolean;
  signal?: AbortSignal;
}

export class RateLimitError extends NovaError {
  override name = "RateLimitError";
}

/** The guarded fetch: redirects, pacing and retries. It returns a reply of any status but "rate limited". */
export class Client {
  readonly #transport = new Transport();
  readonly #limiters = new Map<string, Limiter>();
  readonly #everywhere = new Limiter({ concurrency: MAX_AT_ONCE });
  readonly #userAgent: string;
  readonly settings: Settings;

  constructor(settings: Settings) {
    this.settings = settings;
    const contact = settings.contact?.replace(/[^ -~]|[()]/g, "").trim();
    this.#userAgent = `${PRODUCT}/${VERSION} (research agent${contact ? `; ${contact}` : ""})`;
  }

  async fetch(request: Request): Promise<Reply> {
    let url = request.url;
    try {
      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        checkForm(url);
        await request.permit?.(url);
        const reply = await this.#sendWithRetries(url, request);
        const location = REDIRECTS.has(reply.status) ? reply.headers.location : undefined;
        if (!location) return reply;
        url = redirectTarget(location, url, request);
      }
      throw new NovaError(`it redirects more than ${MAX_REDIRECTS} times. It may need cookies or a login.`);
    } catch (error) {
      request.signal?.throwIfAborted();
      if (error instanceof NovaError && url.origin !== request.url.origin) {
        error.message = `after a redirect: ${error.message}`;
      }
      throw error;
    }
  }

  close(): Promise<void> {
    return this.#transport.close();
  }

  async #sendWithRetries(url: URL, request: Request): Promise<Reply> {
    const { signal, lane = { name: url.host, ...HOST_PACE } } = request;
    const limiter = this.#limiters.getOrInsertComputed(lane.name, () => new Limiter(lane));
    const exchange = this.#exchange(url, request);

    let patienceMs = request.patient === false ? 0 : MAX_WAIT_MS;
    for (let retries = 0; ; retries++) {
      let waitMs = FIRST_WAIT_MS * 2 ** retries;
      const mayRetry = (most: number): boolean => retries < most && waitMs <= patienceMs;
      // The reply is judged while it holds its place in the limiter, or the next in line would go out at once.
      const attempt = async (): Promise<Reply | "again"> => {
        const reply = await this.#everywhere.run(() => this.#transport.send(exchange), signal);
        const asked = secondsToWait(reply, request);
        waitMs = Math.max(waitMs, (asked ?? 0) * 1000);
        if (!isRateLimited(reply, asked))
          return PASSING_FAULTS.has(reply.status) && mayRetry(MAX_FAULT_RETRIES) ? "again" : reply;
        if (!mayRetry(MAX_RATE_RETRIES)) throw rateLimitFailure(reply, asked);
        limiter.slowDown(waitMs);
        return "again";
      };
      try {
        const reply = await limiter.run(attempt, signal);
        if (reply !== "again") return reply;
      } catch (error) {
        if (!(error instanceof DroppedError && mayRetry(MAX_FAULT_RETRIES))) throw error;
      }
      patienceMs -= waitMs;
      await sleep(waitMs, undefined, { signal });
    }
  }

  #exchange(url: URL, request: Request): Exchange {
    const { json, validators, signal } = request;
    const { maxBytes, totalMs, silenceMs } = { ...LIMITS, ...request };
    const headers: Record<string, string> = { "user-agent": this.#userAgent, ...request.headers };
    if (url.origin === request.url.origin) Object.assign(headers, request.credentials);
    if (json !== undefined) headers["content-type"] = "application/json";
    if (validators?.etag) headers["if-none-match"] = validators.etag;
    if (validators?.lastModified) headers["if-modified-since"] = validators.lastModified;
    const body = json === undefined ? undefined : JSON.stringify(json);
    const allowed = [...this.settings.allowHosts, ...(request.allow ?? [])].some((entry) => namesHost(entry, url));
    return { url, allowed, headers, body, maxBytes, totalMs, silenceMs, signal };
  }
}

export function validatorsOf({ headers }: Reply): Validators | undefined {
  const { etag, "last-modified": lastModified } = headers;
  return etag || lastModified ? { etag, lastModified } : undefined;
}

function checkForm(url: URL): void {
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw new NovaError(`refused: only http and https addresses are read, and this is ${url.protocol}`);
  }
  if (url.username || url.password) {
    throw new NovaError("refused: the address holds a user name or password, and Nova logs in nowhere.");
  }
}

function redirectTarget(location: string, from: URL, request: Request): URL {
  // Headers arrive as Latin-1, but servers write this one in UTF-8.
  const written = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
  const target = URL.parse(written, from);
  if (!target) throw new NovaError("it redirects to something that is no address.");
  if (request.json !== undefined && target.origin !== from.origin) {
    throw new NovaError(`the service redirects to ${target.origin}. If you trust that address, configure it.`);
  }
  return target;
}

function secondsToWait(reply: Reply, request: Request): number | undefined {
  if (reply.status < 400) return undefined;
  const { "retry-after": after, "x-ratelimit-remaining": remaining, "x-ratelimit-reset": reset } = reply.headers;
  let seconds = request.retryAfter?.(reply);
  if (after) seconds = /^[\d.]+$/.test(after) ? Number(after) : (Date.parse(after) - Date.now()) / 1000;
  else if (remaining === "0" && reset) seconds = Number(reset) - Date.now() / 1000;
  return seconds === undefined || Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

/** GitHub says it with a 403 and a time to wait. */
function isRateLimited({ status }: Reply, secondsAsked: number | undefined): boolean {
  return status === 429 || (status === 403 && secondsAsked !== undefined);
}

function rateLimitFailure({ url, status }: Reply, seconds = 0): RateLimitError {
  let when = "later";
  if (seconds >= 1) when = seconds < 120 ? `in ${Math.ceil(seconds)} s` : `in ${Math.ceil(seconds / 60)} minutes`;
  return new RateLimitError(`rate limited by ${url.host} (${statusLine(status)}). Try again ${when}.`);
}
