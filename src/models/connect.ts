import type { ProviderV4 } from "@ai-sdk/provider";
import { Agent, Response, fetch as request } from "undici";
import { codeOf } from "../core/errors.ts";
import { LONGEST_REPLY_MB, UnusableModelError } from "./failures.ts";
import { type Endpoint, PROVIDERS } from "./providers.ts";

/** Node's own fetch gives up after five minutes, which a model on a laptop can take to read a prompt. */
const SILENCE_MS = 20 * 60_000;
const dispatcher = new Agent({
  headersTimeout: SILENCE_MS,
  bodyTimeout: SILENCE_MS,
  maxResponseSize: LONGEST_REPLY_MB * 2 ** 20,
});

// The SDK would print its warnings, and nothing below cli/ prints.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

/** OpenAI's and Gemini's words for a limit that no retry will outlast. */
const USED_UP = /"insufficient_quota"|"quotaId":\s*"\w*PerDay/;

/** The SDK reads only the status and headers of a 429. Gemini says how long to wait in the body. */
async function limited(id: string, response: Response): Promise<Response> {
  const body = await response.text();
  if (USED_UP.test(body))
    throw new UnusableModelError(`${id}: this key's credit or daily quota is used up (HTTP 429). Check its plan.`);
  const seconds = /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  const headers = { ...(seconds && { "retry-after": seconds }), ...Object.fromEntries(response.headers) };
  return new Response(body, { status: response.status, headers });
}

/** The SDK's provider for an endpoint. It is given the key outright, so it never looks in the environment itself. */
export function connect({ id, provider, url, key }: Endpoint): Promise<ProviderV4> {
  async function send(...[address, init]: Parameters<typeof request>): ReturnType<typeof request> {
    try {
      // A redirect would carry the key elsewhere: fetch withholds only `Authorization`.
      const response = await request(address, { ...init, dispatcher, redirect: "manual" });
      return response.status === 429 ? await limited(id, response) : response;
    } catch (error) {
      const code = codeOf(error instanceof Error && error.cause);
      // The SDK would spend half a minute trying these again.
      if (code !== "ECONNREFUSED" && code !== "ENOTFOUND" && code !== "EAI_AGAIN") throw error;
      throw new UnusableModelError(
        `${id}: nothing answers at ${new URL(url).host} (${code}). Check the address, and that the server is up.`,
      );
    }
  }
  return PROVIDERS[provider].create({ baseURL: url, apiKey: key, fetch: send as unknown as typeof fetch });
}
