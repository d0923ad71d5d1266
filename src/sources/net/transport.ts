import { isIP } from "node:net";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { codeOf, NovaError } from "../../core/errors.ts";
import { hostOf, isPublicAddress, lookupPublic, PrivateAddressError, standingOf } from "./address.ts";
import { explain, TooLargeError } from "./failures.ts";

const CONNECT_MS = 10_000;

/** Node's default of 250 ms for each of a host's addresses is too short for a far server. */
const CONNECT = { timeout: CONNECT_MS, autoSelectFamily: true, autoSelectFamilyAttemptTimeout: 2000 };

const gunzip = promisify(zlib.gunzip);
const DECODERS = new Map<string, (bytes: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>>([
  ["gzip", gunzip],
  ["x-gzip", gunzip],
  ["deflate", promisify(zlib.inflate)],
  ["br", promisify(zlib.brotliDecompress)],
  ["zstd", promisify(zlib.zstdDecompress)],
]);

export interface Limits {
  /** Of the body, both as it is sent and decompressed. */
  maxBytes: number;
  /** For the whole exchange, so that a server cannot hold it open by trickling. */
  totalMs: number;
  /** For the server to begin its answer, and between any two parts of it. */
  silenceMs: number;
}

export interface Exchange extends Limits {
  url: URL;
  /** Whether the user allowed this server, so that it may have a private address. */
  allowed: boolean;
  headers: Record<string, string>;
  /** Makes it a POST. */
  body?: string;
  signal?: AbortSignal;
}

export interface Reply {
  url: URL;
  status: number;
  headers: Record<string, string | undefined>;
  bytes: Buffer;
}

/** One request and its reply, behind the address guard and within limits. Every byte from the web comes through here. */
export class Transport {
  // A connection made under an allowance never serves a request that has none.
  readonly #pools = new Map<string, Dispatcher>();

  async send(exchange: Exchange): Promise<Reply> {
    const { url, signal } = exchange;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), exchange.totalMs);
    let proxy: string | undefined;
    try {
      proxy = await proxyFor(url);
      const response = await this.#dispatcherFor(exchange, proxy).request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: exchange.body === undefined ? "GET" : "POST",
        headers: { "accept-encoding": "gzip, br", ...exchange.headers },
        body: exchange.body,
        headersTimeout: exchange.silenceMs,
        bodyTimeout: exchange.silenceMs,
        signal: signal ? AbortSignal.any([signal, deadline.signal]) : deadline.signal,
      });
      const headers = Object.fromEntries(
        Object.entries(response.headers).map(([name, value]) => [name, Array.isArray(value) ? value[0] : value]),
      );
      const sent = await collect(response, exchange.maxBytes);
      const bytes = await decompress(sent, headers["content-encoding"], exchange.maxBytes);
      return { url, status: response.statusCode, headers, bytes };
    } catch (error) {
      signal?.throwIfAborted();
      if (!deadline.signal.aborted) throw explain(error, exchange, proxy !== undefined);
      throw new NovaError(`timed out: the download took more than ${exchange.totalMs / 1000} s. Try again later.`);
    } finally {
      clearTimeout(timer);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#pools.values()].map((pool) => pool.destroy()));
  }

  #dispatcherFor({ url, allowed }: Exchange, proxy?: string): Dispatcher {
    // A socket looks up no address that is written as one.
    const host = hostOf(url);
    if (!allowed && isIP(host) && !isPublicAddress(host)) throw new PrivateAddressError();
    const connect = allowed ? CONNECT : { ...CONNECT, lookup: lookupPublic };
    // The second kind connects directly to what NO_PROXY names.
    return this.#pools.getOrInsertComputed(`${allowed} ${proxy}`, () =>
      proxy ? new EnvHttpProxyAgent({ connect, httpProxy: "", httpsProxy: proxy }) : new Agent({ connect }),
    );
  }
}

/**
 * Nova cannot see which address a proxy connects to. Over TLS the certificate shows that the server is the one named, so
 * only https goes through it. The process's own variable counts, and not a `.env`, which any folder may bring.
 */
async function proxyFor(url: URL): Promise<string | undefined> {
  const given = (process.env.https_proxy || process.env.HTTPS_PROXY)?.trim();
  if (!given || url.protocol !== "https:" || (await standingOf(url)) === "private") return undefined;
  const proxy = given.includes("://") ? given : `http://${given}`;
  if (!/^https?:/i.test(proxy) || !URL.canParse(proxy))
    throw new NovaError("HTTPS_PROXY is no http or https address. Write it as http://HOST:PORT.");
  return proxy;
}

async function collect({ body, headers }: Dispatcher.ResponseData, maxBytes: number): Promise<Buffer> {
  const declared = Number(headers["content-length"] ?? 0);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (Math.max(size, declared) > maxBytes) throw new TooLargeError(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

async function decompress(bytes: Buffer, encoding: string | undefined, maxBytes: number): Promise<Buffer> {
  const decode = DECODERS.get(encoding?.trim().toLowerCase() ?? "");
  if (!decode || bytes.length === 0) return bytes;
  try {
    return await decode(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    if (codeOf(error) === "ERR_BUFFER_TOO_LARGE") throw new TooLargeError(maxBytes);
    throw new NovaError("the server's compressed reply is damaged. Try again later.", { cause: error });
  }
}
